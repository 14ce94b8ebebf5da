//! What the names of two series say about which has the inputs, and which the answers.

use std::path::Path;

use crate::discover::conventions::{is_about_case, is_container};
use crate::discover::pairing::{FileRole, role_of_name, words};
use crate::fs::extension;
use crate::model::PathPattern;

/// Words that say no more about a file than `test` or `data` do.
const PLAIN_WORDS: [&str; 6] = ["txt", "dat", "text", "file", "files", "dir"];
/// The answer words that need no input word beside them. Others, such as `res`, have more uses.
const CLEAR_ANSWER_WORDS: [&str; 6] = ["expected", "answer", "answers", "ans", "output", "outputs"];

/// The longest unknown extension that may mark inputs or answers, as in `1.diff`.
const LONGEST_MARK: usize = 4;
/// Letters that may stand for an answer or a result, as in `a1.txt` beside `q1.txt`.
const ANSWER_LETTERS: [&str; 4] = ["a", "o", "r", "s"];
/// Extensions that are too vague to pair by, but show which way a suggested rule should go.
const ANSWER_MARKS: [&str; 6] = ["key", "diff", "good", "gt", "true", "real"];

/// How sure it is that one series has the inputs of another, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Clear,
    /// One of them has a fitting role word.
    Likely,
    Possible,
}

/// The words of a series' pattern, in lower case.
pub struct SeriesName {
    of_folders: Vec<String>,
    of_file: Vec<String>,
    extension: String,
}

impl SeriesName {
    pub fn of(pattern: &PathPattern) -> Self {
        let text = pattern.to_string();
        let (folders, file) = text.rsplit_once('/').unwrap_or(("", &text));
        let words_of = |text: &str| {
            let all =
                words(text.as_bytes()).map(|word| String::from_utf8_lossy(word).to_lowercase());
            all.filter(|word| word.starts_with(char::is_alphanumeric)).collect()
        };
        let extension = extension(file.as_ref()).into();
        Self { of_folders: words_of(folders), of_file: words_of(file), extension }
    }

    /// `None` if this series cannot have the inputs of `answers`.
    pub fn relation_to(&self, answers: &Self) -> Option<Relation> {
        let [own, other] = [self.words_beyond(answers), answers.words_beyond(self)];
        let is_answer = |word: &&str| matches!(role(word), Some(FileRole::Answer { .. }));
        let is_input = |word: &&str| role(word) == Some(FileRole::Input);
        // `1.o` is an object file, but `o1` may be an output.
        let is_no_case = |word: &&str| {
            is_about_case(word) && (word.len() > 1 || self.extension != answers.extension)
        };
        if own.iter().any(is_answer)
            || other.iter().any(is_input)
            || own.iter().chain(&other).any(is_no_case)
        {
            return None;
        }
        let says_input = own.iter().any(is_input);
        let says_answer = other.iter().any(is_answer);
        // An answer with a word of its own, such as `1_my.out`, may be some solver's output.
        let is_plain_answer =
            says_answer && other.iter().all(|word| is_answer(word) || is_plain(word));
        let is_clear = if says_input {
            self.of_folders.iter().all(|word| is_input(&word.as_str()) || is_plain(word))
        } else {
            own.iter().all(|word| is_plain(word))
                && other.iter().any(|word| CLEAR_ANSWER_WORDS.contains(word))
        };
        if is_plain_answer && is_clear && !answers.may_answer_others_than(self) {
            Some(Relation::Clear)
        } else if says_input || says_answer {
            Some(Relation::Likely)
        } else {
            // `sparse1.txt` and `dense1.txt` are two kinds of input.
            let has_mark = self.extension != answers.extension
                || matches!(other[..], [letter] if ANSWER_LETTERS.contains(&letter));
            let is_short = |word: &&str| word.len() <= LONGEST_MARK;
            let is_marked = has_mark
                && self.of_folders == answers.of_folders
                && own.iter().chain(&other).all(is_short);
            is_marked.then_some(Relation::Possible)
        }
    }

    /// Whether these answers may be for inputs that are missing. `1.out` may be for a `1.in` rather
    /// than for `big1.in`, and `day1.out` for a `day1.in` rather than for `day1_example.in`.
    fn may_answer_others_than(&self, inputs: &Self) -> bool {
        let mut extra = inputs.words_beyond(self);
        extra.retain(|word| role(word).is_none() && !PLAIN_WORDS.contains(word));
        extra.retain(|word| inputs.of_file.iter().any(|own| own == word));
        if extra.is_empty() {
            return false;
        }
        if self.of_file.iter().any(|word| role(word).is_none() && !is_plain(word)) {
            return true;
        }
        let is_in_input_folder =
            inputs.of_folders.iter().any(|word| role(word) == Some(FileRole::Input));
        !is_in_input_folder && !extra.iter().all(|word| is_plain(word))
    }

    pub fn hints_at_answers(&self) -> bool {
        ANSWER_MARKS.contains(&self.extension.as_str())
    }

    pub fn has_word_for(&self, wanted: FileRole) -> bool {
        self.of_folders.iter().chain(&self.of_file).any(|word| role(word) == Some(wanted))
    }

    /// The number of words that only one of the two has.
    pub fn distance_to(&self, other: &Self) -> usize {
        self.words_beyond(other).len() + other.words_beyond(self).len()
    }

    fn words_beyond(&self, other: &Self) -> Vec<&str> {
        let is_shared =
            |word: &&String| other.of_folders.contains(word) || other.of_file.contains(word);
        let all = self.of_folders.iter().chain(&self.of_file);
        all.filter(|word| !is_shared(word)).map(String::as_str).collect()
    }
}

/// The role of a word. A single letter is too often a problem's name.
fn role(word: &str) -> Option<FileRole> {
    role_of_name(Path::new(word)).filter(|_| word.len() > 1)
}

fn is_plain(word: &str) -> bool {
    PLAIN_WORDS.contains(&word) || is_container(Path::new(word))
}
