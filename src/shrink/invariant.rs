//! Properties that a field may have. One that is true of all samples must be true of a candidate.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::graph::EdgeFields;
use super::input::ParsedInput;
use super::layout::Field;

/// The depth of the sequence within which a field's tokens are checked together.
type Depth = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Invariant {
    /// The first field never compares in this way with the latest value of the second.
    Never(Field, Ordering, Field),
    /// The field never compares in this way with its own previous value.
    NeverAfterPrevious(Field, Ordering, Depth),
    /// The field is a position in the other's latest word or list, at least `margin` from its end.
    PositionIn { field: Field, other: Field, is_list: bool, margin: i64 },
    /// No token occurs twice.
    Distinct(Field, Depth),
    /// The rows of a block form a square that equals its transpose.
    Symmetric(Field, Depth),
    /// All words have the same length.
    SameLength(Field, Depth),
    /// A letter occurs in this way in each word or, with a depth, in each sequence's joined words.
    Letter(Field, char, Occurrence, Option<Depth>),
    /// Every word has this property.
    EachWord(Field, WordProperty),
    /// Every graph has this property.
    EachGraph(EdgeFields, GraphProperty),
}

#[derive(Clone, Copy, PartialEq, strum::EnumIter)]
pub enum Occurrence {
    Once,
    AtStart,
    AtEnd,
}

#[derive(Clone, Copy, PartialEq, strum::EnumIter)]
pub enum WordProperty {
    NoLeadingZero,
    DistinctLetters,
    BalancedBrackets,
    Palindrome,
}

#[derive(Clone, Copy, PartialEq, strum::EnumIter)]
pub enum GraphProperty {
    NoParallelEdges,
    Connected,
    Acyclic,
    /// Each edge leads to an earlier vertex, as in a list of parents.
    Backward,
}

impl Invariant {
    pub fn is_true_of(self, input: &ParsedInput) -> bool {
        let text = |&token: &usize| input.text(token);
        let groups = |field, depth| input.groups(field, depth).map(|(_, tokens)| tokens);
        let adjacent = |field, depth| groups(field, depth).flat_map(<[usize]>::array_windows);
        match self {
            Self::Never(field, order, other) => {
                input.value_pairs(field, other).all(|(own, other)| own.cmp(&other) != order)
            }
            Self::NeverAfterPrevious(field, order, depth) => adjacent(field, depth)
                .all(|&[previous, next]| input.value(next).cmp(&input.value(previous)) != order),
            Self::PositionIn { field, other, is_list, margin } => {
                margins(input, field, other, is_list).all(|actual| actual >= margin)
            }
            Self::Distinct(field, depth) => {
                groups(field, depth).all(|tokens| are_distinct(tokens.iter().map(text)))
            }
            Self::Symmetric(field, depth) => input.groups(field, depth).all(|(block, tokens)| {
                let side = block.elements.len();
                let words = tokens.iter().map(text);
                if tokens.len() == side {
                    is_symmetric(&Vec::from_iter(words.flat_map(str::chars)), side)
                } else {
                    is_symmetric(&Vec::from_iter(words), side)
                }
            }),
            Self::SameLength(field, depth) => adjacent(field, depth)
                .all(|&[previous, next]| input.length(previous) == input.length(next)),
            Self::Letter(field, letter, occurrence, depth) => {
                let occurs = |word: &str| match occurrence {
                    Occurrence::Once => word.matches(letter).count() == 1,
                    Occurrence::AtStart => word.starts_with(letter),
                    Occurrence::AtEnd => word.ends_with(letter),
                };
                let Some(depth) = depth else { return input.words(field).all(occurs) };
                groups(field, depth).all(|group| occurs(&String::from_iter(group.iter().map(text))))
            }
            Self::EachWord(field, property) => input.words(field).all(|word| match property {
                WordProperty::NoLeadingZero => word == "0" || !word.starts_with('0'),
                WordProperty::DistinctLetters => are_distinct(word.chars()),
                WordProperty::BalancedBrackets => is_balanced(word),
                WordProperty::Palindrome => word.chars().eq(word.chars().rev()),
            }),
            Self::EachGraph(fields, property) => fields.graphs(input).all(|graph| match property {
                GraphProperty::NoParallelEdges => are_distinct(
                    graph.edges.iter().map(|edge| (edge.from.min(edge.to), edge.from.max(edge.to))),
                ),
                GraphProperty::Connected => graph.is_connected(),
                GraphProperty::Acyclic => graph.is_acyclic(),
                GraphProperty::Backward => graph.edges.iter().all(|edge| edge.to < edge.from),
            }),
        }
    }
}

/// How far each value of `field` is below the length of the latest word or list of `other`.
pub fn margins(
    input: &ParsedInput,
    field: Field,
    other: Field,
    is_list: bool,
) -> impl Iterator<Item = i64> {
    input.pairs(field, other).map(move |(own, other)| {
        let length = match input.container(other) {
            Some((list, _)) if is_list => list.elements.len(),
            _ => input.text(other).len(),
        };
        (length as i64).saturating_sub(input.value(own))
    })
}

fn are_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

fn is_symmetric<T: PartialEq>(cells: &[T], side: usize) -> bool {
    cells.len() == side * side
        && (0..cells.len()).all(|at| cells[at] == cells[at % side * side + at / side])
}

fn is_balanced(word: &str) -> bool {
    let mut open = Vec::new();
    for letter in word.chars() {
        if let Some(bracket) = "([{".find(letter) {
            open.push(bracket);
        } else if let Some(bracket) = ")]}".find(letter)
            && open.pop() != Some(bracket)
        {
            return false;
        }
    }
    open.is_empty()
}
