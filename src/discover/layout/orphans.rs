//! Reports the answers that have no input.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::non_cases::{is_bare, without_last_word};
use crate::discover::pairing::{
    Pairing, identity_words, is_first_choice, role_of_name, without_leading_zeros,
};
use crate::discover::scan::Log;
use crate::formats::{Listings, is_machine_code};
use crate::fs::{file_name, shown, split_path};
use crate::model::Diagnostic;

/// An answer that is numbered like the others has lost its input, so a case is skipped. So it is if an
/// output may have taken the answer's place. Any other may be an output itself, and gets only a warning.
pub fn report_orphans<'a>(log: &Log, pairing: &Pairing<'a>, listings: &Listings) {
    if pairing.unmatched_answers.is_empty() {
        return;
    }
    // A bare `output.txt` is not numbered like `output1.txt`.
    let pattern =
        |path: &Path| (path.to_string_lossy().replace(char::is_numeric, ""), is_bare(path));
    let answers = pairing.cases.iter().filter_map(|case| case.answer);
    // The digits in `579/output.txt` number a problem if that folder has a source.
    let is_numbered = |path: &&Path| {
        file_name(path).contains(char::is_numeric)
            || listings.get(split_path(path).0).is_none_or(|own| own.sources.is_empty())
    };
    let patterns = HashSet::<_>::from_iter(answers.clone().filter(is_numbered).map(pattern));
    let answers: HashSet<&Path> = answers.collect();
    let outputs = LazyCell::new(|| outputs_by_place(pairing));
    let rival = |path: &'a Path| {
        if !is_first_choice(path) {
            return None;
        }
        places_of(path).into_iter().find_map(|place| outputs.get(&place).copied())
    };
    for path in &pairing.unmatched_answers {
        let text = format!("{} is an answer without an input", shown(path));
        if is_machine_code(path) {
            log.ignore(path, "a compiled program");
        } else if patterns.contains(&pattern(path)) {
            log.report(path, Diagnostic::skipped(text));
        } else if let Some(output) = rival(path) {
            let text = format!(
                "{text}, and may be the real one in place of {}; give `--pair`, or `exclude` it",
                shown(output)
            );
            log.report(path, Diagnostic::skipped(text));
        } else if without_last_word(path).is_some_and(|twin| answers.contains(twin.as_path())) {
            log.ignore(path, "a second form of an answer, whose name has one more word");
        } else {
            log.warn(path, text);
        }
        log.ignore(path, "an answer without an input");
    }
}

/// A folder, and the words of a file's name without its role words and leading zeros.
type Place<'a> = (&'a Path, Vec<u8>);

/// The answers that may be a solver's outputs.
fn outputs_by_place<'a>(pairing: &Pairing<'a>) -> HashMap<Place<'a>, &'a Path> {
    let mut outputs = HashMap::new();
    for answer in pairing.cases.iter().filter_map(|case| case.answer) {
        if !is_first_choice(answer) {
            outputs.extend(places_of(answer).into_iter().map(|place| (place, answer)));
        }
    }
    outputs
}

/// A file's place in its folder, and in the one above if its own has a role word, as `correct` has.
fn places_of(file: &Path) -> Vec<Place<'_>> {
    let name = without_leading_zeros(&identity_words(file).join(&b' '));
    let folder = split_path(file).0;
    let above = folder.parent().filter(|_| role_of_name(folder).is_some());
    [folder].into_iter().chain(above).map(|folder| (folder, name.clone())).collect()
}
