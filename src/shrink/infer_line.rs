//! Infers the layout that some lines have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::layout::{Count, Field, Line};
use super::parser::LayoutParser;

/// The most tokens on a line that may each be a field of its own.
const MAX_HEAD: usize = 16;
const MAX_HEAD_BEFORE_LIST: usize = 3;
const MAX_TAGS: usize = 8;

/// A line of a sample, with the parser that has reached it or the start of its block.
#[derive(Clone)]
pub struct SampleLine<'a> {
    pub parser: &'a LayoutParser<'a>,
    pub tokens: Range<usize>,
}

pub struct InferredLine {
    pub line: Line,
    /// The first field that it does not use.
    pub next_field: Field,
    /// Whether it is a list of any length, which matches every line and so explains nothing.
    pub is_uncounted: bool,
    /// Whether that length may still depend on a number.
    pub has_unknown_count: bool,
}

impl InferredLine {
    fn new(line: Line, next_field: Field) -> Self {
        Self { line, next_field, is_uncounted: false, has_unknown_count: false }
    }
}

/// The ways to compute a length from these fields, the likeliest first: `n`, `n ± 1`, then `2n`.
pub fn possible_counts(fields: &[Field]) -> impl Iterator<Item = Count> {
    let with = move |formulas: &'static [(i64, i64)]| {
        fields.iter().flat_map(move |&field| {
            formulas.iter().map(move |&(factor, offset)| Count { field, factor, offset })
        })
    };
    with(&[(1, 0), (1, -1), (1, 1)]).chain(with(&[(2, 0)]))
}

/// The layout of `lines`, with fields numbered from `first`. The `visible` fields may count a list.
pub fn infer_line(
    lines: &[SampleLine],
    visible: &[Field],
    first: Field,
    is_repeated: bool,
) -> InferredLine {
    let width = common_width(lines);
    // The length of a short line equals some small number too easily.
    if width.is_none_or(|width| width > MAX_HEAD_BEFORE_LIST)
        && let Some(line) = counted_list(lines, visible, first)
    {
        return line;
    }
    if is_repeated && let Some(line) = tagged(lines, visible, first) {
        return line;
    }
    if let Some(width @ ..=MAX_HEAD) = width {
        let head = first..first + width;
        return InferredLine::new(Line::Plain { head, list: None }, first + width);
    }
    let could_count = |field, line: &SampleLine| {
        let lengths = 0..=line.tokens.len() as i64;
        line.parser.number(field).is_some_and(|number| lengths.contains(&number))
    };
    let has_unknown_count =
        visible.iter().any(|&field| lines.iter().all(|line| could_count(field, line)));
    let line = Line::Plain { head: first..first, list: Some((first, None)) };
    InferredLine { line, next_field: first + 1, is_uncounted: true, has_unknown_count }
}

/// The number of tokens on each line, if it is the same for all.
fn common_width(lines: &[SampleLine]) -> Option<usize> {
    let width = lines.first()?.tokens.len();
    lines.iter().all(|line| line.tokens.len() == width).then_some(width)
}

/// Tries a few single tokens followed by a list that one of them, or a visible field, counts.
fn counted_list(lines: &[SampleLine], visible: &[Field], first: Field) -> Option<InferredLine> {
    let widths_differ = common_width(lines).is_none();
    for head_length in 0..=MAX_HEAD_BEFORE_LIST {
        if lines.iter().any(|line| line.tokens.len() < head_length) {
            break;
        }
        let fits = |count: Count, line: &SampleLine| {
            let number = match count.field.checked_sub(first) {
                Some(column) => line.parser.tokens.numbers[line.tokens.start + column],
                None => line.parser.number(count.field),
            };
            number.and_then(|number| count.length(number)) == Some(line.tokens.len() - head_length)
        };
        let list = first + head_length;
        let fields = Vec::from_iter((first..list).chain(visible.iter().copied()));
        for count in possible_counts(&fields) {
            let is_credible = widths_differ || count.is_plain() || head_length == 0;
            if is_credible && lines.iter().all(|line| fits(count, line)) {
                let line = Line::Plain { head: first..list, list: Some((list, Some(count))) };
                return Some(InferredLine::new(line, list + 1));
            }
        }
    }
    None
}

/// Tries the first token as a tag, with a layout of its own for each value.
fn tagged(lines: &[SampleLine], visible: &[Field], first: Field) -> Option<InferredLine> {
    let mut by_tag: BTreeMap<&str, Vec<SampleLine>> = BTreeMap::new();
    for line in lines {
        let mut rest = line.clone();
        let tag = line.parser.tokens.texts[rest.tokens.next()?];
        by_tag.entry(tag).or_default().push(rest);
        if by_tag.len() > MAX_TAGS {
            return None;
        }
    }
    if by_tag.len() < 2 || lines.len() < 4 * by_tag.len() {
        return None;
    }
    // Lines of one width may be the edges of a small graph, unless the second token varies more.
    if common_width(lines).is_some() {
        let seconds = lines
            .iter()
            .take(500)
            .map(|line| line.tokens.clone().nth(1).map(|token| line.parser.tokens.texts[token]));
        if by_tag.len() > 4 || BTreeSet::from_iter(seconds).len() <= by_tag.len() + 2 {
            return None;
        }
    }
    let mut next_field = first + 1;
    let mut variants = Vec::new();
    for (tag, rests) in by_tag {
        let rest = infer_line(&rests, visible, next_field, false);
        if rest.is_uncounted {
            return None;
        }
        next_field = rest.next_field;
        variants.push((tag.to_owned(), rest.line));
    }
    Some(InferredLine::new(Line::Tagged { tag: first, variants }, next_field))
}
