//! Finds the cases that `--pair` and the key `pair` describe.

use std::collections::HashSet;
use std::path::Path;

use super::rule_suggestions::has_sources;
use crate::config::PairRule;
use crate::discover::pairing::{Paired, Pairing, is_first_choice, pair_by_rule};
use crate::discover::scan::{Log, Tree};
use crate::formats::Listings;
use crate::fs::shown;

/// What the user's rules find in these folders. Of two rules for one file, the first counts.
pub fn declared_pairs<'a>(tree: &Tree, listings: &'a Listings) -> Pairing<'a> {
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
    let mut pairing = Pairing::default();
    for (rule, mut files) in files_by_rule {
        let taken = paired_files(&pairing);
        files.retain(|file| !taken.contains(file));
        let mut found = pair_by_rule(&rule, &files);
        keep_near_pairs(&mut found, listings);
        pairing.complete_with(found);
    }
    pairing
}

/// Keeps the unpaired files only in the problems in which the rule has found a pair. Beside the
/// sources, the pair must be there too, so that `*.txt=*.good` does not make an input of `notes.txt`.
fn keep_near_pairs<'a>(found: &mut Pairing<'a>, listings: &Listings) {
    let problem_of =
        |file: &'a Path| file.ancestors().skip(1).find(|folder| has_sources(listings, folder));
    let paired = paired_files(found);
    let problems = HashSet::<_>::from_iter(paired.iter().map(|file| problem_of(file)));
    let folders = HashSet::<_>::from_iter(paired.iter().map(|file| file.parent()));
    let is_near = |file: &'a Path| match problem_of(file) {
        folder if folder == file.parent() => folders.contains(&folder),
        problem => problems.contains(&problem),
    };
    found.cases.retain(|case| is_near(case.input));
    found.unmatched_answers.retain(|answer| is_near(answer));
}

/// The files of the cases that have an answer.
pub fn paired_files<'a>(pairing: &Pairing<'a>) -> HashSet<&'a Path> {
    pairing.cases.iter().filter(|case| case.answer.is_some()).flat_map(Paired::files).collect()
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
