//! Learns an input format from samples, and checks candidates against it.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use strum::IntoEnumIterator;

use super::field_type::{FieldType, lowest_to_try};
use super::graph::{EdgeFields, IndexRange};
use super::infer::infer_layout;
use super::input::ParsedInput;
use super::invariant::{GraphProperty, Invariant, Occurrence, WordProperty, margins};
use super::layout::{Field, FieldInfo, Layout};

/// The number of earlier fields that each field is compared with.
const MAX_RELATED: usize = 8;

/// A layout, with all that is known about its values.
#[derive(Default)]
pub struct InputFormat {
    pub layout: Layout,
    // The next four have an entry for each field.
    pub info: Vec<FieldInfo>,
    pub types: Vec<FieldType>,
    pub indices: Vec<Option<IndexRange>>,
    /// An earlier count on the field's line, and its constant difference from that count. A tree's
    /// number of edges is tied to its number of vertices with a difference of -1.
    pub tied_to: Vec<Option<(Field, i64)>>,
    pub edge_fields: Vec<EdgeFields>,
    pub invariants: Vec<Invariant>,
    /// Whether a validator checks candidates too. Then mainly counts and indices are checked here.
    pub has_validator: bool,
}

impl InputFormat {
    pub fn learn(samples: &[&str], has_validator: bool) -> Self {
        let layout = infer_layout(samples);
        let samples = samples.iter().filter_map(|sample| ParsedInput::parse(&layout, sample));
        let samples = &Vec::from_iter(samples);
        let info = layout.describe_fields();
        let mut types = Vec::new();
        for (field, info) in info.iter().enumerate() {
            types.push(FieldType::infer(field, info, &types, samples));
        }
        let mut format = Self { layout, info, types, has_validator, ..Self::default() };
        format.learn_counts(samples);
        for field in format.fields() {
            format.indices.push(format.find_index_range(field, samples));
        }
        let edge_fields = format.fields().filter_map(|to| format.find_edge_fields(to, samples));
        format.edge_fields = edge_fields.collect();
        format.invariants = format.possible_invariants(samples);
        format.invariants.retain(|rule| samples.iter().all(|sample| rule.is_true_of(sample)));
        format
    }

    pub fn fields(&self) -> Range<Field> {
        0..self.layout.field_count
    }

    /// Whether a field may change only together with what it counts.
    pub fn is_structural(&self, field: Field) -> bool {
        self.info[field].is_count || self.tied_to[field].is_some()
    }

    /// Whether a field is the upper bound of some index.
    pub fn is_bound(&self, field: Field) -> bool {
        self.indices.iter().flatten().any(|index| index.bound == field)
    }

    /// Whether a field says how many there are of something.
    pub fn is_size(&self, field: Field) -> bool {
        self.info[field].is_count || self.is_bound(field)
    }

    pub fn allows(&self, candidate: &str) -> bool {
        let Some(input) = ParsedInput::parse(&self.layout, candidate) else { return false };
        let applies =
            |rule: &&_| !self.has_validator || matches!(rule, Invariant::PositionIn { .. });
        self.fields().all(|field| self.allows_values(field, &input))
            && self.invariants.iter().filter(applies).all(|rule| rule.is_true_of(&input))
    }

    fn allows_values(&self, field: Field, input: &ParsedInput) -> bool {
        if let Some(index) = self.indices[field]
            && input.value_pairs(field, index.bound).any(|(own, bound)| own - index.base >= bound)
        {
            return false;
        }
        if let Some((count, difference)) = self.tied_to[field]
            && input.value_pairs(field, count).any(|(own, count)| own - count != difference)
        {
            return false;
        }
        let mut tokens = input.by_field[field].iter().copied();
        match self.types[field] {
            FieldType::Integer { min, .. } => {
                let lowest = min.min(if self.has_validator { 1 } else { lowest_to_try(min) });
                tokens.all(|token| input.tokens.numbers[token].is_some_and(|value| value >= lowest))
            }
            FieldType::Real { min, max } => input
                .words(field)
                .all(|word| word.parse().is_ok_and(|value| (min..=max).contains(&value))),
            FieldType::Word { length: Some(count), .. } => input.has_lengths(field, count),
            FieldType::Word { min_length, .. } => {
                self.has_validator || tokens.all(|token| input.length(token) >= min_length)
            }
            FieldType::Keyword => true,
        }
    }

