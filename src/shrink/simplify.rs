//! Proposes candidates of the same size with simpler values: lower numbers and commoner letters.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cut::parts;
use super::field_type::{FieldType, lowest_to_try};
use super::format::InputFormat;
use super::input::{EditedInput, ParsedInput};
use super::layout::Field;

/// The most values that are changed one by one. A larger input has them changed many at a time.
const MAX_SINGLE_EDITS: usize = 500;

/// An integer in the input, and the simplest value that it could have.
#[derive(Clone, Copy)]
pub struct Integer {
    token: usize,
    value: i64,
    goal: i64,
}

pub enum Simplification {
    /// Moves integers towards their goals: all the way, or half of it, or a quarter, and so on.
    Lower { integers: Vec<Integer>, halvings: u32 },
    /// Gives integers the lowest values that keep their order.
    Rank(Vec<Integer>),
    /// Replaces some letters of a word with one letter.
    Fill { token: usize, range: Range<usize>, letter: char },
    /// Cuts a real number to `length` bytes.
    Truncate { token: usize, length: usize },
}

/// All the simplifications, those that change most first.
pub fn simplifications(format: &InputFormat, input: &ParsedInput) -> Vec<Simplification> {
    use Simplification::*;
    let lower = |integers: &[Integer], halvings| Lower { integers: integers.into(), halvings };
    let by_field = Vec::from_iter(format.fields().map(|field| integers(format, input, field)));
    let all = by_field.concat();
    let mut edits = Vec::new();
    for group in [&all].into_iter().chain(&by_field).filter(|group| !group.is_empty()) {
        edits.extend([lower(group, 0), Rank(group.clone()), lower(group, 1)]);
    }
    for group in &by_field {
        edits.extend(parts(group.len()).into_iter().map(|(_, range)| lower(&group[range], 0)));
    }
    if all.len() <= MAX_SINGLE_EDITS {
        let mut by_value: BTreeMap<i64, Vec<Integer>> = BTreeMap::new();
        for &integer in &all {
            by_value.entry(integer.value).or_default().push(integer);
        }
        let equal_groups = by_value.values().filter(|group| group.len() > 1).map(Vec::as_slice);
        for group in equal_groups.chain(all.chunks(1)) {
            let distance_bits = u64::BITS - group[0].value.abs_diff(group[0].goal).leading_zeros();
            edits.extend((0..distance_bits).map(|halvings| lower(group, halvings)));
        }
    }
    for field in format.fields() {
        for &token in input.by_field[field].iter().take(MAX_SINGLE_EDITS) {
            let text = input.text(token);
            if let FieldType::Real { .. } = format.types[field]
                && let Some(point) = text.find('.')
                && !text.contains(['e', 'E'])
            {
                edits.extend((point + 2..text.len()).map(|length| Truncate { token, length }));
            } else if let FieldType::Word { alphabet, .. } = &format.types[field]
                && let Some(&letter) = alphabet.first()
            {
                for (_, range) in parts(input.length(token)) {
                    edits.push(Fill { token, range, letter });
                }
            }
        }
    }
    edits
}

/// The integers of a field that may be changed by themselves.
fn integers(format: &InputFormat, input: &ParsedInput, field: Field) -> Vec<Integer> {
    let FieldType::Integer { min, max } = format.types[field] else { return Vec::new() };
    if format.is_structural(field) {
        return Vec::new();
    }
    let index = format.indices[field];
    let goal = match index {
        Some(index) => index.base,
        None if max < 0 => -1,
        None if format.has_validator => lowest_to_try(min).min(1),
        None => lowest_to_try(min),
    };
    let integer = |&token| Integer { token, value: input.value(token), goal };
    let integers = input.by_field[field].iter().map(integer);
    integers.filter(|integer| index.is_none_or(|index| integer.value >= index.base)).collect()
}

impl Simplification {
    pub fn apply(&self, input: &ParsedInput) -> Option<String> {
        let mut edited = EditedInput::new(input);
        match *self {
            Self::Lower { ref integers, halvings } => {
                for integer in integers {
                    let value = i128::from(integer.value);
                    let distance = value - i128::from(integer.goal);
                    edited.set(integer.token, value - distance / (1 << halvings));
                }
            }
            Self::Rank(ref integers) => {
                let lowest = integers.iter().map(|integer| integer.goal).max()?;
                let mut values = Vec::from_iter(integers.iter().map(|integer| integer.value));
                values.retain(|&value| value >= lowest);
                values.sort_unstable();
                values.dedup();
                for integer in integers {
                    if let Ok(rank) = values.binary_search(&integer.value) {
                        edited.set(integer.token, lowest + rank as i64);
                    }
                }
            }
            Self::Fill { token, ref range, letter } => {
                let mut letters = Vec::from_iter(input.text(token).chars());
                letters[range.clone()].fill(letter);
                edited.set(token, String::from_iter(letters));
            }
            Self::Truncate { token, length } => edited.set(token, &input.text(token)[..length]),
        }
        Some(edited.finish())
    }
}
