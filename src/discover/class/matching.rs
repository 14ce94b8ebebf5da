//! Decides which problem a student's file is named after.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::discover::conventions::is_problem_word;
use crate::fs::{extension, file_name, file_stem};
use crate::text::regex;

/// The names of the problems, each as its words.
pub struct ProblemNames(Vec<Vec<String>>);

impl ProblemNames {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(names.into_iter().map(|name| words(name.as_ref())).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The words of the problem whose whole name is in this path, if there is one.
    pub fn words_in(&self, path: &Path) -> &[String] {
        let problem = parts_from_inside(path).iter().find_map(|part| self.contained_in(part));
        problem.map_or(&[], |index| &self.0[index])
    }

    /// The problem that a file or one of its folders is named after, the innermost first.
    pub fn by_name(&self, path: &Path) -> Option<usize> {
        let parts = parts_from_inside(path);
        let whole = parts.iter().find_map(|part| self.contained_in(part));
        whole.or_else(|| parts.iter().find_map(|part| self.similar_to(part)))
    }

    /// The problem of each of a student's files, by a number in its name or else in a folder's. That is
    /// the last one, unless the first tells more problems apart, as in `task1_hw2` and `task2_hw2`.
    pub fn by_numbers(&self, paths: &[&Path]) -> Vec<Option<usize>> {
        let mut by_first = Vec::new();
        let mut by_last = Vec::new();
        for path in paths {
            let parts = parts_from_inside(&without_copy_number(path));
            let own = parts.iter().map(|part| numbers(part)).find(|own| !own.is_empty());
            let own = own.unwrap_or_default();
            let problem = |number: Option<&u64>| {
                self.only(|name| number.is_some() && numbers(name).last() == number)
            };
            by_first.push(problem(own.first()));
            by_last.push(problem(own.last()));
        }
        let count = |all: &[Option<usize>]| HashSet::<_>::from_iter(all.iter().flatten()).len();
        if count(&by_first) > count(&by_last).max(1) { by_first } else { by_last }
    }

    /// The problem whose name is among these words. Of `sum` and `sum2`, that is the longer.
    fn contained_in(&self, part: &[String]) -> Option<usize> {
        let names = self.0.iter().filter(|name| spells(part, &name.concat()));
        let found = Vec::from_iter(names.map(|name| name.concat()));
        self.only(|name| {
            let name = name.concat();
            found.contains(&name) && found.iter().all(|other| name.contains(other))
        })
    }

    /// The problem whose name has these words, as `p1_avg` has `avg`, or starts one, as in `primes`.
    fn similar_to(&self, part: &[String]) -> Option<usize> {
        self.only(|name| {
            let whole = name.concat();
            spells(name, &part.concat())
                || (whole.len() > 2 && part.iter().any(|word| word.starts_with(&whole)))
        })
    }

    fn only(&self, matches: impl Fn(&[String]) -> bool) -> Option<usize> {
        let mut indices = (0..self.0.len()).filter(|&index| matches(&self.0[index]));
        indices.next().filter(|_| indices.next().is_none())
    }
}

/// The words of a file's name without its extension, and then those of each folder above it.
pub fn parts_from_inside(path: &Path) -> Vec<Vec<String>> {
    let folders = path.ancestors().skip(1).map(file_name);
    [file_stem(path)].into_iter().chain(folders).map(|name| words(&name)).collect()
}

/// The words and numbers of a name, in lower case: `twoSum_07` gives `two`, `sum` and `7`.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let continues = previous.is_alphanumeric()
            && previous.is_ascii_digit() == letter.is_ascii_digit()
            && !(previous.is_lowercase() && letter.is_uppercase());
        previous = letter;
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if continues && word == "0" => *word = letter.into(),
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

/// Whether some of the words in a row make up `text`.
fn spells(words: &[String], text: &str) -> bool {
    for start in 0..words.len() {
        let mut rest = text;
        for word in &words[start..] {
            match rest.strip_prefix(word) {
                Some("") => return true,
                Some(after) => rest = after,
                None => break,
            }
        }
    }
    false
}

/// The numbers among a name's words, except that of a version.
fn numbers(words: &[String]) -> Vec<u64> {
    let mut numbers = Vec::new();
    for (index, word) in words.iter().enumerate() {
        if index == 0 || !is_version_word(&words[index - 1]) {
            numbers.extend(word.parse::<u64>());
        }
    }
    numbers
}

fn is_version_word(word: &str) -> bool {
    matches!(word, "v" | "ver" | "version")
}

/// `ex2.py` for `ex2 (1).py`, as a browser or Windows names a second copy.
fn without_copy_number(path: &Path) -> PathBuf {
    let stem = file_stem(path);
    match stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, _)) => path.with_file_name(format!("{name}.{}", extension(path))),
        None => path.into(),
    }
}

