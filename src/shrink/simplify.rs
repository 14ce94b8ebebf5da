//! Candidates of the same size with plainer values: lower numbers and commoner letters.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::cut::parts;
use super::kinds::{Kind, floor};
use super::layout::Field;
use super::shape::Shape;
use super::sheet::{Draft, Sheet};

/// In a larger input, values are changed only many at a time.
const MOST_ALONE: usize = 500;

/// Tokens, each with the value that it moves towards.
type Numbers = Rc<[(usize, i64)]>;

pub enum Change {
    /// By the whole way, halved this many times.
    Lower(Numbers, u32),
    /// To the lowest values that keep their order.
    Rank(Numbers),
    /// Letters of a token become this one.
    Letters(usize, Range<usize>, char),
    /// A token keeps this many bytes.
    Round(usize, usize),
}

pub fn changes(shape: &Shape, sheet: &Sheet) -> Vec<Change> {
    let by_field: Vec<Vec<(usize, i64)>> =
        shape.fields().map(|it| numbers(shape, sheet, it)).collect();
    let all = by_field.concat();
    let mut changes = Vec::new();
    for numbers in [&all].into_iter().chain(&by_field).filter(|it| !it.is_empty()) {
        let numbers: Numbers = numbers[..].into();
        changes.extend([
            Change::Lower(numbers.clone(), 0),
            Change::Rank(numbers.clone()),
            Change::Lower(numbers, 1),
        ]);
    }
    for numbers in &by_field {
        changes
            .extend(parts(numbers.len()).map(|(_, range)| Change::Lower(numbers[range].into(), 0)));
    }
    if all.len() <= MOST_ALONE {
        let mut equals: BTreeMap<i64, Vec<(usize, i64)>> = BTreeMap::new();
        all.iter().for_each(|&it| equals.entry(sheet.value(it.0)).or_default().push(it));
        for numbers in
            equals.values().filter(|it| it.len() > 1).map(|it| &it[..]).chain(all.chunks(1))
        {
            let halvings = sheet
                .value(numbers[0].0)
                .abs_diff(numbers[0].1)
                .checked_ilog2()
                .map_or(0, |it| it + 1);
            changes.extend((0..halvings).map(|it| Change::Lower(numbers.into(), it)));
        }
    }
    for field in shape.fields() {
        for &token in sheet.by_field[field].iter().take(MOST_ALONE) {
            changes.extend(of_text(&shape.kinds[field], token, sheet.text.tokens[token]));
        }
    }
    changes
}

fn numbers(shape: &Shape, sheet: &Sheet, field: Field) -> Vec<(usize, i64)> {
    let Kind::Integer { least, most } = shape.kinds[field] else { return Vec::new() };
    let base = shape.indices[field].map(|it| it.base);
    let goal = match base {
        Some(base) => base,
        None if most < 0 => -1,
        None if shape.is_validated => floor(least).min(1),
        None => floor(least),
    };
    let tokens = sheet.by_field[field].iter().filter(|&&it| {
        !shape.is_structural(field) && base.is_none_or(|base| sheet.value(it) >= base)
    });
    tokens.map(|&it| (it, goal)).collect()
}

fn of_text(kind: &Kind, token: usize, text: &str) -> Vec<Change> {
    match kind {
        Kind::Real { .. } => {
            let first = text
                .find('.')
                .filter(|_| !text.contains(['e', 'E']))
                .map_or(text.len(), |point| point + 2);
            (first..text.len()).map(|length| Change::Round(token, length)).collect()
        }
        Kind::Word(word) => {
            let with = |&letter: &char| {
                parts(text.chars().count())
                    .map(move |(_, range)| Change::Letters(token, range, letter))
            };
            word.alphabet.iter().take(1).flat_map(with).collect()
        }
        Kind::Integer { .. } | Kind::Keyword => Vec::new(),
    }
}

impl Change {
    pub fn apply(&self, sheet: &Sheet) -> Option<String> {
        let mut draft = Draft::new(sheet);
        match self {
            Self::Lower(numbers, halvings) => {
                for &(token, goal) in numbers.iter() {
                    let value = i128::from(sheet.value(token));
                    draft.set(token, value - (value - i128::from(goal)) / (1 << halvings));
                }
            }
            Self::Rank(numbers) => {
                let lowest = numbers.iter().map(|it| it.1).max()?;
                let mut values = Vec::from_iter(
                    numbers.iter().map(|it| sheet.value(it.0)).filter(|&it| it >= lowest),
                );
                values.sort_unstable();
                values.dedup();
                for &(token, _) in numbers.iter() {
                    values
                        .binary_search(&sheet.value(token))
                        .into_iter()
                        .for_each(|rank| draft.set(token, lowest + rank as i64));
                }
            }
            Self::Letters(token, range, plain) => {
                let letters = sheet.text.tokens[*token].chars().enumerate();
                draft.set(
                    *token,
                    String::from_iter(
                        letters.map(|(at, it)| if range.contains(&at) { *plain } else { it }),
                    ),
                );
            }
            Self::Round(token, length) => draft.set(*token, &sheet.text.tokens[*token][..*length]),
        }
        Some(draft.finish())
    }
}
