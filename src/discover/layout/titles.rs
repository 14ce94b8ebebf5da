//! Matches solvers to cases whose names are written in another style: `TwoSum.java` to
//! `two-sum/1.in`, `sum_solution.py` to `sum1.in`, and `A_Taxi.cpp` to `inputA.txt`.
//!
//! A name's *title* is its words, without those that any problem's files may have.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::keys::case_path;
use super::solvers::is_called_main;
use crate::discover::conventions::{
    REFERENCE_STEMS, is_container, is_generic, is_method, is_problem_word, is_version,
};
use crate::discover::pairing::{is_role_folder, words};
use crate::fs::{file_name, file_stem};
use crate::model::Case;

const SOLVING_WORDS: [&str; 3] = ["solve", "solver", "solutions"];
/// The most words of a case's name that are compared.
const MOST_WORDS: usize = 12;
/// A shorter number more likely counts cases or attempts than it identifies a judge's problem.
const FEWEST_DIGITS: usize = 3;

/// The cases of each problem and its solvers, and the cases that are for none.
#[derive(Default)]
pub struct TitleGroups<'a> {
    pub by_title: BTreeMap<String, TitleGroup<'a>>,
    pub others: Vec<&'a Case>,
}

pub struct TitleGroup<'a> {
    /// The problem's name, such as `two-sum`.
    pub name: String,
    pub cases: Vec<&'a Case>,
    /// Their positions among the given solvers.
    pub solvers: Vec<usize>,
}

/// How easily a title occurs in a case's name by chance, and so where it counts.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A word or a judge's number.
    Anywhere,
    /// A problem's letter, or the number in `task1`.
    AtStart,
    /// The `a` in `sol_a`, or a method such as `greedy`, which may be those of one problem's variants.
    AsFolder,
    /// A small number, which counts only as in `task1/`.
    AfterProblemWord,
}

#[derive(Default)]
struct Title {
    words: Vec<String>,
    /// Whether the name had a word such as `task`.
    has_problem_word: bool,
    /// Whether the name had a word such as `solution`.
    has_solving_word: bool,
}

/// Groups a folder's cases by the solvers with their titles, if that gives several problems. A solver is
/// given by its name, with its extension if it is a file.
pub fn group_by_title<'a>(
    folder: &Path,
    cases: &'a [Case],
    solvers: &[&Path],
) -> Option<TitleGroups<'a>> {
    let mut by_key: HashMap<String, Vec<(usize, Place)>> = HashMap::new();
    for (index, solver) in solvers.iter().enumerate() {
        for (key, place) in keys(solver) {
            by_key.entry(key).or_default().push((index, place));
        }
    }
    if by_key.len() < 2 {
        return None;
    }
    let mut groups = TitleGroups::default();
    for case in cases {
        if let Some((key, group)) = group_of(folder, case, &by_key) {
            groups.by_title.entry(key).or_insert(group).cases.push(case);
        } else {
            groups.others.push(case);
            if 2 * groups.others.len() >= cases.len() {
                return None;
            }
        }
    }
    let first = groups.by_title.values().next()?;
    let has_other_solvers =
        |group: &TitleGroup| group.solvers.iter().all(|solver| !first.solvers.contains(solver));
    // `1.in` and `2.in` are not for `lab1.c` and `lab2.c` if there is a `3.in`.
    let are_counted = !groups.others.is_empty()
        && groups.by_title.keys().all(|key| key.len() < FEWEST_DIGITS && is_number(key));
    (groups.by_title.values().any(has_other_solvers) && !are_counted).then_some(groups)
}

/// Whether a solver's name says which problem it is for, as `main.py` and `brute2.py` do not.
pub fn has_title(solver: &Path) -> bool {
    let title = Title::of(&own_name(solver).0).without_versions();
    let is_attempt = title.has_solving_word && title.place() == Place::AfterProblemWord;
    !is_attempt && !keys(solver).is_empty()
}

/// Whether two names differ only in style, or in that one has a problem's number before the title.
pub fn have_same_title(one: &str, other: &str) -> bool {
    let (one, other) = (Title::of(one), Title::of(other));
    let whole = |title: &Title| joined(&title.words);
    let is_end_of = |short: &Title, long: &Title| {
        long.without_code().is_some_and(|rest| joined(rest) == whole(short))
    };
    let place = one.place();
    let is_clear = place == Place::Anywhere || (one.has_problem_word && other.has_problem_word);
    !one.words.is_empty()
        && is_clear
        && (whole(&one) == whole(&other) || is_end_of(&one, &other) || is_end_of(&other, &one))
}

