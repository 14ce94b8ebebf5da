//! Pairs an input such as `alchemy_sample_input.txt` with an answer whose name leaves out the
//! problem's: `sample_output.txt`, or just `output.txt`.

use std::collections::HashSet;
use std::path::Path;

use crate::discover::conventions::name_words;
use crate::discover::pairing::{FileRole, Paired, Pairing, role_of_name};
use crate::formats::Listings;
use crate::fs::extension;

/// People name files in this way only where there are few.
const MOST_FILES: usize = 20;
const ANSWER_WORDS: [&str; 5] = ["output", "out", "answer", "ans", "expected"];

/// Adds such pairs among the files of one folder that are in no case.
pub fn add_shorter_answers<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut found = Vec::new();
    for listing in listings.values() {
        if !listing.has_only_cases && listing.data.len() <= MOST_FILES {
            found.extend(pairs_among(&Vec::from_iter(listing.data.iter().map(AsRef::as_ref))));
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

/// The pairs in which each file fits only the other.
fn pairs_among<'a>(files: &[&'a Path]) -> Vec<(&'a Path, &'a Path)> {
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for &file in files {
        if role_of_name(file) == Some(FileRole::Input) {
            inputs.push((file, name_words(file)));
        } else if let Some(words) = words_before(file, &ANSWER_WORDS) {
            answers.push((file, words));
        }
    }
    let mut pairs = Vec::new();
    for (answer, ending) in &answers {
        let fits = |words: &[String]| words[..words.len().saturating_sub(1)].ends_with(ending);
        let fitting = Vec::from_iter(inputs.iter().filter(|(_, words)| fits(words)));
        let is_only_answer = answers.iter().filter(|(_, other)| other == ending).count() == 1;
        if let [(input, _)] = fitting[..]
            && is_only_answer
            && words_before(input, &["input"]).is_some_and(|words| words.len() > ending.len())
        {
            pairs.push((*input, *answer));
        }
    }
    pairs
}

/// The other words of a text file's name, if its last is one of these.
fn words_before(file: &Path, last_words: &[&str]) -> Option<Vec<String>> {
    let mut words = name_words(file);
    let last = words.pop()?;
    let is_numbered = file.file_stem()?.to_str()?.ends_with(char::is_numeric);
    (extension(file) == "txt" && !is_numbered && last_words.contains(&&*last)).then_some(words)
}
