//! Reports compressed cases, such as `1.in.gz`, which are not read.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::archive::{is_archive, is_other_archive};
use crate::discover::pairing::pair;
use crate::discover::scan::Log;
use crate::formats::Listings;
use crate::fs::{file_name, shown};
use crate::model::Diagnostic;

/// Reports the files that would be cases if they were unpacked, and returns them.
pub fn report_compressed<'a>(log: &Log, listings: &'a Listings) -> HashSet<&'a Path> {
    let mut by_unpacked: HashMap<PathBuf, &Path> = HashMap::new();
    for listing in listings.values() {
        for file in listing.data_to_search().iter().chain(&listing.others) {
            if is_archive(file) || is_other_archive(file) {
                by_unpacked.insert(file.with_extension(""), file);
            }
        }
    }
    let mut unpacked = Vec::from_iter(by_unpacked.keys().map(PathBuf::as_path));
    unpacked.sort();
    let mut compressed = HashSet::new();
    for case in pair(&unpacked, |_| false).cases {
        // A lone `input.zip` may be an archive of anything.
        if case.answer.is_none() && !file_name(case.input).contains(char::is_numeric) {
            continue;
        }
        for file in case.files().map(|file| by_unpacked[file]) {
            log.ignore(file, "compressed");
            compressed.insert(file);
        }
        if !case.input.exists() {
            let input = by_unpacked[case.input];
            let text = format!("{} is compressed; unpack the case, or `exclude` it", shown(input));
            log.report(input, Diagnostic::skipped(text));
        }
    }
    compressed
}
