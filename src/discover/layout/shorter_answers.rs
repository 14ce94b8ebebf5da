//! Pairs an input such as `alchemy_sample_input.txt` with an answer whose name leaves out the
//! problem's: `sample_output.txt`, or just `output.txt`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::discover::conventions::name_words;
use crate::discover::pairing::{FileRole, Paired, Pairing, identity_words, role_of_name};
use crate::formats::Listings;
use crate::fs::extension;

/// People name files in this way only where there are few.
const MOST_FILES: usize = 20;
/// Role words such as `res` and `sol` have too many other uses.
const CLEAR_WORDS: [&str; 6] = ["input", "output", "out", "answer", "ans", "expected"];

/// Adds such pairs among the files of one folder that are in no case.
pub fn add_shorter_answers<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut found = Vec::new();
    for listing in listings.values() {
        if !listing.has_only_cases && listing.data.len() <= MOST_FILES {
            found.extend(pairs_among(&listing.data));
        }
    }
    if found.is_empty() {
        return;
    }
    let mut taken = HashSet::new();
    for Paired { input, answers, outputs } in &pairing.cases {
        taken.extend([input].into_iter().chain(answers).chain(outputs).copied());
    }
    found.retain(|(input, answer)| !taken.contains(input) && !taken.contains(answer));
    for (input, answer) in found {
        pairing.possible_inputs.retain(|other| *other != input);
        pairing.unmatched_answers.retain(|other| *other != answer);
        pairing.cases.push(Paired::new(input, vec![answer]));
    }
}

/// The pairs in which the input's words end with the answer's, and each file fits only the other.
fn pairs_among(files: &[PathBuf]) -> Vec<(&Path, &Path)> {
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for file in files.iter().map(PathBuf::as_path) {
        match role_of_name(file) {
            Some(FileRole::Input) => inputs.push((file, identity_words(file))),
            Some(FileRole::Answer { .. }) => answers.push((file, identity_words(file))),
            None => {}
        }
    }
    let mut pairs = Vec::new();
    for (answer, ending) in &answers {
        let fitting = Vec::from_iter(inputs.iter().filter(|(_, words)| words.ends_with(ending)));
        let [(input, words)] = fitting[..] else { continue };
        let is_only = answers.iter().filter(|(_, other)| words.ends_with(other)).count() == 1;
        if is_only && words.len() > ending.len() && has_clear_role(input) && has_clear_role(answer)
        {
            pairs.push((*input, *answer));
        }
    }
    pairs
}

fn has_clear_role(file: &Path) -> bool {
    extension(file) == "txt"
        && name_words(file).last().is_some_and(|word| CLEAR_WORDS.contains(&word.as_str()))
}
