//! Finds answers with a rare extension, such as `1.check`. Such a file may also be a script or a
//! log, so it counts only for an input that has no other answer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::discover::pairing::Pairing;
use crate::formats::Listings;
use crate::fs::{extension, split_path};

const EXTENSIONS: [&str; 5] = ["check", "want", "std", "cmp", "rez"];

pub fn add_other_answers<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut in_folder: HashMap<&Path, HashMap<PathBuf, &Path>> = HashMap::new();
    for case in pairing.cases.iter_mut().filter(|case| case.answer.is_none()) {
        let folder = split_path(case.input).0;
        let by_stem = in_folder.entry(folder).or_insert_with(|| {
            let files = listings.get(folder).into_iter().flat_map(|listing| &listing.data);
            let mut answers =
                Vec::from_iter(files.filter(|file| EXTENSIONS.contains(&extension(file))));
            // With several kinds, it is not clear which has the answers.
            if answers.iter().any(|file| extension(file) != extension(answers[0])) {
                answers.clear();
            }
            answers.into_iter().map(|file| (file.with_extension(""), file.as_path())).collect()
        });
        case.answer = by_stem.remove(&case.input.with_extension(""));
    }
}
