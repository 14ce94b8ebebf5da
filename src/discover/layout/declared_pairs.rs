//! Finds the cases that `--pair` and the key `pair` describe.

use std::collections::HashSet;
use std::path::Path;

use crate::config::PairRule;
use crate::discover::pairing::{FileRole, Paired, Pairing, pair_by_rule, role_of_path};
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
        pairing.complete_with(pair_by_rule(&rule, &files));
    }
    pairing
}

/// The files of the cases that have an answer.
pub fn paired_files<'a>(pairing: &Pairing<'a>) -> HashSet<&'a Path> {
    pairing.cases.iter().filter(|case| case.answer.is_some()).flat_map(Paired::files).collect()
}

/// Lets these inputs of a rule have only a first choice, such as `4.ans`, in place of their missing
/// answer. Where answers are called `*.good`, a `4.out` is probably a solver's output.
pub fn reject_outputs(log: &Log, pairing: &mut Pairing, inputs: &HashSet<&Path>) {
    let is_output = |answer: &mut &Path| role_of_path(answer) != Some(FileRole::Answer { rank: 0 });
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
