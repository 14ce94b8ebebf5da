//! A name's *title*: its words, without those that any problem's files may have. `TwoSum.java`,
//! `two_sum_solution.py` and `two-sum-tests` have the same one.

use std::path::{Path, PathBuf};

use super::programs::is_called_main;
use crate::discover::conventions::{
    BRUTE_WORDS, REFERENCE_STEMS, is_container, is_generic, is_method, is_problem_word, is_version,
    name_words,
};
use crate::discover::pairing::{is_role_folder, words};
use crate::fs::{file_name, file_stem};

const SOLVING_WORDS: [&str; 3] = ["solve", "solver", "solutions"];
/// Words for the part of a problem that a variant solves.
const LEVEL_WORDS: [&str; 6] = ["easy", "hard", "basic", "advanced", "simple", "full"];
/// A shorter number more likely counts cases or attempts than it identifies a judge's problem.
const FEWEST_DIGITS: usize = 3;

#[derive(Default)]
pub struct Title {
    /// In lower case, and without leading zeros.
    pub words: Vec<String>,
    /// A word such as `task` or `lab`, if the name had one.
    pub problem_word: Option<String>,
    /// Whether the name had a word such as `solution` or `old`.
    is_of_attempt: bool,
}

/// Where in a case's path a spelling of a title counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Anywhere, for a word or a judge's number.
    Anywhere,
    /// Only at the start, for a problem's letter or the number in `task1`.
    AtStart,
    /// Only in a folder such as `task1`, for a small number.
    AfterProblemWord,
}

/// What a judge or a contest calls a problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Code<'a> {
    Number(&'a str),
    Letter(&'a str),
}

impl Title {
    pub fn of(name: &str) -> Self {
        let mut title = Self::default();
        for word in words(name.as_bytes()) {
            let word = String::from_utf8_lossy(word).to_lowercase();
            if is_problem_word(&word) {
                title.problem_word = Some(word);
            } else if SOLVING_WORDS.iter().chain(&REFERENCE_STEMS).any(|known| *known == word) {
                title.is_of_attempt = true;
            } else if is_number(&word) {
                let digits = word.trim_start_matches('0');
                title.words.push(if digits.is_empty() { "0" } else { digits }.into());
            } else if word.starts_with(char::is_alphabetic)
                && !is_container(word.as_ref())
                && !is_role_folder(&word)
            {
                title.words.push(word);
            }
        }
        title
    }

    /// The title of a solver, without the words of a variant, as in `sum_old`, `sum_large` or `sum2`.
    /// There is none for `main.py`, `brute2.py`, `dp_sol.py` or `sol_alice.py`.
    pub fn of_solver(solver: &Path) -> Option<Self> {
        let name = own_name(solver);
        let mut title = Self::of(&name);
        let first_word = name_words(name.as_ref()).into_iter().next().unwrap_or_default();
        if REFERENCE_STEMS.contains(&&*first_word) && title.words.iter().any(|word| is_word(word)) {
            return None;
        }
        let count = title.words.len();
        title.words.retain(|word| !BRUTE_WORDS.contains(&word.as_str()));
        while let [before @ .., last] = &title.words[..] {
            let follows_word = before.last().is_some_and(|word| is_word(word));
            let counts_attempts = follows_word && is_number(last) && last.len() < FEWEST_DIGITS;
            let is_level = LEVEL_WORDS.contains(&last.as_str()) || is_generic(last.as_ref());
            if !counts_attempts && !is_version(last) && !is_level {
                break;
            }
            title.words.pop();
        }
        title.is_of_attempt |= title.words.len() < count;
        let says_little = title.words.iter().all(|word| is_number(word) || is_method(word))
            && title.problem_word.is_none()
            && title.judge_number().is_none();
        let is_untitled = title.words.is_empty() || (title.is_of_attempt && says_little);
        (!is_untitled).then_some(title)
    }

    /// The ways in which a case's path may have it. `A_Taxi` gives `ataxi`, `taxi` and `a`, and
    /// `abc123_a` gives `abc123a`, `123a` and `a`.
    pub fn spellings(&self) -> Vec<(String, Place)> {
        let mut spellings = vec![(joined(&self.words), self.place())];
        if let Some((code, rest)) = self.code_and_rest() {
            spellings.push((joined(rest), Place::Anywhere));
            if is_letter(&code[0]) {
                spellings.push((joined(code), Place::AtStart));
            }
        }
        if let Some(at) = self.judge_number() {
            match self.words.get(at + 1).filter(|word| is_letter(word)) {
                Some(letter) => {
                    spellings.push((joined(&self.words[at..at + 2]), Place::Anywhere));
                    spellings.push((letter.clone(), Place::AtStart));
                }
                None => spellings.push((self.words[at].clone(), Place::Anywhere)),
            }
        }
        spellings
    }

    /// Whether it has a contest's letter before other words, or a judge's number.
    pub fn has_code(&self) -> bool {
        self.judge_number().is_some()
            || self.code_and_rest().is_some_and(|(code, _)| is_letter(&code[0]))
    }

    /// Its judge's number, or else the letter that it starts with.
    pub fn code(&self) -> Option<Code<'_>> {
        match self.judge_number() {
            Some(at) => Some(Code::Number(&self.words[at])),
            None => {
                self.words.first().filter(|word| is_letter(word)).map(|word| Code::Letter(word))
            }
        }
    }

    pub fn place(&self) -> Place {
        if self.words.iter().any(|word| is_word(word)) || self.judge_number().is_some() {
            Place::Anywhere
        } else if self.problem_word.is_none() && self.words.iter().all(|word| is_number(word)) {
            Place::AfterProblemWord
        } else {
            Place::AtStart
        }
    }

    /// The position of a number such as that in `uva_272` or `1520c`. That in `n1000` or `sol_100`
    /// is a size or a score.
    fn judge_number(&self) -> Option<usize> {
        let at =
            self.words.iter().position(|word| word.len() >= FEWEST_DIGITS && is_number(word))?;
        let is_size = at > 0 && (self.words[at - 1] == "n" || is_method(&self.words[at - 1]));
        let is_score = self.is_of_attempt && self.words[at].ends_with("00");
        (!is_size && !is_score).then_some(at)
    }

    /// The two parts of `A_Taxi`, `C2_Hard` or `01-sum`.
    fn code_and_rest(&self) -> Option<(&[String], &[String])> {
        let length = match &self.words[..] {
            [letter, number, ..] if is_letter(letter) && is_number(number) => 2,
            [first, ..] if !is_word(first) => 1,
            _ => return None,
        };
        let (code, rest) = self.words.split_at(length);
        rest.iter().any(|word| is_word(word) && !is_method(word)).then_some((code, rest))
    }
}

