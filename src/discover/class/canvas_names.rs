//! Takes off the `-1` that Canvas adds to a name that is uploaded again. Students write such names
//! too, so it stays wherever taking it off could merge two different files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::download::Download;
use super::matching::ProblemNames;
use super::platforms::without_canvas_suffix;
use super::roster::Upload;
use super::unpack::StudentFolder;
use crate::fs::file_stem;

/// The words of a line that brings in another source.
const IMPORT_WORDS: [&str; 4] = ["include", "import", "require", "mod"];

/// The uploads under their own names, and notes on them. Of files that then have one name, the
/// latest is kept.
pub fn with_own_names(
    mut uploads: Vec<Upload>,
    problems: &ProblemNames,
    download: &mut Download,
    folder: &mut StudentFolder,
) -> (Vec<Upload>, Vec<String>) {
    uploads
        .sort_by_key(|upload| (upload.number, upload.path.as_os_str().len(), upload.path.clone()));
    let problem = |name: &str| {
        let found =
            problems.by_name(name.as_ref()).or_else(|| problems.by_numbers(&[name.as_ref()])[0]);
        found.filter(|_| problems.count() > 1)
    };

    let mut own_names: HashMap<String, String> = HashMap::new();
    for (plain, numbered) in numbered_names(&uploads) {
        let solved = BTreeSet::from_iter(numbered.iter().filter_map(|name| problem(name)));
        let is_one_file = solved.len() < 2
            && (numbered.len() == 1
                || uploads.iter().any(|upload| canvas_name(upload) == Some(&plain))
                || is_imported(&plain, &uploads, download, folder));
        for name in numbered {
            let has_uuid = name.len() - plain.len() > "-99".len();
            // The `-2` of `part-2.py` is the student's, if it is what says which problem it solves.
            let names_problem = problem(&name).is_some() && problem(&plain).is_none();
            if has_uuid || (is_one_file && !names_problem) {
                own_names.insert(name, plain.clone());
            }
        }
    }

    let mut notes = Vec::new();
    let mut latest: HashMap<PathBuf, Upload> = HashMap::new();
    for upload in uploads {
        let mut path = upload.path.clone();
        if let Some(given) = canvas_name(&upload) {
            let mut name = given;
            while let Some(plain) = own_names.get(name) {
                name = plain;
            }
            if problem(given).is_some() && problem(given) != problem(name) {
                notes.push(format!("took {given} for a later upload of {name}"));
            }
            path = name.into();
        }
        if let Some(earlier) = latest.insert(path, upload) {
            folder.leave_out(&earlier.path, "it was uploaded again");
        }
    }
    (latest.into_iter().map(|(path, upload)| Upload { path, ..upload }).collect(), notes)
}

/// The name of a file that Canvas may have renamed.
fn canvas_name(upload: &Upload) -> Option<&str> {
    upload.path.to_str().filter(|_| upload.number > 0 && upload.path.iter().count() == 1)
}

/// Each name without its suffix, with the names that have one. `a-1-1.py` counts as `a-1.py` too.
fn numbered_names(uploads: &[Upload]) -> BTreeMap<String, BTreeSet<String>> {
    let mut numbered: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for given in uploads.iter().filter_map(canvas_name) {
        let mut name = given.to_owned();
        while let Some(plain) = without_canvas_suffix(&name) {
            numbered.entry(plain.clone()).or_default().insert(name);
            name = plain;
        }
    }
    numbered
}

/// Whether one of the sources includes or imports a file of this name.
fn is_imported(
    name: &str,
    uploads: &[Upload],
    download: &mut Download,
    folder: &StudentFolder,
) -> bool {
    let stem = file_stem(name.as_ref());
    let imports_it = |line: &str| {
        let words =
            Vec::from_iter(line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        words.contains(&&*stem) && IMPORT_WORDS.iter().any(|word| words.contains(word))
    };
    // A file that cannot be read is reported when it is copied.
    let mut sources = uploads.iter().filter(|upload| folder.languages.is_code(&upload.path));
    sources.any(|source| download.text(&source.item).is_ok_and(|text| text.lines().any(imports_it)))
}
