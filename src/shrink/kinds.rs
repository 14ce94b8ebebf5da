//! What each field holds, to judge by the samples.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Field, Place};
use super::sheet::Sheet;

/// A least value or length up to this is taken for a rule, and a greater one for chance.
const LIKELY_MINIMUM: i64 = 3;
const MOST_KEYWORDS: usize = 8;

pub enum Kind {
    Integer {
        least: i64,
        most: i64,
    },
    Real {
        least: f64,
        most: f64,
    },
    /// Never changed.
    Keyword,
    Word(Word),
}

pub struct Word {
    /// From the commonest to the rarest.
    pub alphabet: Vec<char>,
    /// The number that is its length.
    pub width: Option<Field>,
    pub shortest: usize,
}

/// A field whose values stand for things that another one counts, such as vertices.
#[derive(Clone, Copy, PartialEq)]
pub struct Index {
    pub bound: Field,
    /// The value of the first thing. Lower ones mean that there is none.
    pub base: i64,
}

/// The lowest value to try in a field whose least was this.
pub fn floor(least: i64) -> i64 {
    if least > LIKELY_MINIMUM { 1 } else { least.max(0) }
}

impl Kind {
    /// `known` are the kinds of the fields before it.
    pub fn of(field: Field, place: &Place, known: &[Self], samples: &[Sheet]) -> Self {
        let words = || samples.iter().flat_map(|it| it.words(field));
        let lengths = || words().map(|it| it.chars().count());
        let numbers = samples
            .iter()
            .flat_map(|sheet| sheet.by_field[field].iter().map(|&it| sheet.text.numbers[it]));
        let numbers: Option<Vec<i64>> = numbers.collect();
        let width = width(field, place, known, samples)
            .filter(|_| lengths().max() > Some(if numbers.is_some() { 3 } else { 1 }));
        let real = |word: &str| word.parse::<f64>().ok().filter(|it| it.is_finite());
        let reals = || {
            words()
                .map(real)
                .collect::<Option<Vec<f64>>>()
                .filter(|_| words().any(|it| it.contains('.')))
        };
        let distinct = || BTreeSet::from_iter(words().take(1000)).len();
        if place.is_tag {
            Self::Keyword
        } else if let Some(numbers) = numbers.filter(|_| width.is_none() || place.is_count) {
            let (least, most) = (
                numbers.iter().chain(place.counts_instances.then_some(&1)).min(),
                numbers.iter().max(),
            );
            Self::Integer { least: least.copied().unwrap_or(0), most: most.copied().unwrap_or(0) }
        } else if let Some(reals) = reals() {
            let (least, most) = reals
                .iter()
                .fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
            Self::Real { least, most }
        } else if width.is_none()
            && lengths().max() > Some(1)
            && distinct() <= MOST_KEYWORDS.min(words().count() / 5)
        {
            Self::Keyword
        } else {
            let mut counts: BTreeMap<char, usize> = BTreeMap::new();
            words().flat_map(str::chars).for_each(|it| *counts.entry(it).or_default() += 1);
            let mut alphabet = Vec::from_iter(counts.keys().copied());
            // Letters that are about as common as each other keep their order.
            let commonest = counts.values().copied().max().unwrap_or(0);
            alphabet.sort_by_key(|it| counts[it] * 4 < commonest * 3);
            Self::Word(Word {
                alphabet,
                width,
                shortest: floor(lengths().min().unwrap_or(1) as i64) as usize,
            })
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }
}

fn width(field: Field, place: &Place, known: &[Kind], samples: &[Sheet]) -> Option<Field> {
    let is_length = |sheet: &Sheet, other| {
        sheet.pairs(field, other).all(|(word, number)| {
            sheet.text.tokens[word].chars().count() as i64 == sheet.value(number)
        })
    };
    place
        .earlier
        .iter()
        .rev()
        .copied()
        .find(|&other| known[other].is_integer() && samples.iter().all(|it| is_length(it, other)))
}

/// Whether some value comes near that of the other field, as it would if that were its bound.
pub fn comes_near(field: Field, other: Field, samples: &[Sheet]) -> bool {
    samples.iter().any(|it| nearness(field, other, it) >= 0.75)
}

/// The greatest ratio of the lesser to the greater, with neighbours counting as equal.
pub fn nearness(field: Field, other: Field, sheet: &Sheet) -> f64 {
    let ratio = |a: i64, b: i64| {
        if a.abs_diff(b) <= 1 { 1.0 } else { a.min(b) as f64 / a.max(b).max(1) as f64 }
    };
    sheet
        .pairs(field, other)
        .map(|(a, b)| ratio(sheet.value(a), sheet.value(b)))
        .fold(0.0, f64::max)
}
