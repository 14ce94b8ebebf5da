//! Weaker signs than a shared key that a source is for an input: its text has the input's name, or
//! their names are alike. They count only in a folder that is known to have several problems.

use std::collections::HashSet;
use std::path::Path;

use super::keys::{short_name, subject};
use crate::discover::scan::Tree;
use crate::fs::{file_name, file_stem};

/// Names that share fewer letters than this may do so by chance.
const FEWEST_LETTERS: usize = 4;
/// A smaller number may count the cases.
const LEAST_JUDGE_NUMBER: u32 = 1000;

/// The names of files that a source may open, in lower case.
pub struct NamedFiles(HashSet<String>);

impl NamedFiles {
    pub fn of(tree: &Tree, source: &Path) -> Self {
        Self(tree.scanner.quoted_names(source))
    }

    pub fn has(&self, file: &Path) -> bool {
        self.0.contains(&file_name(file).to_lowercase())
    }

    /// Whether one of them is the input of a particular problem, as `ride.in` is.
    pub fn has_named_input(&self) -> bool {
        let is_input = |name: &&String| name.ends_with(".in") || name.ends_with(".inp");
        self.0.iter().filter(is_input).any(|name| subject(name.as_ref()).is_some())
    }

    /// The same as `has`, but the source may add the extension separately, as in `setIO("ride")`.
    pub fn has_input(&self, input: &Path) -> bool {
        let stem = file_stem(input).to_lowercase();
        self.has(input)
            || (self.0.contains(&stem) && stem.len() >= FEWEST_LETTERS && subject(input).is_some())
    }
}

/// Whether a source is named like an input: `bachet.py` like `bachetsgame_1.in`, `usaco-ride.c` like
/// `ride.in`, `1967.cpp` like `P1967_1.in`, and `Problem B.py` like `B-large.in`.
pub fn is_named_like(source: &Path, input: &Path) -> bool {
    let Some(subject) = subject(input) else { return false };
    let name = short_name(source);
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    if contest_letter(input).is_some() {
        return words.find(|&word| word != "problem") == Some(&subject);
    }
    let number = |name: &str| name.trim_start_matches(char::is_alphabetic).parse::<u32>().ok();
    let of_input = file_stem(input).split(['-', '_', '.']).next().and_then(number);
    start_alike(&name, &subject)
        || (subject.len() >= FEWEST_LETTERS && words.any(|word| word == subject))
        || of_input.is_some_and(|own| own >= LEAST_JUDGE_NUMBER && number(&name) == Some(own))
}

/// Whether one of two names starts with the other, which is neither short nor a part of a number.
pub fn start_alike(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let Some(rest) = long.strip_prefix(short) else { return false };
    let splits_number = short.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
    short.len() >= FEWEST_LETTERS && !splits_number
}

/// The problem's letter in the name of an input from Code Jam, such as `B-small-attempt0.in`.
pub fn contest_letter(input: &Path) -> Option<u8> {
    let name = file_name(input);
    let (letter, rest) = name.split_once('-')?;
    let &[letter] = letter.as_bytes() else { return None };
    let has_size = rest.starts_with("small") || rest.starts_with("large");
    (letter.is_ascii_uppercase() && has_size).then_some(letter)
}

/// Whether the sources are versions of one solver: their names all start with that of one of them.
pub fn are_versions<'a>(sources: impl IntoIterator<Item = &'a Path>) -> bool {
    let mut names = Vec::from_iter(sources.into_iter().map(short_name));
    names.sort();
    let Some(first) = names.first() else { return false };
    names.iter().all(|name| name == first || start_alike(name, first))
}
