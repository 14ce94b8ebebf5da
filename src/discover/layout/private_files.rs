//! Recognises the files that may give away an answer, or another solver's code.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::{DirEntry, WalkDir};

use super::declared_pairs::paired_files;
use super::zipped_cases::may_have_cases;
use crate::discover::archive::{is_archive, is_other_archive, is_tar};
use crate::discover::conventions::child_towards;
use crate::discover::pairing::{Pairing, pair, pair_by_rule};
use crate::discover::scan::OUTPUTS_TAG;
use crate::fs::{extension, file_name, open_without_waiting};
use crate::limits::PROGRAM_FILES;
use crate::model::PairRule;
use crate::text::read_up_to;

/// Folders that are libraries, even if they have cases of their own.
const LIBRARY_NAMES: [&str; 4] = ["lib", "libs", "library", "include"];
/// Compiled code, which may be another solver.
const COMPILED_EXTENSIONS: [&str; 5] = ["jar", "class", "pyc", "exe", "o"];
/// A report quotes answers. These are its extensions, and the signs of one in its first lines.
const REPORT_EXTENSIONS: [&str; 5] = ["csv", "json", "xml", "md", "html"];
const REPORT_SIGNS: [&str; 3] = ["problem,solver,case", r#""rows":[{"problem""#, "ojrun"];

/// What must stay unreadable at or under some entries of a folder that submissions may read: each
/// entry that is another problem or compiled code, and all cases, archives, reports and kept outputs.
pub fn paths_to_hide(folder: &Path, entries: &[PathBuf], rules: &[PairRule]) -> BTreeSet<PathBuf> {
    let mut files = Vec::new();
    let mut libraries = HashSet::new();
    for entry in entries {
        let mut walk = WalkDir::new(entry).into_iter();
        let found = walk.by_ref().take(PROGRAM_FILES).flatten();
        files.extend(found.filter(|found| found.file_type().is_file()).map(DirEntry::into_path));
        // Hiding single files is safe only if all have been seen.
        if LIBRARY_NAMES.contains(&&*file_name(entry).to_lowercase()) && walk.next().is_none() {
            libraries.insert(entry.as_path());
        }
    }
    let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
    let pairing = pair(&files, |_| false);
    let mut paths = Vec::new();
    for file in all_paired_files(&pairing, &files, rules) {
        let entry = child_towards(folder, file).unwrap_or(file);
        if !libraries.contains(entry) {
            paths.push(entry);
        } else if !matches!(extension(file), "h" | "hpp") {
            paths.push(file);
        }
    }
    for &file in &files {
        if file.ends_with(OUTPUTS_TAG) {
            paths.extend(file.parent());
        }
        // Deeper down, compiled code is a library's own.
        if may_quote_others(file) && (file.parent() == Some(folder) || !is_compiled_code(file)) {
            paths.push(file);
        }
    }
    paths.extend(pairing.unmatched_answers);
    paths.into_iter().map(Path::to_owned).collect()
}

/// What must stay unreadable in a library that has only its own files: reports, feedback, and archives
/// that may have cases.
pub fn reports_and_archives_in(library: &Path) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for entry in WalkDir::new(library).min_depth(1).into_iter().take(PROGRAM_FILES).flatten() {
        let file = entry.path();
        if !entry.file_type().is_file() || is_compiled_code(file) || !may_quote_others(file) {
            continue;
        }
        if !(is_archive(file) || is_tar(file)) || may_have_cases(file) {
            paths.insert(entry.into_path());
        }
    }
    paths
}

/// The files that the usual names or the rules pair. `pairing` is by the usual names.
pub fn all_paired_files<'a>(
    pairing: &Pairing<'a>,
    files: &[&'a Path],
    rules: &[PairRule],
) -> HashSet<&'a Path> {
    let mut paired = paired_files(pairing);
    for rule in rules {
        paired.extend(paired_files(&pair_by_rule(rule, files)));
    }
    paired
}

/// Whether a file is an archive, compiled code, or one of ojrun's reports or feedback files.
pub fn may_quote_others(file: &Path) -> bool {
    let extension = extension(file).to_ascii_lowercase();
    if extension == "txt" {
        let start = open_without_waiting(file).and_then(|file| read_up_to(file, 1024));
        return start.is_ok_and(|start| start.starts_with(b"Feedback for "));
    }
    if REPORT_EXTENSIONS.contains(&extension.as_str()) {
        let Ok(start) = open_without_waiting(file).and_then(|file| read_up_to(file, 1024)) else {
            return true;
        };
        let has = |sign: &str| memmem::find(&start, sign.as_bytes()).is_some();
        let is_class_sheet = has("student,") && has(",total,note");
        return is_class_sheet || REPORT_SIGNS.into_iter().any(has);
    }
    // A copy may be called `cases.zip.bak` or `cases.zip.1`.
    let has_archive_name = |name: &Path| is_archive(name) || is_other_archive(name);
    has_archive_name(file) || has_archive_name(&file.with_extension("")) || is_compiled_code(file)
}

fn is_compiled_code(file: &Path) -> bool {
    COMPILED_EXTENSIONS.iter().any(|known| extension(file).eq_ignore_ascii_case(known))
}
