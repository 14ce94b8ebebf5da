//! Pairs files whose names differ in more than a role word: `alchemy_sample_input.txt` with
//! `sample_output.txt` or just `output.txt`, and `inputa.txt` with `outa.txt`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::discover::conventions::name_words;
use crate::discover::pairing::{FileRole, Paired, Pairing, role_of_name};
use crate::formats::Listings;
use crate::fs::{extension, split_path};

/// People shorten the names of answers only where there are few files.
const MOST_FILES: usize = 20;
/// The likeliest answer comes first.
const ANSWER_WORDS: [&str; 5] = ["expected", "answer", "ans", "output", "out"];

/// Adds such pairs among the files of one folder that are in no case.
pub fn add_uneven_pairs<'a>(pairing: &mut Pairing<'a>, listings: &'a Listings) {
    let mut found = Vec::new();
    for listing in listings.values() {
        if listing.has_only_cases {
            continue;
        }
        found.extend(with_glued_roles(&listing.data));
        if listing.data.len() <= MOST_FILES {
            found.extend(with_shorter_answers(&listing.data));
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

/// The pairs whose names start with role words, and go on alike with a letter.
fn with_glued_roles(files: &[PathBuf]) -> Vec<(&Path, &Path)> {
    let mut inputs = Vec::new();
    for file in files {
        let name = split_path(file).1;
        let rest = name.strip_prefix(b"input").or_else(|| name.strip_prefix(b"in"));
        if let Some(rest) = rest.filter(|rest| rest.first().is_some_and(u8::is_ascii_lowercase)) {
            inputs.push((file.as_path(), rest));
        }
    }
    if inputs.is_empty() {
        return Vec::new();
    }
    let by_name: HashMap<&[u8], &Path> =
        files.iter().map(|file| (split_path(file).1, file.as_path())).collect();
    let mut pairs = Vec::new();
    for (input, rest) in inputs {
        let named = |word: &&str| by_name.get(&*[word.as_bytes(), rest].concat());
        pairs.extend(ANSWER_WORDS.iter().find_map(named).map(|answer| (input, *answer)));
    }
    pairs
}

/// The pairs in which the answer has only the last words of the input, and fits no other.
fn with_shorter_answers(files: &[PathBuf]) -> Vec<(&Path, &Path)> {
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for file in files.iter().map(PathBuf::as_path) {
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
