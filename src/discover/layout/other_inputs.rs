//! Finds inputs that have an extension or a word of their own: `tests/1.maze` with `tests/1.out`, and
//! `maze1.txt` with `output1.txt`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::conventions::{
    is_about_case, is_foreign_source, is_generic, may_be_container,
};
use crate::discover::pairing::{Paired, Pairing, pair, role_of_name};
use crate::formats::Listings;
use crate::fs::{extension, split_path};

/// One pair may be chance, as `paper.aux` with `paper.out` is.
const FEWEST_PAIRS: usize = 2;

/// Files of one kind, each with the path that it would have as an input.
type Kind<'a> = Vec<(&'a Path, PathBuf)>;

/// Pairs the answers that have no input with such files. These must be in a folder that has no other
/// inputs, and only one extension or word may fit.
pub fn add_other_inputs<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    if pairing.unmatched_answers.len() < FEWEST_PAIRS {
        return;
    }
    let with_inputs: HashSet<&Path> =
        pairing.cases.iter().map(|case| split_path(case.input).0).collect();
    let mut answers_in: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for answer in &pairing.unmatched_answers {
        answers_in.entry(split_path(answer).0).or_default().push(answer);
    }
    for (folder, listing) in listings {
        if with_inputs.contains(folder.as_path()) {
            continue;
        }
        let mut fitting = Vec::new();
        if is_generic(folder) || may_be_container(folder) {
            fitting = fitting_kinds(&listing.data, by_extension, &pairing.unmatched_answers);
        }
        if fitting.is_empty()
            && let Some(answers) = answers_in.get(folder.as_path())
        {
            fitting = fitting_kinds(&listing.data, by_first_word, answers);
        }
        if let Ok([cases]) = <[_; 1]>::try_from(fitting) {
            let used: HashSet<&Path> = cases.iter().flat_map(Paired::files).collect();
            pairing.unmatched_answers.retain(|answer| !used.contains(answer));
            pairing.cases.extend(cases);
        }
    }
}

/// The cases of each kind of file that fits the answers. `as_input` gives a file's kind and its path
/// as an input.
fn fitting_kinds<'a>(
    files: &'a [PathBuf],
    as_input: fn(&Path) -> Option<(String, PathBuf)>,
    answers: &[&'a Path],
) -> Vec<Vec<Paired<'a>>> {
    let mut kinds: BTreeMap<String, Kind> = BTreeMap::new();
    for file in files.iter().filter(|file| may_be_input(file)) {
        if let Some((kind, renamed)) = as_input(file) {
            kinds.entry(kind).or_default().push((file, renamed));
        }
    }
    let kinds = kinds.values().filter(|kind| kind.len() >= FEWEST_PAIRS);
    kinds.filter_map(|kind| as_inputs(kind, answers)).collect()
}

/// `1.in` for `1.maze`.
fn by_extension(file: &Path) -> Option<(String, PathBuf)> {
    Some((extension(file).into(), file.with_extension("in")))
}

/// `1.in` for `maze1.txt`.
fn by_first_word(file: &Path) -> Option<(String, PathBuf)> {
    let stem = file.file_stem()?.to_str()?;
    let (start, number) = stem.split_at(stem.find(char::is_numeric)?);
    let word = start.trim_end_matches(['-', '_']).to_ascii_lowercase();
    let kind = format!("{word}.{}", extension(file));
    (!word.is_empty() && !is_not_input(&word))
        .then(|| (kind, file.with_file_name(format!("{number}.in"))))
}

fn is_not_input(word: &str) -> bool {
    is_about_case(word) || word == "diff"
}

fn may_be_input(file: &Path) -> bool {
    let extension = extension(file).to_ascii_lowercase();
    extension.starts_with(char::is_alphabetic)
        && !is_not_input(&extension)
        && !is_foreign_source(file)
        && role_of_name(file).is_none()
}

/// The cases that the files would be under their other paths, if most then have an answer.
fn as_inputs<'a>(files: &Kind<'a>, answers: &[&'a Path]) -> Option<Vec<Paired<'a>>> {
    let renamed = files.iter().map(|(_, renamed)| renamed.as_path());
    let paths = Vec::from_iter(renamed.chain(answers.iter().copied()));
    let real = files.iter().map(|&(file, _)| file).chain(answers.iter().copied());
    let originals: HashMap<&Path, &'a Path> = paths.iter().copied().zip(real).collect();
    let restored = |paths: &[&Path]| Vec::from_iter(paths.iter().map(|path| originals[path]));
    let mut cases = Vec::new();
    for Paired { input, answer, other_answers, outputs } in pair(&paths, |_| false).cases {
        if originals[input] != input {
            cases.push(Paired {
                input: originals[input],
                answer: answer.map(|answer| originals[answer]),
                other_answers: restored(&other_answers),
                outputs: restored(&outputs),
            });
        }
    }
    let paired = cases.iter().filter(|case| case.answer.is_some()).count();
    (paired >= FEWEST_PAIRS && 2 * paired > files.len()).then_some(cases)
}