    /// Finds the numbers that are tied to a count, which then counts the letters that they did.
    fn learn_counts(&mut self, samples: &[ParsedInput]) {
        for count in self.types.iter().filter_map(FieldType::length_field) {
            self.info[count].is_count = true;
        }
        self.tied_to = self.fields().map(|field| self.find_tie(field, samples)).collect();
        for field_type in &mut self.types {
            if let FieldType::Word { length: Some(length), .. } = field_type
                && let Some((count, 0)) = self.tied_to[*length]
            {
                *length = count;
            }
        }
    }

    fn find_tie(&self, field: Field, samples: &[ParsedInput]) -> Option<(Field, i64)> {
        for other in self.info[field].earlier_on_line.clone() {
            let pairs = samples.iter().flat_map(|sample| sample.value_pairs(field, other));
            let mut differences = pairs.map(|(own, other)| own.saturating_sub(other));
            if self.types[field].is_integer()
                && self.info[other].is_count
                && let Some(first @ -1..=1) = differences.next()
                && differences.all(|difference| difference == first)
            {
                return Some((other, first));
            }
        }
        None
    }

    /// The integer fields just before `field`, the nearest first.
    fn related(&self, field: Field) -> impl Iterator<Item = Field> {
        let earlier = self.info[field].earlier.iter().copied();
        earlier.filter(|&other| self.types[other].is_integer()).rev().take(MAX_RELATED)
    }

    /// The range of `field` as an index. Its bound is the one that its values come closest to.
    fn find_index_range(&self, field: Field, samples: &[ParsedInput]) -> Option<IndexRange> {
        let FieldType::Integer { min: min @ -1.., .. } = self.types[field] else { return None };
        if self.is_structural(field) {
            return None;
        }
        let is_never = |order, other| {
            samples.iter().all(|sample| Invariant::Never(field, order, other).is_true_of(sample))
        };
        let may_be_bound = |&other: &Field| {
            (self.info[other].depth < self.info[field].depth || self.is_size(other))
                && self.tied_to[other].is_none()
                && (self.indices[other].is_none() || self.info[other].depth == 0)
                && is_never(Greater, other)
                && comes_close(field, other, samples)
        };
        let rank = |other: Field| {
            let total: f64 = samples.iter().map(|sample| closeness(field, other, sample)).sum();
            (total, self.indices[other].is_none())
        };
        let bounds = self.related(field).filter(may_be_bound);
        let bound =
            bounds.reduce(|best, next| if rank(next) > rank(best) { next } else { best })?;
        // Both ends of an edge have the same base, even if only one is ever the first vertex.
        let earlier = &self.indices[self.info[field].earlier_on_line.clone()];
        let other_end = earlier.iter().flatten().find(|index| index.bound == bound);
        let starts_at_zero = min <= 0 || other_end.is_some_and(|index| index.base == 0);
        let base = if starts_at_zero && is_never(Equal, bound) { 0 } else { 1 };
        Some(IndexRange { bound, base })
    }

    /// The edges that end in `to`, if it is half of a pair of indices or a list of parents.
    fn find_edge_fields(&self, to: Field, samples: &[ParsedInput]) -> Option<EdgeFields> {
        let index = self.indices[to]?;
        let depth = self.info[to].depth;
        let is_alike =
            |&field: &Field| self.indices[field].is_some_and(|own| own.bound == index.bound);
        let from = self.info[to].earlier_on_line.clone().rfind(is_alike);
        let mut groups = samples.iter().flat_map(|sample| sample.groups(to, depth));
        let has_one_per_vertex = groups.all(|(sequence, _)| {
            sequence
                .counter
                .is_some_and(|(_, count)| count.field == index.bound && count.factor == 1)
        });
        let is_followed_by_index = self.fields().any(|field| {
            self.info[field].earlier_on_line.contains(&to) && self.indices[field].is_some()
        });
        let are_edges = from.is_some() || (has_one_per_vertex && !is_followed_by_index);
        (depth > 0 && are_edges).then_some(EdgeFields { from, to, index, depth })
    }

