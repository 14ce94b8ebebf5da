//! Proposes smaller candidates: fewer instances, rows, columns, vertices, tokens or letters.

use std::ops::Range;

use super::format::InputFormat;
use super::input::{EditedInput, ParsedInput};
use super::layout::Field;
use super::parser::Sequence;
use super::remove::{Removal, Repair};

/// The most parts that anything is split into. Finer cuts wait until the input is smaller.
const MAX_PARTS: usize = 256;

/// An edit that removes a range from its target.
pub struct Cut {
    target: CutTarget,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
enum CutTarget {
    /// Everything that this token counts or bounds.
    Size { field: Field, token: usize, repair: Repair },
    /// A sequence without a known count, and perhaps a token to treat as its count.
    Sequence { index: usize, counter: Option<usize> },
    /// The letters of one word.
    Letters { token: usize },
    /// The same letters of every word of a field.
    Columns { field: Field },
}

/// The halves of `0..length`, then its quarters, and so on, each with its level (0 for halves).
/// Within a level, later parts come first.
pub fn parts(length: usize) -> Vec<(usize, Range<usize>)> {
    let mut parts = Vec::new();
    let mut size = length;
    for level in 0.. {
        size = size.div_ceil(2);
        if size == 0 || length / size > MAX_PARTS {
            break;
        }
        // In something short, a pair that must be removed together may start anywhere.
        let step = if length <= 24 { 1 } else { size };
        for end in (1..=length).rev().step_by(step) {
            parts.push((level, end.saturating_sub(size)..end));
        }
        if size == 1 {
            break;
        }
    }
    parts
}

/// All the plain cuts, the coarsest first.
pub fn cuts(format: &InputFormat, input: &ParsedInput) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut add = |target, length| {
        for (level, range) in parts(length) {
            cuts.push((level, Cut { target, range }));
        }
    };
    for (field, token) in sizes(format, input) {
        for repair in [Repair::Nothing, Repair::Delete, Repair::Contract, Repair::Clamp] {
            if repair == Repair::Nothing || format.is_bound(field) {
                add(CutTarget::Size { field, token, repair }, input.value(token) as usize);
            }
        }
    }
    for (index, sequence) in input.sequences.iter().enumerate().rev() {
        if sequence.counter.is_some() {
            continue;
        }
        add(CutTarget::Sequence { index, counter: None }, sequence.elements.len());
        if format.layout.has_unknown_count {
            for token in possible_counters(input, sequence) {
                add(CutTarget::Sequence { index, counter: Some(token) }, sequence.elements.len());
            }
        }
    }
    for field in format.fields().filter(|&field| format.types[field].is_uncounted_word()) {
        let tokens = &input.by_field[field];
        let longest = tokens.iter().map(|&token| input.length(token)).max();
        add(CutTarget::Columns { field }, longest.unwrap_or(0));
        for &token in tokens.iter().take(MAX_PARTS) {
            add(CutTarget::Letters { token }, input.length(token));
        }
    }
    cuts.sort_by_key(|&(level, _)| level);
    cuts.into_iter().map(|(_, cut)| cut).collect()
}

/// Cuts that remove the end of something and make the remaining values extreme, as a sum that
/// overflows needs.
pub fn compensated_cuts(format: &InputFormat, input: &ParsedInput) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (field, token) in sizes(format, input) {
        let length = input.value(token) as usize;
        for (_, range) in parts(length).into_iter().filter(|(_, range)| range.end == length) {
            for repair in [Repair::Maximize, Repair::Minimize] {
                let target = CutTarget::Size { field, token, repair };
                cuts.push(Cut { target, range: range.clone() });
            }
        }
    }
    cuts
}

/// The tokens that give a positive size of their own, each with its field.
fn sizes(format: &InputFormat, input: &ParsedInput) -> impl Iterator<Item = (Field, usize)> {
    let is_own_size = |&field: &Field| format.tied_to[field].is_none() && format.is_size(field);
    let tokens = format.fields().filter(is_own_size).flat_map(|field| {
        input.by_field[field].iter().take(MAX_PARTS).map(move |&token| (field, token))
    });
    tokens.filter(|&(_, token)| input.value(token) > 0)
}

/// The positive numbers at the start of the input and just before the sequence.
fn possible_counters(input: &ParsedInput, sequence: &Sequence) -> impl Iterator<Item = usize> {
    let just_before = sequence.span.start.saturating_sub(4)..sequence.span.start;
    (0..just_before.start.min(4)).chain(just_before).filter(|&token| input.value(token) > 0)
}

impl Cut {
    pub fn apply(&self, format: &InputFormat, input: &ParsedInput) -> Option<String> {
        let mut edited = EditedInput::new(input);
        let range = &self.range;
        match self.target {
            CutTarget::Size { field, token, repair } => {
                Removal { format, input, field, token, range, repair }.apply(&mut edited)?;
            }
            CutTarget::Sequence { index, counter } => {
                // An empty sequence may be invalid: the samples need not have shown one.
                if range.len() >= input.sequences[index].elements.len() {
                    return None;
                }
                edited.remove_elements(&input.sequences[index], range.clone())?;
                if let Some(counter) = counter {
                    edited.subtract(counter, range.len());
                }
            }
            CutTarget::Letters { token } => edited.remove_letters(token, range),
            CutTarget::Columns { field } => {
                for &token in &input.by_field[field] {
                    edited.remove_letters(token, range);
                }
            }
        }
        Some(edited.finish())
    }
}
