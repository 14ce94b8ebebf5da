//! Reports compressed cases, such as `1.in.gz`, which are not read.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::archive::{is_archive, is_other_archive};
use crate::discover::pairing::pair;
use crate::discover::scan::Tree;
use crate::formats::Listings;
use crate::fs::{extension, file_name, shown, split_path};
use crate::model::Diagnostic;

/// The extensions of files that hold one compressed file, and not a folder.
const ONE_FILE_EXTENSIONS: [&str; 4] = ["gz", "bz2", "xz", "zst"];

/// Reports the files that would be inputs if they were unpacked. Returns them with their answers.
pub fn report_compressed<'a>(tree: &Tree, listings: &'a Listings) -> HashSet<&'a Path> {
    let mut by_unpacked: BTreeMap<PathBuf, &Path> = BTreeMap::new();
    for listing in listings.values() {
        for file in listing.data_to_search().iter().chain(&listing.others) {
            by_unpacked.extend(unpacked_path(file).map(|unpacked| (unpacked, file.as_path())));
        }
    }
    let unpacked = Vec::from_iter(by_unpacked.keys().map(PathBuf::as_path));
    let mut inputs = Vec::new();
    let mut compressed = HashSet::new();
    for case in pair(&unpacked, |_| false).cases {
        // A lone `input.txt.gz` may be some data set.
        let is_numbered = file_name(case.input).contains(char::is_numeric);
        if case.answer.is_some() || is_numbered || extension(case.input) == "in" {
            inputs.push(case.input);
            compressed.extend(case.files().map(|file| by_unpacked[file]));
        }
    }
    for file in unpacked {
        let rules = tree.projects.pair_rules_for(split_path(file).0);
        if rules.iter().any(|rule| rule.as_input(file).is_some()) {
            inputs.push(file);
        }
    }
    for file in &compressed {
        tree.log.ignore(file, "compressed");
    }
    for input in inputs.into_iter().filter(|input| !input.exists()) {
        let file = by_unpacked[input];
        let text = format!("{} is compressed; unpack the case, or `exclude` it", shown(file));
        tree.log.report(file, Diagnostic::skipped(text));
    }
    compressed
}

/// `1.in` for `1.in.gz` or `1.in.zip`. `None` for an archive such as `lab1.zip` or `input.tar.gz`.
fn unpacked_path(file: &Path) -> Option<PathBuf> {
    if !is_archive(file) && !is_other_archive(file) {
        return None;
    }
    let unpacked = file.with_extension("");
    let has_one_file = match &*extension(&unpacked).to_lowercase() {
        "in" | "out" | "ans" => true,
        "tar" => false,
        _ => ONE_FILE_EXTENSIONS.contains(&&*extension(file).to_lowercase()),
    };
    has_one_file.then_some(unpacked)
}
