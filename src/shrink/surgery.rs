//! Takes some of the things that a number counts out of an input, and mends what refers to them.

use std::collections::HashMap;
use std::ops::Range;

use super::facts::Fact;
use super::kinds::{Kind, Word};
use super::layout::Field;
use super::reader::Sequence;
use super::shape::Shape;
use super::sheet::{Draft, Sheet};

/// What becomes of the rest when some of the things that a number counts are gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// What refers to them goes too.
    Delete,
    /// Vertices merge with their neighbours.
    Contract,
    /// What refers to them refers to the thing before.
    Clamp,
    /// What looks like an index is left as it is.
    Keep,
    /// The values that stay become the greatest or the least, so that fewer make as large a sum.
    Raise,
    Sink,
}

/// Takes `range` out of the things that `token` counts.
pub struct Surgery<'a, 'b> {
    pub shape: &'a Shape,
    pub sheet: &'a Sheet<'a>,
    pub draft: &'a mut Draft<'b>,
    pub field: Field,
    pub token: usize,
    pub style: Style,
    pub range: Range<usize>,
}

impl<'a> Surgery<'a, '_> {
    pub fn perform(mut self) -> Option<()> {
        let (shape, sheet) = (self.shape, self.sheet);
        self.draft.lower(self.token, self.range.len());
        for field in shape.fields() {
            if shape.leaders[field].is_some_and(|it| it.0 == self.field) {
                self.governed(field).iter().for_each(|&it| self.draft.lower(it, self.range.len()));
            } else if matches!(shape.kinds[field], Kind::Word(Word { width, .. }) if width == Some(self.field))
            {
                self.governed(field)
                    .iter()
                    .for_each(|&it| self.draft.remove_letters(it, &self.range));
            }
        }
        let counted =
            sheet.sequences.iter().filter(|it| it.counter.is_some_and(|it| it.0 == self.token));
        for sequence in Vec::from_iter(counted) {
            self.shorten(sequence)?;
        }
        if matches!(self.style, Style::Delete | Style::Contract | Style::Clamp) {
            self.renumber();
        }
        Some(())
    }

    fn governed(&self, field: Field) -> &'a [usize] {
        self.sheet.governed(field, self.field, self.token)
    }

    fn shorten(&mut self, sequence: &Sequence) -> Option<()> {
        let (shape, count) = (self.shape, sequence.counter?.1);
        let has_edges = shape.webs.iter().any(|it| {
            it.from.is_some() && it.index.bound == self.field && sequence.fields.contains(&it.to)
        });
        if has_edges && count.offset < 0 && matches!(self.style, Style::Delete | Style::Contract) {
            // A tree's edges go with their vertices, wherever they stand.
            return Some(());
        }
        let (factor, shift) =
            (count.factor as usize, usize::from(count.offset < 0 && self.range.start > 0));
        self.draft.remove_elements(
            sequence,
            self.range.start * factor - shift..self.range.end * factor - shift,
        )?;
        for field in sequence.fields.clone().filter(|&it| !shape.is_structural(it)) {
            let mut left = self.sheet.within(field, &sequence.span).to_vec();
            left.retain(|&it| self.draft.has(it));
            let is_distinct =
                shape.facts.contains(&Fact::Distinct(field, shape.places[field].depth));
            match (shape.indices[field], &shape.kinds[field], self.style) {
                // A permutation stays one, in the same order.
                (Some(index), _, Style::Clamp)
                    if is_distinct && index.bound == self.field && count.offset == 0 =>
                {
                    left.sort_by_key(|&it| self.sheet.value(it));
                    left.iter()
                        .zip(index.base..)
                        .for_each(|(&it, value)| self.draft.set(it, value));
                }
                (None, &Kind::Integer { least, most }, Style::Raise | Style::Sink) => {
                    let step = |at: usize| i64::from(is_distinct) * at as i64;
                    for (at, &token) in left.iter().enumerate() {
                        let value = if self.style == Style::Raise {
                            most.saturating_sub(step(left.len() - 1 - at))
                        } else {
                            least.saturating_add(step(at))
                        };
                        self.draft.set(token, value);
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    fn renumber(&mut self) {
        let (shape, sheet) = (self.shape, self.sheet);
        let dropped = self.range.start as i64..self.range.end as i64;
        let web = shape
            .webs
            .iter()
            .find(|it| it.index.bound == self.field && self.style == Style::Contract);
        let graph = web.and_then(|web| web.graphs(sheet).find(|it| it.bound == self.token));
        let is_pairs = web.is_some_and(|it| it.from.is_some());
        let heirs: HashMap<i64, i64> =
            graph.as_ref().map(|it| it.heirs(&dropped, is_pairs)).unwrap_or_default();
        let moved = |vertex: i64| match heirs.get(&vertex).copied().unwrap_or(vertex) {
            kept if kept >= dropped.end => kept - (dropped.end - dropped.start),
            gone if gone >= dropped.start => (dropped.start - 1).max(0),
            kept => kept,
        };
        for field in shape.fields() {
            let Some(index) = shape.indices[field].filter(|it| it.bound == self.field) else {
                continue;
            };
            for &token in self.governed(field) {
                let vertex = sheet.value(token) - index.base;
                if self.draft.is_untouched(token) {
                    self.draft.set(token, moved(vertex) + index.base);
                    if self.style == Style::Delete && dropped.contains(&vertex) {
                        self.remove_holder(token);
                    }
                }
            }
        }
        let edges = graph
            .iter()
            .filter(|it| is_pairs && !it.sequence.elements.is_empty())
            .flat_map(|it| &it.edges);
        edges
            .filter(|it| it.from != it.to && moved(it.from) == moved(it.to))
            .for_each(|it| self.remove_holder(it.token));
    }

    /// Removes the row or the list element that a token is in, unless there must be one for each thing.
    fn remove_holder(&mut self, token: usize) {
        let Some((index, at)) = self.sheet.homes[token].filter(|_| self.draft.has(token)) else {
            return;
        };
        let sequence = &self.sheet.sequences[index];
        match sequence.counter {
            _ if sequence.span.contains(&self.token) => return,
            Some((counter, count)) if counter == self.token && count.offset >= 0 => return,
            Some((counter, _)) if counter != self.token => self.draft.lower(counter, 1),
            _ => {}
        }
        self.draft.remove(sequence.elements[at].clone());
    }
}