/// Whether one path has another's name with a higher version.
pub fn is_later_version(later: &Path, earlier: &Path) -> bool {
    let [(name, version), (other_name, other_version)] = [later, earlier].map(name_and_version);
    name == other_name && version > other_version
}

/// `sum` and 2, for `sum_v2.py`, `hw_v2/sum.py`, `sum-2.py` and `sum (2).py`. Without one, the version is 0.
fn name_and_version(path: &Path) -> (String, u64) {
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(.*?)(?:[-_ .]+(?:v|ver|version)[-_ ]?| ?\(|-)(\d+)\)?$"));
    let split = |name: &str| {
        let [rest, number] = VERSION.captures(name)?.extract().1;
        // `task-2` is no later `task-1`.
        let numbers_problems = rest.len() < 2 || rest == "part" || is_problem_word(rest);
        let is_version = !numbers_problems || name != format!("{rest}-{number}");
        Some((rest.to_owned(), number.parse().ok().filter(|_| is_version)?))
    };
    let stem = file_stem(path).to_lowercase();
    let mut folders = path.ancestors().skip(1).map(|folder| file_name(folder).to_lowercase());
    split(&stem).unwrap_or_else(|| {
        (stem, folders.find_map(|folder| split(&folder)).map_or(0, |(_, version)| version))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_matched_by_whole_words() {
        let problems = ["sum", "sum2", "two_sum", "p01-prime", "remainder", "c"];
        let names = ProblemNames::new(problems);
        let problem = |path: &str| names.by_name(path.as_ref()).map(|index| problems[index]);
        for (path, expected) in [
            ("ann_Sum.c", "sum"),
            ("sum_2.py", "sum2"),
            ("sum10.py", "sum"),
            ("TwoSum.java", "two_sum"),
            ("twosum/main.c", "two_sum"),
            ("sum/prime/p1prime.py", "p01-prime"),
            ("prime.py", "p01-prime"),
            ("remainders.py", "remainder"),
        ] {
            assert_eq!(problem(path), Some(expected), "{path}");
        }
        for path in ["main.c", "consume.py", "sum_and_remainder.py"] {
            assert_eq!(problem(path), None, "{path}");
        }
    }

    #[test]
    fn versions_are_compared_only_under_one_name() {
        for (later, earlier, expected) in [
            ("sum_v10.py", "sum_v9.py", true),
            ("Sum-2.py", "sum-1.py", true),
            ("hw1 (1).py", "hw1.py", true),
            ("q1_v2.py", "q1.py", true),
            ("hw_v2/main.py", "hw_v1/main.py", true),
            ("task-2.py", "task-1.py", false),
            ("helper-2.py", "main.py", false),
        ] {
            assert_eq!(is_later_version(later.as_ref(), earlier.as_ref()), expected, "{later}");
        }
    }

    #[test]
    fn a_number_in_the_innermost_name_gives_the_problem() {
        let names = ProblemNames::new(["p1", "p2"]);
        for paths in [
            ["hw1/hw1_q01.py", "task2/main.c", "q3.py"],
            ["question1_v2.py", "question2_v2.py", "main.py"],
            ["task1_hw2.py", "task2_hw2.py", "main.py"],
            ["ex1.py", "ex2 (1).py", "main.py"],
            ["ex1_1.py", "ex1_2.py", "main.py"],
        ] {
            assert_eq!(
                names.by_numbers(&paths.map(Path::new)),
                [Some(0), Some(1), None],
                "{paths:?}"
            );
        }
    }
}
