//! Suggests `--pair` for files that may be inputs and their answers.

use std::collections::HashSet;
use std::path::Path;

use super::declared_pairs::paired_files;
use super::folders::{MOST_LEVELS, has_sources, is_among_tests};
use super::non_cases::is_binary;
use crate::discover::conventions::is_for_tests;
use crate::discover::pairing::Pairing;
use crate::discover::scan::Log;
use crate::formats::Listings;
use crate::fs::{file_name, shell_word, shown, split_path};
use crate::model::{Diagnostic, PairRule};

/// A rule, with the last pair that it would find.
pub struct Suggestion<'a> {
    pub rule: PairRule,
    /// The folder in which the rule's patterns start.
    pub folder: &'a Path,
    pub input: &'a Path,
    pub answer: &'a Path,
    /// Whether a role word speaks for it.
    pub is_likely: bool,
}

/// The suggestions for `taxi.txt` with `taxi-out.txt` beside a source or in `tests`.
pub fn with_out_suffix<'a>(pairing: &Pairing<'a>, listings: &'a Listings) -> Vec<Suggestion<'a>> {
    /// More files than this are a series.
    const MOST_FILES: usize = 100;
    const SCRATCH_STEMS: [&str; 5] = ["debug", "tmp", "temp", "log", "scratch"];
    let mut all = Vec::new();
    for (folder, listing) in listings {
        let files = listing.data_to_search();
        if (listing.sources.is_empty() && !is_for_tests(folder)) || files.len() > MOST_FILES {
            continue;
        }
        for answer in files {
            for suffix in ["-out.txt", "_out.txt"] {
                if let Some(stem) = file_name(answer).strip_suffix(suffix)
                    && let Some(input) =
                        files.iter().find(|file| **file == folder.join(format!("{stem}.txt")))
                    && let Ok(rule) = format!("*.txt=*{suffix}").parse()
                {
                    all.push(Suggestion {
                        rule,
                        folder,
                        input,
                        answer,
                        is_likely: !SCRATCH_STEMS.contains(&stem),
                    });
                }
            }
        }
    }
    if !all.is_empty() {
        let taken = paired_files(pairing);
        all.retain(|suggestion| !taken.contains(suggestion.input));
    }
    all
}

/// Suggests each rule that would complete some cases, or add some near a source or where there are none.
pub fn suggest_rules(log: &Log, pairing: &Pairing, listings: &Listings, all: Vec<Suggestion>) {
    if all.is_empty() {
        return;
    }
    let mut unpaired: HashSet<&Path> = pairing.unmatched_answers.iter().copied().collect();
    let mut with_cases = HashSet::new();
    let mut stems = HashSet::new();
    for case in &pairing.cases {
        stems.insert(case.input.with_extension(""));
        unpaired.extend(case.answer.is_none().then_some(case.input));
        if !with_cases.contains(split_path(case.input).0) {
            with_cases.extend(case.input.ancestors().skip(1));
        }
    }
    for Suggestion { rule, folder, input, answer, is_likely } in all {
        // Fonts and executables come in pairs too.
        if !is_likely && (is_binary(input) || is_binary(answer)) {
            continue;
        }
        let mut near = folder.ancestors().take(1 + MOST_LEVELS);
        let problem = near.find(|folder| has_sources(listings, folder));
        let lacks_cases = problem.is_some_and(|folder| !with_cases.contains(folder));
        // `3.dic` and `3.hint` may be more files of the case `3.in`.
        // Without a number, it is more likely a fixture such as `config.json`.
        let is_test =
            file_name(input).contains(char::is_numeric) && is_among_tests(listings, input);
        let would_add_cases =
            (problem.is_some() || is_test) && !stems.contains(&input.with_extension(""));
        let (shown_input, shown_answer) = (shown(input), shown(answer));
        let flag = format!("`--pair {}`", shell_word(rule.to_string()));
        let advice = format!("if {shown_answer} is the answer to {shown_input}, give {flag}");
        if lacks_cases || (would_add_cases && (is_likely || is_test)) {
            let text = format!("{shown_input} may be a case; {advice}, or else `exclude` them");
            log.suggest_cases(input, Diagnostic::skipped(text), advice);
        } else if would_add_cases
            || pairing.cases.is_empty()
            || unpaired.contains(input)
            || unpaired.contains(answer)
        {
            log.suggest_cases(input, Diagnostic::warning(&advice), advice);
        }
    }
}
