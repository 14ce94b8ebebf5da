//! Removes some of the things that a number counts, and repairs whatever refers to them.

use std::ops::Range;

use super::field_type::FieldType;
use super::format::InputFormat;
use super::input::{EditedInput, ParsedInput};
use super::invariant::Invariant;
use super::layout::{Count, Field};
use super::parser::Sequence;

/// What happens to the rest of the input after a removal.
#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    /// Fields that look like indices are left as they are.
    Nothing,
    /// Rows that refer to a removed thing are deleted too.
    Delete,
    /// Removed vertices are merged into their neighbours.
    Contract,
    /// A reference to a removed thing becomes one to the thing before.
    Clamp,
    /// The remaining values become the greatest possible, so that fewer of them reach the same sum.
    Maximize,
    /// The remaining values become the least possible.
    Minimize,
}

/// The removal of `range` from the things that `token`, a token of `field`, counts.
pub struct Removal<'a> {
    pub format: &'a InputFormat,
    pub input: &'a ParsedInput<'a>,
    pub field: Field,
    pub token: usize,
    pub range: &'a Range<usize>,
    pub repair: Repair,
}

impl Removal<'_> {
    pub fn apply(&self, edited: &mut EditedInput) -> Option<()> {
        edited.subtract(self.token, self.range.len());
        for field in self.format.fields() {
            if self.format.tied_to[field].is_some_and(|(count, _)| count == self.field) {
                for &token in self.in_scope(field) {
                    edited.subtract(token, self.range.len());
                }
            } else if self.format.types[field].length_field() == Some(self.field) {
                for &token in self.in_scope(field) {
                    edited.remove_letters(token, self.range);
                }
            }
        }
        for sequence in &self.input.sequences {
            if let Some((counter, count)) = sequence.counter
                && counter == self.token
            {
                self.shorten(sequence, count, edited)?;
            }
        }
        if matches!(self.repair, Repair::Delete | Repair::Contract | Repair::Clamp) {
            self.renumber(edited);
        }
        Some(())
    }

    /// The tokens of `field` that this count applies to: those up to its field's next token.
    fn in_scope(&self, field: Field) -> &[usize] {
        let next = self.input.within(self.field, &(self.token + 1..usize::MAX)).first();
        self.input.within(field, &(self.token..next.copied().unwrap_or(usize::MAX)))
    }

    /// Removes the range from a sequence that the token counts.
    fn shorten(&self, sequence: &Sequence, count: Count, edited: &mut EditedInput) -> Option<()> {
        let Self { format, input, range, repair, .. } = *self;
        let is_edge_list = format.edge_fields.iter().any(|edges| {
            edges.from.is_some()
                && edges.index.bound == self.field
                && sequence.fields.contains(&edges.to)
        });
        if is_edge_list && count.offset < 0 && matches!(repair, Repair::Delete | Repair::Contract) {
            // `renumber` removes a tree's edges with their vertices, wherever they are in the list.
            return Some(());
        }
        let shift = if count.offset < 0 && range.start > 0 { 1 } else { 0 };
        let position = |thing: usize| thing * count.factor as usize - shift;
        edited.remove_elements(sequence, position(range.start)..position(range.end))?;
        for field in sequence.fields.clone().filter(|&field| !format.is_structural(field)) {
            let mut kept = input.within(field, &sequence.span).to_vec();
            kept.retain(|&token| edited.has(token));
            let distinct = Invariant::Distinct(field, format.info[field].depth);
            let is_distinct = format.invariants.contains(&distinct);
            let step = if is_distinct { 1 } else { 0 };
            match (format.indices[field], &format.types[field], repair) {
                // A permutation remains one, in the same order.
                (Some(index), _, Repair::Clamp)
                    if is_distinct && index.bound == self.field && count.offset == 0 =>
                {
                    kept.sort_by_key(|&token| input.value(token));
                    for (token, value) in kept.into_iter().zip(index.base..) {
                        edited.set(token, value);
                    }
                }
                (None, FieldType::Integer { max, .. }, Repair::Maximize) => {
                    for (token, steps) in kept.into_iter().rev().zip(0..) {
                        edited.set(token, max.saturating_sub(steps * step));
                    }
                }
                (None, FieldType::Integer { min, .. }, Repair::Minimize) => {
                    for (token, steps) in kept.into_iter().zip(0..) {
                        edited.set(token, min.saturating_add(steps * step));
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Updates the indices that refer to the counted things.
    fn renumber(&self, edited: &mut EditedInput) {
        let Self { format, input, repair, .. } = *self;
        let removed = self.range.start as i64..self.range.end as i64;
        let mut graph = None;
        let mut is_edge_list = false;
        let edges = format.edge_fields.iter().find(|edges| edges.index.bound == self.field);
        if repair == Repair::Contract
            && let Some(edges) = edges
        {
            graph = edges.graphs(input).find(|graph| graph.count_token == self.token);
            is_edge_list = edges.from.is_some();
        }
        let merged_into = graph.as_ref().map(|graph| graph.nearest_outside(&removed, is_edge_list));
        let merged_into = merged_into.unwrap_or_default();
        let renumbered = |vertex: i64| match merged_into.get(&vertex).copied().unwrap_or(vertex) {
            later if later >= removed.end => later - (removed.end - removed.start),
            gone if gone >= removed.start => (removed.start - 1).max(0),
            earlier => earlier,
        };
        for field in format.fields() {
            let index = format.indices[field].filter(|index| index.bound == self.field);
            let Some(index) = index else { continue };
            for &token in self.in_scope(field) {
                let vertex = input.value(token) - index.base;
                if edited.is_unchanged(token) {
                    edited.set(token, renumbered(vertex) + index.base);
                    if repair == Repair::Delete && removed.contains(&vertex) {
                        self.remove_element_of(token, edited);
                    }
                }
            }
        }
        if is_edge_list && let Some(graph) = graph {
            for edge in graph.edges {
                if edge.from != edge.to && renumbered(edge.from) == renumbered(edge.to) {
                    self.remove_element_of(edge.token, edited);
                }
            }
        }
    }

    /// Removes the row or list element that contains `token`, unless each thing must have one.
    fn remove_element_of(&self, token: usize, edited: &mut EditedInput) {
        let Some((sequence, position)) = self.input.container(token) else { return };
        if !edited.has(token) || sequence.span.contains(&self.token) {
            return;
        }
        match sequence.counter {
            Some((counter, _)) if counter != self.token => edited.subtract(counter, 1),
            Some((_, count)) if count.offset >= 0 => return,
            _ => {}
        }
        edited.remove_elements(sequence, position..position + 1);
    }
}
