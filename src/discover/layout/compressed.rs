//! Reports the cases that are not read because they are compressed, as `1.in.gz` is, or lie in an archive.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::archived_cases::report_archived_cases;
use super::folders::is_among_tests;
use crate::discover::archive::{is_archive, is_other_archive};
use crate::discover::conventions::{is_container, is_group};
use crate::discover::pairing::pair;
use crate::discover::scan::Tree;
use crate::formats::Listings;
use crate::fs::{extension, file_name, shown, split_path};
use crate::model::Diagnostic;

/// The extensions of files that hold one compressed file, and not a folder.
const ONE_FILE_EXTENSIONS: [&str; 6] = ["gz", "bz2", "xz", "zst", "lzma", "lz4"];

/// Reports the files that would be inputs or answers if they were unpacked, and returns them.
pub fn report_compressed<'a>(tree: &Tree, listings: &'a Listings) -> HashSet<&'a Path> {
    let mut by_unpacked: BTreeMap<PathBuf, &Path> = BTreeMap::new();
    for (folder, listing) in listings {
        for file in listing.data_to_search().iter().chain(&listing.others) {
            if let Some(unpacked) = unpacked_path(file) {
                by_unpacked.insert(unpacked, file);
            } else if (is_archive(file) || is_other_archive(file))
                && (is_container(folder) || (is_group(folder) && is_among_tests(listings, file)))
            {
                report_archived_cases(&tree.log, file, &tree.projects.pair_rules_for(folder));
            }
        }
    }
    let mut compressed = HashSet::new();
    if by_unpacked.is_empty() {
        return compressed;
    }
    // Often only one file of a case is compressed.
    let mut files = Vec::from_iter(by_unpacked.keys().map(PathBuf::as_path));
    for file in listings.values().flat_map(|listing| &listing.data) {
        if !by_unpacked.contains_key(file) && unpacked_path(file).is_none() {
            files.push(file);
        }
    }
    let mut needed = Vec::new();
    for case in pair(&files, |_| false).cases {
        // A lone `input.txt.gz` may be some data set.
        let is_numbered = file_name(case.input).contains(char::is_numeric);
        if case.answer.is_some() || is_numbered || extension(case.input) == "in" {
            compressed.extend(case.files().filter_map(|file| by_unpacked.get(file)));
            needed.extend([case.input].into_iter().chain(case.answer).find(|file| !file.exists()));
        }
    }
    for file in by_unpacked.keys() {
        let rules = tree.projects.pair_rules_for(split_path(file).0);
        if rules.iter().any(|rule| rule.as_input(file).is_some()) && !file.exists() {
            needed.push(file);
        }
    }
    for file in &compressed {
        tree.log.ignore(file, "compressed");
    }
    for file in needed.into_iter().filter_map(|file| by_unpacked.get(file)) {
        let text = format!("{} is compressed; unpack the case, or `exclude` it", shown(file));
        tree.log.report(file, Diagnostic::skipped(text));
    }
    compressed
}

/// `1.in` for `1.in.gz`, `1.in.zip` or `1.in.tar.gz`. `None` for an archive such as `lab1.zip` or
/// `input.tar.gz`.
fn unpacked_path(file: &Path) -> Option<PathBuf> {
    if !is_archive(file) && !is_other_archive(file) {
        return None;
    }
    let mut unpacked = file.with_extension("");
    let is_tar = extension(&unpacked).eq_ignore_ascii_case("tar");
    if is_tar {
        unpacked.set_extension("");
    }
    let has_one_file = match &*extension(&unpacked).to_lowercase() {
        "in" | "out" | "ans" | "txt" => true,
        _ => !is_tar && ONE_FILE_EXTENSIONS.contains(&&*extension(file).to_lowercase()),
    };
    has_one_file.then_some(unpacked)
}