/// The longest key in a case's name, and an empty group with the solvers that have it.
fn group_of<'a>(
    folder: &Path,
    case: &Case,
    by_key: &HashMap<String, Vec<(usize, Place)>>,
) -> Option<(String, TitleGroup<'a>)> {
    let path = case_path(folder, case);
    let title = Title::of(&path);
    let words = &title.words[..title.words.len().min(MOST_WORDS)];
    let first = words.iter().position(|word| !is_generic(word.as_ref()))?;
    let folders = Title::of(path.rsplit_once('/').unwrap_or_default().0);
    let mut found = Vec::new();
    for start in 0..words.len() {
        for end in start + 1..=words.len() {
            let key = joined(&words[start..end]);
            let fits = |(_, place): &&(usize, Place)| match place {
                Place::Anywhere => true,
                Place::AtStart => start == first,
                Place::AsFolder => start == first && end <= folders.words.len(),
                Place::AfterProblemWord => start == first && folders.has_problem_word,
            };
            let fitting = by_key.get(&key).into_iter().flatten().filter(fits);
            let mut solvers = Vec::from_iter(fitting.map(|(index, _)| *index));
            solvers.dedup();
            if !solvers.is_empty() {
                let name = hyphenated(&words[start..end]);
                found.push((key, TitleGroup { name, cases: Vec::new(), solvers }));
            }
        }
    }
    found.sort_by_key(|(key, _)| key.len());
    let longest = found.pop()?;
    let is_tied = found.last().is_some_and(|other| other.0.len() == longest.0.len());
    (!is_tied).then_some(longest)
}

/// What a case's name may have of a solver's: its title, that with its folder's, and either part of
/// a title such as `A_Taxi` or `abc123_a`.
fn keys(solver: &Path) -> Vec<(String, Place)> {
    let (name, folder) = own_name(solver);
    let title = Title::of(&name).without_versions();
    // `sol_subtask2` is for a part of one problem.
    let mut with_letters = title.words.iter().filter(|word| !is_number(word)).peekable();
    let is_part =
        with_letters.peek().is_some() && with_letters.all(|word| is_generic(word.as_ref()));
    if is_part || title.words.is_empty() {
        return Vec::new();
    }
    let mut keys = vec![(joined(&title.words), title.place())];
    let with_folder = Title::of(&format!("{folder}/{name}"));
    if with_folder.words.len() > title.words.len() && with_folder.place() == Place::Anywhere {
        keys.push((joined(&with_folder.words), Place::Anywhere));
    }
    if let Some(rest) = title.without_code() {
        keys.push((joined(rest), Place::Anywhere));
        if !is_number(&title.words[0]) {
            keys.push((title.words[0].clone(), Place::AtStart));
        }
    }
    if let Some(at) = title.judge_number() {
        match title.words.get(at + 1).filter(|word| is_letter(word)) {
            Some(letter) => {
                keys.push((joined(&title.words[at..at + 2]), Place::Anywhere));
                keys.push((letter.clone(), Place::AtStart));
            }
            None => keys.push((title.words[at].clone(), Place::Anywhere)),
        }
    }
    keys
}

/// A solver's name without its extension, and that of its folder. `a/main.c` is called `a`.
fn own_name(solver: &Path) -> (String, String) {
    let mut names = Vec::from_iter(solver.iter().map(|part| file_name(part.as_ref())));
    names.pop();
    let stem = file_stem(solver);
    let is_unnamed = is_called_main(solver) || REFERENCE_STEMS.contains(&&*stem.to_lowercase());
    let name = names.pop_if(|_| is_unnamed).unwrap_or(stem);
    (name, names.pop().unwrap_or_default())
}

impl Title {
    fn of(name: &str) -> Self {
        let mut title = Self::default();
        for word in words(name.as_bytes()) {
            let word = String::from_utf8_lossy(word).to_lowercase();
            if is_problem_word(&word) {
                title.has_problem_word = true;
            } else if SOLVING_WORDS.iter().chain(&REFERENCE_STEMS).any(|known| *known == word) {
                title.has_solving_word = true;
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

    /// Leaves out words such as `old` and `brute` at either end.
    fn without_versions(mut self) -> Self {
        let count = self.words.len();
        while self.words.pop_if(|word| is_version(word)).is_some() {}
        let leading = self.words.iter().take_while(|word| is_version(word)).count();
        self.words.drain(..leading);
        self.has_solving_word |= self.words.len() < count;
        self
    }

    fn place(&self) -> Place {
        let is_word = |word: &String| !is_number(word) && !is_letter(word);
        let has_own_word = self.words.iter().any(|word| is_word(word) && !is_method(word));
        if has_own_word || self.judge_number().is_some() {
            Place::Anywhere
        } else if self.has_problem_word {
            Place::AtStart
        } else if self.words.iter().all(|word| is_number(word)) {
            Place::AfterProblemWord
        } else if self.has_solving_word || self.words.iter().any(is_word) {
            Place::AsFolder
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
        let is_score = self.has_solving_word && self.words[at].ends_with("00");
        (!is_size && !is_score).then_some(at)
    }

    /// The words after the letter or number in `A_Taxi` or `01-sum`.
    fn without_code(&self) -> Option<&[String]> {
        let (code, rest) = self.words.split_first()?;
        let is_own = |word: &String| {
            !is_number(word) && !is_letter(word) && !is_method(word) && !is_generic(word.as_ref())
        };
        ((is_letter(code) || is_number(code)) && rest.iter().any(is_own)).then_some(rest)
    }
}

/// The words as one. Two numbers stay apart.
fn joined(words: &[String]) -> String {
    with_hyphens(words, |one, next| is_number(one) && is_number(next))
}

/// The words as in `two-sum` or `abc123a`.
fn hyphenated(words: &[String]) -> String {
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
