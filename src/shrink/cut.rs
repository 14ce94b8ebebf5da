//! Candidates with less in them: fewer instances, rows, columns, vertices, tokens or letters.

use std::collections::HashMap;
use std::ops::Range;

use super::facts::Fact;
use super::kinds::{Kind, Word};
use super::layout::Field;
use super::reader::Sequence;
use super::shape::Shape;
use super::sheet::{Draft, Sheet};

/// Finer cuts wait until the input is smaller.
const MOST_PARTS: usize = 256;

#[derive(Clone)]
pub struct Cut {
    subject: Subject,
    range: Range<usize>,
}

#[derive(Clone, Copy)]
enum Subject {
    /// All that this token of this field counts or bounds.
    Dimension(Field, usize, Style),
    /// A sequence without a count, and a token that may be one all the same.
    Sequence(usize, Option<usize>),
    Letters(usize),
    /// The same letters of each word of a field.
    Column(Field),
}

/// What becomes of the rest when some of the things that a number counts are gone.
#[derive(Clone, Copy, PartialEq)]
enum Style {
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

/// Halves, then quarters, and so on, each with how many halvings it took. Later parts come first.
pub fn parts(length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let sizes = std::iter::successors((length > 0).then(|| length.div_ceil(2)), |&it| {
        (it > 1).then(|| it.div_ceil(2))
    });
    sizes.take_while(move |size| length / size <= MOST_PARTS).enumerate().flat_map(
        move |(level, size)| {
            // In something short, a pair that must go together may lie anywhere.
            let step = if length <= 24 { 1 } else { size };
            (1..=length).rev().step_by(step).map(move |end| (level, end.saturating_sub(size)..end))
        },
    )
}

/// The coarsest come first.
pub fn cuts(shape: &Shape, sheet: &Sheet) -> Vec<Cut> {
    let mut subjects: Vec<(Subject, usize)> = Vec::new();
    for (field, token) in dimensions(shape, sheet) {
        let has_indices = shape.indices.iter().flatten().any(|it| it.bound == field);
        let styles = [Style::Keep, Style::Delete, Style::Contract, Style::Clamp];
        let styles = styles.into_iter().take(if has_indices { styles.len() } else { 1 });
        subjects.extend(
            styles.map(|style| {
                (Subject::Dimension(field, token, style), sheet.value(token) as usize)
            }),
        );
    }
    for (index, sequence) in
        sheet.sequences.iter().enumerate().rev().filter(|it| it.1.counter.is_none())
    {
        let suspects =
            if shape.layout.is_doubtful { suspects(sheet, sequence) } else { Vec::new() };
        let counters = [None].into_iter().chain(suspects.into_iter().map(Some));
        subjects.extend(counters.map(|it| (Subject::Sequence(index, it), sequence.elements.len())));
    }
    for field in
        shape.fields().filter(|&it| matches!(shape.kinds[it], Kind::Word(Word { width: None, .. })))
    {
        let (tokens, length) =
            (&sheet.by_field[field], |token: usize| sheet.text.tokens[token].chars().count());
        subjects
            .push((Subject::Column(field), tokens.iter().map(|&it| length(it)).max().unwrap_or(0)));
        subjects
            .extend(tokens.iter().take(MOST_PARTS).map(|&it| (Subject::Letters(it), length(it))));
    }
    let mut cuts = Vec::from_iter(subjects.into_iter().flat_map(|(subject, length)| {
        parts(length).map(move |(level, range)| (level, Cut { subject, range }))
    }));
    cuts.sort_by_key(|it| it.0);
    cuts.into_iter().map(|it| it.1).collect()
}

/// Cuts that make up for what they take.
pub fn trades(shape: &Shape, sheet: &Sheet) -> Vec<Cut> {
    let trade = |(field, token)| {
        let length = sheet.value(token) as usize;
        let tails = parts(length).filter(move |it| it.1.end == length);
        tails.flat_map(move |(_, range)| {
            [Style::Raise, Style::Sink].map(|style| Cut {
                subject: Subject::Dimension(field, token, style),
                range: range.clone(),
            })
        })
    };
    dimensions(shape, sheet).flat_map(trade).collect()
}

fn dimensions(shape: &Shape, sheet: &Sheet) -> impl Iterator<Item = (Field, usize)> {
    let is_one = |&field: &Field| shape.leaders[field].is_none() && shape.is_size(field);
    let tokens = shape.fields().filter(is_one).flat_map(|field| {
        sheet.by_field[field].iter().take(MOST_PARTS).map(move |&it| (field, it))
    });
    tokens.filter(|it| sheet.value(it.1) > 0)
}

/// The numbers at the start of the input, and those just before the sequence.
fn suspects(sheet: &Sheet, sequence: &Sequence) -> Vec<usize> {
    let near = sequence.span.start.saturating_sub(4)..sequence.span.start;
    (0..near.start.min(4))
        .chain(near)
        .filter(|&it| it < sheet.text.tokens.len() && sheet.value(it) > 0)
        .collect()
}

impl Cut {
    pub fn apply(&self, shape: &Shape, sheet: &Sheet) -> Option<String> {
        let (mut draft, range) = (Draft::new(sheet), &self.range);
        match self.subject {
            Subject::Dimension(field, token, style) => Surgery {
                shape,
                sheet,
                draft: &mut draft,
                field,
                token,
                style,
                range: range.clone(),
            }
            .perform()?,
            Subject::Sequence(index, counter) => {
                remove_elements(&mut draft, &sheet.sequences[index], range.clone())?;
                counter.inspect(|&it| draft.lower(it, range.len()));
                // The samples may not have shown an empty one.
                (range.len() < sheet.sequences[index].elements.len()).then_some(())?;
            }
            Subject::Letters(token) => draft.remove_letters(token, range),
            Subject::Column(field) => {
                sheet.by_field[field].iter().for_each(|&it| draft.remove_letters(it, range))
            }
        }
        Some(draft.finish())
    }
}

fn remove_elements(draft: &mut Draft, sequence: &Sequence, range: Range<usize>) -> Option<()> {
    sequence
        .elements
        .get(range)
        .map(|it| it.iter().for_each(|element| draft.remove(element.clone())))
}

/// Takes `range` out of the things that `token` counts.
struct Surgery<'a, 'b> {
    shape: &'a Shape,
    sheet: &'a Sheet<'a>,
    draft: &'a mut Draft<'b>,
    field: Field,
    token: usize,
    style: Style,
    range: Range<usize>,
}

impl<'a> Surgery<'a, '_> {
    fn perform(mut self) -> Option<()> {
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
        remove_elements(
            self.draft,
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
