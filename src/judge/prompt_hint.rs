//! Withdraws a hint about prompts if the text that it would ignore is part of the answers.

use std::os::unix::fs::FileExt;

use super::case_file::CaseFile;
use crate::fs::read_text_within;
use crate::model::{Detail, TestRun};
use crate::text::{ReadFrom, into_string, read_up_to};

/// Only this many answers are read, and only texts of up to this length.
const MOST_ANSWERS: usize = 20;
const LONGEST: u64 = 4096;

pub fn withdraw_if_misleading(
    test: TestRun,
    answer: &CaseFile,
    output: &dyn FileExt,
    detail: &mut Detail,
) {
    let is_misleading = match detail.hinted_flags() {
        Some("--match tail") => ends_with_longer_answer,
        Some("--match numbers") => lacks_changing_word,
        _ => return,
    };
    let read = |file: &dyn FileExt| {
        into_string(read_up_to(ReadFrom::new(file, 0), LONGEST as usize).unwrap_or_default())
    };
    let (own, output) = (read(&answer.file), read(output));
    let answers = test.problem.all_cases().filter_map(|case| case.answer.as_deref());
    let mut others = answers.take(MOST_ANSWERS).flat_map(|path| read_text_within(path, LONGEST));
    if others.any(|other| is_misleading(&tokens(&output), &tokens(&own), &tokens(&other))) {
        detail.hint = None;
    }
}

/// Whether the output ends with an answer such as `not prime`, and another answer is `prime`.
fn ends_with_longer_answer(output: &[String], own: &[String], other: &[String]) -> bool {
    let is_word = |token: &String| token.chars().all(char::is_alphabetic);
    let extends_other = own.strip_suffix(other).is_some_and(|start| start.iter().any(is_word));
    (other.len() > own.len() && output.ends_with(other)) || (!other.is_empty() && extends_other)
}

/// As the output `7 is even` does, if the answer is `7 is odd` and another case's is `8 is even`.
fn lacks_changing_word(output: &[String], own: &[String], other: &[String]) -> bool {
    let mut words = own.iter().filter(|token| token.chars().all(char::is_alphabetic));
    words.any(|word| !output.contains(word) && !other.contains(word))
}

fn tokens(text: &str) -> Vec<String> {
    let tokens = text.split(|letter: char| !letter.is_alphanumeric());
    tokens.filter(|token| !token.is_empty()).map(str::to_lowercase).collect()
}