/// Those of the sources that have a folder's title, apart from a letter or a number before either.
pub fn sources_with_title_of(folder: &Path, sources: &[PathBuf]) -> Vec<PathBuf> {
    let wanted = Title::of(&file_name(folder));
    // Every contest has a problem `a`.
    if wanted.place() != Place::Anywhere && wanted.problem_word.is_none() {
        return Vec::new();
    }
    let is_spelling = |title: &Title, of: &Title| {
        of.spellings().contains(&(joined(&title.words), Place::Anywhere))
    };
    let has_it = |source: &&PathBuf| {
        let Some(own) = Title::of_solver(source) else { return false };
        let is_same = own.words == wanted.words && own.problem_word == wanted.problem_word;
        is_same || is_spelling(&own, &wanted) || is_spelling(&wanted, &own)
    };
    sources.iter().filter(has_it).cloned().collect()
}

/// A solver's name without its extension. `a/main.c` is called `a`.
pub fn own_name(solver: &Path) -> String {
    let stem = file_stem(solver);
    let is_unnamed = is_called_main(solver) || REFERENCE_STEMS.contains(&&*stem.to_lowercase());
    match solver.parent() {
        Some(folder) if is_unnamed && folder != "" => file_name(folder),
        _ => stem,
    }
}

/// The words as one. Two numbers stay apart.
pub fn joined(words: &[String]) -> String {
    with_hyphens(words, |one, next| is_number(one) && is_number(next))
}

/// The words as in `two-sum` or `abc123a`.
pub fn hyphenated(words: &[String]) -> String {
    with_hyphens(words, |one, next| is_number(one) == is_number(next))
}

fn with_hyphens(words: &[String], are_apart: fn(&str, &str) -> bool) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && are_apart(&words[index - 1], word) {
            text.push('-');
        }
        text += word;
    }
    text
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_letter(word: &str) -> bool {
    word.len() == 1 && !is_number(word)
}

fn is_word(word: &str) -> bool {
    !is_number(word) && !is_letter(word)
}
