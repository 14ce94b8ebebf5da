//! Finds inputs that have an extension of their own, such as `tests/1.maze` with `tests/1.out`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::conventions::{is_foreign_source, is_generic, may_be_container};
use crate::discover::pairing::{Paired, Pairing, pair, role_of_name};
use crate::formats::Listings;
use crate::fs::{extension, split_path};

/// One pair may be chance, as `paper.aux` with `paper.out` is.
const FEWEST_PAIRS: usize = 2;
/// The extensions of files that describe a case, or that a run leaves behind.
const NOT_INPUTS: &str = "err error stderr log diff tmp time actual got my myout mine cmd run rc ret \
    status exit desc bat ps1 h hpp bin";

/// Pairs the answers that have no input with such files. These must be in a folder of cases that
/// has no other inputs, and only one extension may fit.
pub fn add_other_inputs<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    if pairing.unmatched_answers.len() < FEWEST_PAIRS {
        return;
    }
    let with_inputs: HashSet<&Path> =
        pairing.cases.iter().map(|case| split_path(case.input).0).collect();
    for (folder, listing) in listings {
        if with_inputs.contains(folder.as_path())
            || !(is_generic(folder) || may_be_container(folder))
        {
            continue;
        }
        let mut by_extension: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
        for file in listing.data.iter().filter(|file| may_be_input(file)) {
            by_extension.entry(extension(file)).or_default().push(file);
        }
        let mut fitting = Vec::new();
        for inputs in by_extension.values().filter(|inputs| inputs.len() >= FEWEST_PAIRS) {
            fitting.extend(as_inputs(inputs, &pairing.unmatched_answers));
        }
        if let Ok([cases]) = <[_; 1]>::try_from(fitting) {
            let used: HashSet<&Path> = cases
                .iter()
                .flat_map(|case| case.answers.iter().chain(&case.outputs))
                .copied()
                .collect();
            pairing.unmatched_answers.retain(|answer| !used.contains(answer));
            pairing.cases.extend(cases);
        }
    }
}

fn may_be_input(file: &Path) -> bool {
    let extension = extension(file).to_ascii_lowercase();
    extension.starts_with(char::is_alphabetic)
        && !NOT_INPUTS.split_ascii_whitespace().any(|known| known == extension)
        && !is_foreign_source(file)
        && role_of_name(file).is_none()
}

/// The cases that the files would be if their extension were `.in`, if most then have an answer.
fn as_inputs<'a>(files: &[&'a Path], answers: &[&'a Path]) -> Option<Vec<Paired<'a>>> {
    let renamed = Vec::from_iter(files.iter().map(|file| file.with_extension("in")));
    let paths = Vec::from_iter(renamed.iter().map(PathBuf::as_path).chain(answers.iter().copied()));
    let originals: HashMap<&Path, &'a Path> =
        paths.iter().copied().zip(files.iter().chain(answers).copied()).collect();
    let restored = |paths: &[&Path]| Vec::from_iter(paths.iter().map(|path| originals[path]));
    let mut cases = Vec::new();
    for Paired { input, answers, outputs } in pair(&paths, |_| false).cases {
        if originals[input] != input {
            cases.push(Paired {
                input: originals[input],
                answers: restored(&answers),
                outputs: restored(&outputs),
            });
        }
    }
    let paired = cases.iter().filter(|case| !case.answers.is_empty()).count();
    (paired >= FEWEST_PAIRS && 2 * paired > files.len()).then_some(cases)
}
