//! Recognises the files that may give away an answer, or another solver's code.

use std::collections::{BTreeSet, HashSet};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::{DirEntry, WalkDir};

use super::archived_cases::paths_in;
use super::declared_pairs::all_paired_files;
use crate::discover::archive::{Archive, is_archive, is_other_archive, is_tar};
use crate::discover::conventions::child_towards;
use crate::discover::pairing::{FileRole, pair, role_of_name};
use crate::discover::scan::OUTPUTS_TAG;
use crate::fs::{extension, file_name, open_without_waiting};
use crate::model::PairRule;
use crate::text::read_up_to;

/// Folders that are libraries, even if they have cases of their own.
const LIBRARY_NAMES: [&str; 4] = ["lib", "libs", "library", "include"];
/// Compiled code, which may be another solver.
const COMPILED_EXTENSIONS: [&str; 5] = ["jar", "class", "pyc", "exe", "o"];
/// A report quotes answers. These are its extensions, and the signs of one in its first lines.
const REPORT_EXTENSIONS: [&str; 5] = ["csv", "json", "xml", "md", "html"];
const REPORT_SIGNS: [&str; 3] = ["problem,solver,case", r#""rows":[{"problem""#, "ojrun"];

/// How many bytes of two files are compared, apart from white space, to tell whether one is a copy.
const COMPARED_BYTES: usize = 1024;
/// A shorter file says too little to give away an answer, and may equal one by chance.
const SHORTEST_COPY: u64 = 16;

/// What must stay unreadable at or under some entries of a folder that submissions may read: each
/// entry that is another problem or compiled code, and all cases, archives, reports and kept outputs.
pub fn paths_to_hide(folder: &Path, entries: &[PathBuf], rules: &[PairRule]) -> BTreeSet<PathBuf> {
    let files = Vec::from_iter(entries.iter().flat_map(|entry| files_under(entry)));
    let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
    let pairing = pair(&files, |_| false);
    let mut paths = Vec::new();
    for file in all_paired_files(&pairing, &files, rules) {
        let entry = child_towards(folder, file).unwrap_or(file);
        if !LIBRARY_NAMES.contains(&&*file_name(entry).to_lowercase()) {
            paths.push(entry);
        } else if !is_header(file) {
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

/// What must stay unreadable in a library that has only its own files: cases, reports, feedback, and
/// archives that may have cases.
pub fn paths_to_hide_in_library(library: &Path, rules: &[PairRule]) -> BTreeSet<PathBuf> {
    let files = Vec::from_iter(files_under(library));
    let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
    let mut paths = case_files_in_library(&files, rules);
    for file in files {
        let is_private = if is_archive(file) || is_tar(file) {
            may_give_answers(file, rules)
        } else if extension(file) == "jar" {
            has_cases(file)
        } else {
            !is_compiled_code(file) && may_quote_others(file)
        };
        if is_private {
            paths.insert(file);
        }
    }
    paths.into_iter().map(Path::to_owned).collect()
}

/// The cases and answers among a library's files. Those such as `input.py` and `output.py` are its code.
fn case_files_in_library<'a>(files: &[&'a Path], rules: &[PairRule]) -> HashSet<&'a Path> {
    let is_answer = |file: &&Path| matches!(role_of_name(file), Some(FileRole::Answer { .. }));
    let data = Vec::from_iter(files.iter().copied().filter(|file| has_case_extension(file)));
    let mut found = all_paired_files(&pair(&data, |_| false), files, rules);
    found.extend(data.into_iter().filter(is_answer));
    found
}

/// Whether a jar has an input with its answer. A lone `result.txt` is one of its resources.
fn has_cases(jar: &Path) -> bool {
    let members = Archive::open_zip(jar).and_then(|archive| archive.members()).unwrap_or_default();
    let paths = members.iter().map(|member| member.path.as_path());
    let data = Vec::from_iter(paths.filter(|path| has_case_extension(path)));
    pair(&data, |_| false).cases.iter().any(|case| case.answer.is_some())
}

fn has_case_extension(file: &Path) -> bool {
    matches!(&*extension(file).to_lowercase(), "in" | "inp" | "out" | "ans" | "dat" | "txt")
}

/// Whether an archive has a case or an answer, or cannot be read to rule that out.
fn may_give_answers(archive: &Path, rules: &[PairRule]) -> bool {
    let Ok(paths) = paths_in(archive) else { return true };
    !case_files_in_library(&Vec::from_iter(paths.iter().map(PathBuf::as_path)), rules).is_empty()
}

/// The files in or under the `places` that start like one of the `originals`, whatever their white
/// space. Headers and short files do not count.
pub fn copies_under(places: &[PathBuf], originals: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_long =
        |file: &Path| file.metadata().is_ok_and(|metadata| metadata.len() >= SHORTEST_COPY);
    let mut files = Vec::from_iter(places.iter().flat_map(|place| files_under(place)));
    files.retain(|file| !is_header(file) && is_long(file));
    if !files.is_empty() {
        let known = HashSet::<_>::from_iter(originals.iter().map(|file| start_without_space(file)));
        files.retain(|file| known.contains(&start_without_space(file)));
    }
    files
}

fn start_without_space(file: &Path) -> Vec<u8> {
    let Ok(file) = open_without_waiting(file) else { return Vec::new() };
    let bytes = BufReader::new(file).bytes().map_while(Result::ok);
    bytes.filter(|byte| !byte.is_ascii_whitespace()).take(COMPARED_BYTES).collect()
}

fn files_under(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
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

fn is_header(file: &Path) -> bool {
    matches!(extension(file), "h" | "hpp")
}