    /// The invariants that are worth testing on the samples.
    fn possible_invariants(&self, samples: &[ParsedInput]) -> Vec<Invariant> {
        use Invariant::*;
        let mut rules = Vec::new();
        for field in self.fields() {
            let depth = self.info[field].depth;
            rules.extend([Distinct(field, depth), Symmetric(field, depth.saturating_sub(1))]);
            if let FieldType::Word { alphabet, .. } = &self.types[field] {
                rules.extend([Symmetric(field, depth), SameLength(field, depth)]);
                rules.extend(WordProperty::iter().map(|property| EachWord(field, property)));
                for &letter in alphabet.iter().take(128) {
                    for scope in [None, Some(depth)] {
                        rules.extend(
                            Occurrence::iter().map(|how| Letter(field, letter, how, scope)),
                        );
                    }
                }
            } else if self.types[field].is_integer() {
                rules.extend([Less, Greater].map(|order| NeverAfterPrevious(field, order, depth)));
                for other in (0..field).filter(|&other| self.may_be_position(field, other, samples))
                {
                    let is_list = self.info[other].is_uncounted_list;
                    rules.extend([0, 1].map(|margin| PositionIn { field, other, is_list, margin }));
                }
                for other in self.related(field) {
                    let orders = self.orders_to_test(field, other, samples);
                    rules.extend(orders.iter().map(|&order| Never(field, order, other)));
                }
            }
        }
        for &fields in &self.edge_fields {
            rules.extend(GraphProperty::iter().map(|property| EachGraph(fields, property)));
        }
        rules
    }

    /// Whether `field` may be a position in `other`, a word or a list whose length no number gives.
    fn may_be_position(&self, field: Field, other: Field, samples: &[ParsedInput]) -> bool {
        let is_list = self.info[other].is_uncounted_list;
        // Any small number is a position in a long word, so some value must come close to its end.
        let reaches_end = |sample| margins(sample, field, other, is_list).any(|margin| margin <= 1);
        (is_list || self.types[other].is_uncounted_word())
            && self.info[other].depth <= self.info[field].depth + 1
            && samples.iter().any(reaches_end)
    }

    /// The ways of comparing with `other` that the problem may forbid for `field`.
    fn orders_to_test(&self, field: Field, other: Field, samples: &[ParsedInput]) -> &[Ordering] {
        // An index is below other sizes only because its own bound is.
        if self.is_size(other) && self.indices[field].is_some_and(|index| index.bound != other) {
            return &[];
        }
        let info = &self.info[field];
        let is_size_at_same_depth = self.info[other].depth == info.depth && self.is_size(other);
        let has_edge_list = self.edge_fields.iter().any(|fields| fields.from.is_some());
        if is_size_at_same_depth && info.is_count && has_edge_list {
            // `Connected` says better how many edges a graph needs.
            &[Greater]
        } else if comes_close(field, other, samples) {
            &[Greater, Equal, Less]
        } else if is_size_at_same_depth {
            &[Greater]
        } else if info.earlier_on_line.contains(&other) && !self.is_structural(other) {
            &[Greater, Less]
        } else {
            &[]
        }
    }
}

/// Whether some value of `field` comes close to `other`, as it would if that were its bound.
fn comes_close(field: Field, other: Field, samples: &[ParsedInput]) -> bool {
    samples.iter().any(|sample| closeness(field, other, sample) >= 0.75)
}

/// The greatest ratio of the smaller value to the larger. A difference of 1 counts as none.
fn closeness(field: Field, other: Field, input: &ParsedInput) -> f64 {
    let ratio = |(a, b): (i64, i64)| {
        if a.abs_diff(b) <= 1 { 1.0 } else { a.min(b) as f64 / a.max(b).max(1) as f64 }
    };
    input.value_pairs(field, other).map(ratio).fold(0.0, f64::max)
}
