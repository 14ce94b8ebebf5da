//! Finds the cases that `--pair` and the key `pair` describe.

use std::collections::HashSet;
use std::path::Path;

use crate::config::PairRule;
use crate::discover::pairing::{Paired, Pairing, pair_by_rule};
use crate::discover::scan::Tree;
use crate::formats::Listings;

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
