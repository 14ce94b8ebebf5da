//! Decides whether the sources in one folder solve one problem, or each a different one.

use std::collections::HashSet;
use std::path::Path;

use super::keys::solver_keys;
use super::solvers::FoundSolver;
use crate::discover::conventions::{
    BRUTE_WORDS, REFERENCE_STEMS, is_container, is_problem_code, name_words, prefixes,
};
use crate::discover::pairing::is_role_folder;
use crate::discover::scan::Tree;
use crate::formats::ProblemDir;
use crate::fs::{file_name, file_stem};
use crate::model::Case;

/// More solvers than this with unrelated names are taken for the solvers of different problems.
const MOST_OF_ONE_PROBLEM: usize = 5;
/// The same, however many cases there are.
const MOST_WITH_MANY_CASES: usize = 30;
/// The most cases that a problem's statement usually has.
const MOST_SAMPLES: usize = 5;
/// Fewer names than this may look like the codes of problems by chance.
const FEWEST_CODES: usize = 3;

/// Words that mark another attempt at the same problem.
const VERSION_WORDS: [&str; 20] = [
    "old", "new", "alt", "tmp", "temp", "test", "copy", "fast", "wrong", "bad", "wa", "tle", "ac",
    "my", "mle", "ole", "re", "rte", "ce", "ok",
];

/// Whether the solvers' names are those of different problems: two codes such as `a` and `1520c`,
/// or many others that start differently.
pub fn are_unrelated(solvers: &[FoundSolver]) -> bool {
    count_codes(solvers) >= 2 || count_subjects(solvers) > MOST_OF_ONE_PROBLEM
}

/// Whether the solvers are for different problems, and the cases for whichever was written last.
pub fn take_turns(tree: &Tree, dir: &ProblemDir, cases: &[&Case], solvers: &[FoundSolver]) -> bool {
    let is_handed_in = |solver: &FoundSolver| {
        solver.program.path().is_some_and(|path| path.starts_with(dir.folder.join("submissions")))
    };
    if cases.is_empty() || solvers.iter().any(is_handed_in) {
        return false;
    }
    let numbers: HashSet<String> = solvers.iter().filter_map(judge_number).collect();
    let are_few = cases.len() <= MOST_SAMPLES;
    // Many cases are a class's, unless the numbers have letters, which those of students do not.
    let is_counted = |number: &&String| are_few || number.ends_with(char::is_alphabetic);
    if numbers.iter().filter(is_counted).count() >= FEWEST_CODES {
        return true;
    }
    // A folder that is named after its problem has that problem's cases.
    if dir.named_cases.is_some() {
        return false;
    }
    if count_subjects(solvers) > MOST_WITH_MANY_CASES.min(MOST_OF_ONE_PROBLEM * cases.len()) {
        return true;
    }
    if !are_few || !cases.iter().all(|case| has_scratch_name(&case.input)) {
        return false;
    }
    // Two codes are enough if there is no other solver.
    if count_codes(solvers) >= solvers.len().clamp(2, FEWEST_CODES) {
        return true;
    }
    // If several programs write `output.txt`, it has the output of the one that ran last.
    let [Case { answer: Some(answer), .. }] = cases else { return false };
    let writers = solvers.iter().filter(|solver| names_file(tree, solver, &file_name(answer)));
    writers.count() > 1 && count_subjects(solvers) > 1
}

/// Whether a solver such as `road.cpp` names the file `road.in`.
pub fn opens_own_input(tree: &Tree, solver: &FoundSolver) -> bool {
    let stem = file_stem(solver.name.text().as_ref());
    ["in", "inp", "INP"].iter().any(|suffix| names_file(tree, solver, &format!("{stem}.{suffix}")))
}

/// Whether a solver's source has a string that is, or ends with, this name of a file.
pub fn names_file(tree: &Tree, solver: &FoundSolver, name: &str) -> bool {
    let Some(path) = solver.program.path() else { return false };
    ['"', '\''].iter().any(|quote| tree.scanner.mentions(path, &format!("{name}{quote}")))
}

/// Whether an input is called `in1.txt`, `sample-1.in` or the like, as any problem's may be.
fn has_scratch_name(input: &Path) -> bool {
    let words = name_words(input);
    !words.is_empty()
        && words.iter().all(|word| is_role_folder(word) || is_container(word.as_ref()))
}

/// A solver's name in lower case, without its folder and extension.
fn short_name(solver: &FoundSolver) -> String {
    solver_keys(solver.name.text().as_ref()).pop().unwrap_or_default()
}

/// The number of different codes, such as `a` or `1520c`, that the solvers' names start with.
fn count_codes(solvers: &[FoundSolver]) -> usize {
    let mut codes = HashSet::new();
    for name in solvers.iter().map(short_name) {
        let first_word = name.split(['-', '_', '.', ' ']).next().unwrap_or_default();
        if is_problem_code(first_word) {
            codes.insert(first_word.to_owned());
        } else if name.strip_prefix("part").is_some_and(|rest| rest.ends_with(['1', '2'])) {
            // The two parts of a puzzle have different answers.
            codes.insert(name);
        }
    }
    codes.len()
}

/// The number of different starts of the solvers' names. Those such as `main` or `old` do not count.
fn count_subjects(solvers: &[FoundSolver]) -> usize {
    let is_version = |word: &String| {
        [&VERSION_WORDS[..], &BRUTE_WORDS, &REFERENCE_STEMS].concat().contains(&word.as_str())
    };
    let mut starts = HashSet::new();
    for solver in solvers {
        let name = short_name(solver);
        if !name_words(name.as_ref()).first().is_some_and(is_version) {
            starts.extend(prefixes(&name).last().map(String::from));
        }
    }
    starts.len()
}

/// The number that a judge gives a problem, with its letter: `1013` in `BZOJ_1013.cpp`, and `423a`
/// in `abc423_a.cpp`.
fn judge_number(solver: &FoundSolver) -> Option<String> {
    let name = short_name(solver);
    let from_number = &name[name.find(|c: char| c.is_ascii_digit())?..];
    let rest = from_number.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &from_number[..from_number.len() - rest.len()];
    let letter = rest.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    match letter {
        _ if number.len() < 3 => None,
        Some(letter) if letter.len() == 1 => Some(format!("{number}{letter}")),
        // A longer number is a date or a student's, and a round one is a size or a score.
        _ if number.len() > 5 || number.ends_with("00") => None,
        _ => Some(number.into()),
    }
}
