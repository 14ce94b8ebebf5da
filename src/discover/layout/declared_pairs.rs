//! Finds the cases that `--pair` and the key `pair` describe.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;

use super::folders::{has_sources, is_among_tests};
use crate::discover::pairing::{Paired, Pairing, is_first_choice, pair_by_rule};
use crate::discover::scan::{Log, Tree};
use crate::formats::Listings;
use crate::fs::{file_name, shown, split_path};
use crate::model::PairRule;

/// What the user's rules find.
#[derive(Default)]
pub struct Declared<'a> {
    pub pairing: Pairing<'a>,
    /// The unpaired files that fit a rule, in other folders of a problem in which it finds pairs.
    pub strays: Vec<&'a Path>,
}

/// Applies the rules to these folders. Of two rules for one file, the first counts.
pub fn declared_pairs<'a>(tree: &Tree, listings: &'a Listings) -> Declared<'a> {
    let mut files_by_rule: Vec<(PairRule, Vec<&Path>)> = Vec::new();
    for (folder, listing) in listings {
        for rule in tree.projects.pair_rules_for(folder) {
            let files = listing.data.iter().chain(&listing.others).map(|file| file.as_path());
            match files_by_rule.iter_mut().find(|(known, _)| *known == rule) {
                Some((_, earlier)) => earlier.extend(files),
                None => files_by_rule.push((rule, files.collect())),
            }
        }
    }
    let mut declared = Declared::default();
    for (rule, mut files) in files_by_rule {
        let taken = paired_files(&declared.pairing);
        files.retain(|file| !taken.contains(file));
        let mut found = pair_by_rule(&rule, &files);
        declared.strays.extend(take_distant(&rule, &mut found, listings));
        declared.pairing.complete_with(found);
    }
    declared
}

/// Takes out the unpaired files that lie apart from the pairs, so that `*.txt=*.good` does not make an
/// input of every text file. Returns those that are strays.
fn take_distant<'a>(
    rule: &PairRule,
    found: &mut Pairing<'a>,
    listings: &Listings,
) -> Vec<&'a Path> {
    let problem_of =
        |file: &'a Path| file.ancestors().skip(1).find(|folder| has_sources(listings, folder));
    // Each case may have a folder of its own, as in `tests/1` and `tests/2`.
    let siblings_of = |folder: &'a Path| {
        (folder.parent(), file_name(folder).replace(|letter: char| letter.is_ascii_digit(), ""))
    };
    let start_of = |file: &'a Path| Some(rule.as_input(file).or(rule.as_answer(file))?.folder);
    let mut starts = HashSet::new();
    let mut problems = HashSet::new();
    let mut folders = HashSet::new();
    let mut siblings = HashSet::new();
    for file in paired_files(found) {
        let folder = split_path(file).0;
        starts.insert(start_of(file));
        problems.insert(problem_of(file));
        if folders.insert(folder) && !has_sources(listings, folder) {
            siblings.insert(siblings_of(folder));
        }
    }
    let is_distant = |file: &'a Path| {
        let is_test = is_among_tests(listings, file) && problems.contains(&problem_of(file));
        !is_test
            && !starts.contains(&start_of(file))
            && !siblings.contains(&siblings_of(split_path(file).0))
    };
    let inputs = found.cases.extract_if(.., |case| is_distant(case.input));
    let mut distant = Vec::from_iter(inputs.map(|case| case.input));
    distant.extend(found.unmatched_answers.extract_if(.., |answer| is_distant(answer)));
    distant
        .retain(|file| problems.contains(&problem_of(file)) && problem_of(file) != file.parent());
    distant
}

/// Warns of the strays that the usual names have not made part of a case either.
pub fn report_strays(log: &Log, pairing: &Pairing, strays: &[&Path]) {
    let in_cases =
        LazyCell::new(|| HashSet::<_>::from_iter(pairing.cases.iter().flat_map(Paired::files)));
    for file in strays.iter().filter(|file| !in_cases.contains(*file)) {
        let reason = "it fits a rule, but its folder has no pair";
        log.warn(file, format!("{} is in no case: {reason}", shown(file)));
        log.ignore(file, reason);
    }
}

/// The files of the cases that have an answer.
pub fn paired_files<'a>(pairing: &Pairing<'a>) -> HashSet<&'a Path> {
    pairing.cases.iter().filter(|case| case.answer.is_some()).flat_map(Paired::files).collect()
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

/// Lets these inputs of a rule have only a first choice, such as `4.ans`, in place of their missing
/// answer. Where answers are called `*.good`, a `4.out` is probably a solver's output.
pub fn reject_outputs(log: &Log, pairing: &mut Pairing, inputs: &HashSet<&Path>) {
    let is_output = |answer: &mut &Path| !is_first_choice(answer);
    for case in pairing.cases.iter_mut().filter(|case| inputs.contains(case.input)) {
        if let Some(output) = case.answer.take_if(is_output) {
            log.warn(
                output,
                format!("{} is no answer, since it does not fit the rule", shown(output)),
            );
            log.ignore(output, "it does not fit the rule for answers");
            *case = Paired::new(case.input, None);
        }
    }
}
