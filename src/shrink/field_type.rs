//! Infers the type of each field from its values in the samples.

use std::collections::{BTreeMap, BTreeSet};

use super::input::ParsedInput;
use super::layout::{Field, FieldInfo};

const MAX_KEYWORDS: usize = 8;

pub enum FieldType {
    /// An integer, with the range that the samples show.
    Integer { min: i64, max: i64 },
    /// A real number, with the range that the samples show.
    Real { min: f64, max: f64 },
    /// One of a few fixed words. It is never changed.
    Keyword,
    /// Any other text. The commonest letters come first in `alphabet`, and `length` is the field
    /// that gives its length.
    Word { alphabet: Vec<char>, length: Option<Field>, min_length: usize },
}

/// The lowest value or length to try, given the samples' minimum. A minimum of up to 3 is taken to
/// be a rule of the problem, and a greater one to be chance.
pub fn lowest_to_try(min: i64) -> i64 {
    if min > 3 { 1 } else { min.max(0) }
}

impl FieldType {
    /// The type of `field`, given the `known` types of the fields before it.
    pub fn infer(field: Field, info: &FieldInfo, known: &[Self], samples: &[ParsedInput]) -> Self {
        if info.is_tag {
            return Self::Keyword;
        }
        let words = || samples.iter().flat_map(|sample| sample.words(field));
        let lengths = || words().map(|word| word.chars().count());
        let longest = lengths().max().unwrap_or(0);
        let integers = samples.iter().flat_map(|sample| {
            sample.by_field[field].iter().map(|&token| sample.tokens.numbers[token])
        });
        let integers: Option<Vec<i64>> = integers.collect();

        // The length of a short token equals an earlier number too easily.
        let is_long = longest > if integers.is_some() { 3 } else { 1 };
        let length = info.earlier.iter().copied().rfind(|&other| {
            is_long
                && known[other].is_integer()
                && samples.iter().all(|sample| sample.has_lengths(field, other))
        });
        if let Some(mut integers) = integers
            && (length.is_none() || info.is_count)
        {
            let max = integers.iter().copied().max().unwrap_or(0);
            // A single instance is valid even if no sample has one.
            if info.counts_instances {
                integers.push(1);
            }
            return Self::Integer { min: integers.into_iter().min().unwrap_or(0), max };
        }
        let real = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        if words().any(|word| word.contains('.'))
            && let Some(reals) = words().map(real).collect::<Option<Vec<f64>>>()
        {
            let min = reals.iter().copied().fold(f64::MAX, f64::min);
            return Self::Real { min, max: reals.into_iter().fold(f64::MIN, f64::max) };
        }
        let distinct = BTreeSet::from_iter(words().take(1000)).len();
        if length.is_none() && longest > 1 && distinct <= MAX_KEYWORDS.min(words().count() / 5) {
            return Self::Keyword;
        }
        let min_length = lowest_to_try(lengths().min().unwrap_or(1) as i64) as usize;
        Self::Word { alphabet: alphabet(words()), length, min_length }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }

    /// The field that gives a word's length.
    pub fn length_field(&self) -> Option<Field> {
        if let Self::Word { length, .. } = self { *length } else { None }
    }

    pub fn is_uncounted_word(&self) -> bool {
        matches!(self, Self::Word { length: None, .. })
    }
}

/// The letters of the words in alphabetical order, but with all those first that are about as
/// common as the commonest.
fn alphabet<'a>(words: impl Iterator<Item = &'a str>) -> Vec<char> {
    let mut counts: BTreeMap<char, usize> = BTreeMap::new();
    for letter in words.flat_map(str::chars) {
        *counts.entry(letter).or_default() += 1;
    }
    let commonest = counts.values().copied().max().unwrap_or(0);
    let mut letters = Vec::from_iter(counts.keys().copied());
    letters.sort_by_key(|letter| counts[letter] * 4 < commonest * 3);
    letters
}
