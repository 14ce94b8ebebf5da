//! What may hold of a field in every input. That which holds in all samples must go on holding.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::graph::Web;
use super::layout::Field;
use super::sheet::Sheet;

/// Tokens that belong together: those of one list or block of this depth, or else each alone.
pub type Unit = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    /// The first field never compares like this to the latest value of the second.
    Never(Field, Ordering, Field),
    /// Nor does it compare like this to its own previous value, in a sequence of this depth.
    NeverNext(Field, Ordering, usize),
    /// It is a position in the latest word or list of the other field, and at least `room` short of its length.
    Inside {
        field: Field,
        other: Field,
        is_list: bool,
        room: i64,
    },
    Distinct(Field, usize),
    /// The rows of a block of this depth form a square that equals its transpose.
    Symmetric(Field, usize),
    SameLength(Field, usize),
    Once(Field, char, Unit),
    StartsWith(Field, char, Unit),
    EndsWith(Field, char, Unit),
    NoLeadingZero(Field),
    DistinctLetters(Field),
    Balanced(Field),
    Palindrome(Field),
    /// No two edges join the same vertices.
    Simple(Web),
    Connected(Web),
    /// No path along the edges' direction comes back.
    Acyclic(Web),
    /// Each edge leads to an earlier vertex, as in a list of parents.
    Backward(Web),
}

impl Fact {
    /// For each value of `field`, how far it is below the length of the latest word or list of `other`.
    pub fn room(
        sheet: &Sheet,
        field: Field,
        other: Field,
        is_list: bool,
    ) -> impl Iterator<Item = i64> {
        let length = move |token: usize| match sheet.homes[token].filter(|_| is_list) {
            Some((list, _)) => sheet.sequences[list].elements.len(),
            None => sheet.text.tokens[token].len(),
        };
        sheet
            .pairs(field, other)
            .map(move |(own, theirs)| (length(theirs) as i64).saturating_sub(sheet.value(own)))
    }

    pub fn holds(self, sheet: &Sheet) -> bool {
        let word = |&token: &usize| sheet.text.tokens[token];
        let in_runs = |field, depth, test: &dyn Fn(&[usize]) -> bool| {
            sheet.runs(field, depth).all(|it| test(it.1))
        };
        let in_units = |field, unit: Unit, test: &dyn Fn(&str) -> bool| match unit {
            Some(depth) => {
                in_runs(field, depth, &|run| test(&String::from_iter(run.iter().map(word))))
            }
            None => sheet.words(field).all(test),
        };
        match self {
            Self::Never(field, order, other) => {
                sheet.pairs(field, other).all(|(a, b)| sheet.value(a).cmp(&sheet.value(b)) != order)
            }
            Self::NeverNext(field, order, depth) => in_runs(field, depth, &|run| {
                run.windows(2).all(|it| sheet.value(it[1]).cmp(&sheet.value(it[0])) != order)
            }),
            Self::Inside { field, other, is_list, room } => {
                Self::room(sheet, field, other, is_list).all(|it| it >= room)
            }
            Self::Distinct(field, depth) => {
                in_runs(field, depth, &|run| are_distinct(run.iter().map(word)))
            }
            Self::Symmetric(field, depth) => sheet.runs(field, depth).all(|(block, run)| {
                let side = block.elements.len();
                match run.len() == side {
                    true => is_symmetric(
                        &Vec::from_iter(run.iter().map(word).flat_map(str::chars)),
                        side,
                    ),
                    false => is_symmetric(&Vec::from_iter(run.iter().map(word)), side),
                }
            }),
            Self::SameLength(field, depth) => in_runs(field, depth, &|run| {
                run.windows(2)
                    .all(|it| word(&it[0]).chars().count() == word(&it[1]).chars().count())
            }),
            Self::Once(field, letter, unit) => {
                in_units(field, unit, &|it| it.matches(letter).count() == 1)
            }
            Self::StartsWith(field, letter, unit) => {
                in_units(field, unit, &|it| it.starts_with(letter))
            }
            Self::EndsWith(field, letter, unit) => {
                in_units(field, unit, &|it| it.ends_with(letter))
            }
            Self::NoLeadingZero(field) => {
                sheet.words(field).all(|it| it == "0" || !it.starts_with('0'))
            }
            Self::DistinctLetters(field) => sheet.words(field).all(|it| are_distinct(it.chars())),
            Self::Balanced(field) => sheet.words(field).all(is_balanced),
            Self::Palindrome(field) => sheet.words(field).all(|it| it.chars().eq(it.chars().rev())),
            Self::Simple(web) => web.graphs(sheet).all(|graph| {
                are_distinct(graph.edges.iter().map(|it| (it.from.min(it.to), it.from.max(it.to))))
            }),
            Self::Connected(web) => web.graphs(sheet).all(|it| it.is_connected()),
            Self::Acyclic(web) => web.graphs(sheet).all(|it| it.is_acyclic()),
            Self::Backward(web) => {
                web.graphs(sheet).all(|graph| graph.edges.iter().all(|it| it.to < it.from))
            }
        }
    }
}

fn are_distinct<T: std::hash::Hash + Eq>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|it| seen.insert(it))
}

fn is_symmetric<T: PartialEq>(cells: &[T], side: usize) -> bool {
    let mirrors = |(at, cell): (usize, &T)| *cell == cells[at % side * side + at / side];
    cells.len() == side * side && cells.iter().enumerate().all(mirrors)
}

fn is_balanced(word: &str) -> bool {
    let mut open = Vec::new();
    let fits = |letter| match ("([{".find(letter), ")]}".find(letter)) {
        (Some(kind), _) => {
            open.push(kind);
            true
        }
        (_, closed) => closed.is_none() || open.pop() == closed,
    };
    word.chars().all(fits) && open.is_empty()
}
