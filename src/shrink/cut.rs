//! Candidates with less in them: fewer instances, rows, columns, vertices, tokens or letters.

use std::ops::Range;

use super::kinds::{Kind, Word};
use super::layout::Field;
use super::reader::Sequence;
use super::shape::Shape;
use super::sheet::{Draft, Sheet};
use super::surgery::{Style, Surgery};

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
                draft.remove_elements(&sheet.sequences[index], range.clone())?;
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
