//! Finds the form that some lines have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::layout::{Count, Field, Line};
use super::reader::Reader;

/// Up to this many tokens on a line may each have a meaning of its own.
const MOST_SINGLES: usize = 16;
const MOST_BEFORE_LIST: usize = 3;
const MOST_TAGS: usize = 8;

/// The tokens of a line, and the reader that stands before it or its block.
#[derive(Clone)]
pub struct Seen<'a> {
    pub reader: &'a Reader<'a>,
    pub tokens: Range<usize>,
}

pub struct Guess {
    pub line: Line,
    /// The first field that it does not use.
    pub next: Field,
    /// Whether it has a list of any length, which explains nothing.
    pub is_loose: bool,
    /// Whether that length might yet follow from a number.
    pub is_doubtful: bool,
}

/// The ways in which a length may follow from these fields, the likeliest first.
pub fn counts(fields: &[Field]) -> impl Iterator<Item = Count> {
    let with = move |forms: &'static [(i64, i64)]| {
        fields.iter().flat_map(move |&field| {
            forms.iter().map(move |&(factor, offset)| Count { field, factor, offset })
        })
    };
    with(&[(1, 0), (1, -1), (1, 1)]).chain(with(&[(2, 0)]))
}

/// `visible` are the fields that may count its list, and `first` is the first that is free.
pub fn guess(lines: &[Seen], visible: &[Field], first: Field, is_repeated: bool) -> Guess {
    let width = common_width(lines);
    let plain = |singles: usize, list: Option<Option<Count>>| Guess {
        line: Line::Plain {
            head: first..first + singles,
            list: list.map(|count| (first + singles, count)),
        },
        next: first + singles + usize::from(list.is_some()),
        is_loose: list == Some(None),
        is_doubtful: false,
    };
    // A few tokens match some small number too easily.
    let may_be_list = width.is_none_or(|it| it > MOST_BEFORE_LIST);
    if let Some((singles, count)) =
        may_be_list.then(|| counted(lines, visible, first, width)).flatten()
    {
        return plain(singles, Some(Some(count)));
    }
    if let Some(tagged) = is_repeated.then(|| tagged(lines, visible, first, width)).flatten() {
        return tagged;
    }
    if let Some(width) = width.filter(|&it| it <= MOST_SINGLES) {
        return plain(width, None);
    }
    let could_count = |&field: &Field| {
        lines.iter().all(|it| {
            it.reader
                .number(field)
                .is_some_and(|number| (0..=it.tokens.len() as i64).contains(&number))
        })
    };
    Guess { is_doubtful: visible.iter().any(could_count), ..plain(0, Some(None)) }
}

fn common_width(lines: &[Seen]) -> Option<usize> {
    let width = lines.first()?.tokens.len();
    lines.iter().all(|it| it.tokens.len() == width).then_some(width)
}

/// How many single tokens stand before a list, and what counts that.
fn counted(
    lines: &[Seen],
    visible: &[Field],
    first: Field,
    width: Option<usize>,
) -> Option<(usize, Count)> {
    (0..=MOST_BEFORE_LIST).find_map(|singles| {
        let fields = Vec::from_iter((first..first + singles).chain(visible.iter().copied()));
        let fits = |count: Count, line: &Seen| {
            let own = count
                .field
                .checked_sub(first)
                .map(|at| line.reader.text.numbers[line.tokens.start + at]);
            let number = own.unwrap_or_else(|| line.reader.number(count.field));
            number.and_then(|it| count.length(it)) == Some(line.tokens.len() - singles)
        };
        let is_credible = |count: &Count| {
            width.is_none() || (count.factor, count.offset) == (1, 0) || singles == 0
        };
        let has_room = lines.iter().all(|it| it.tokens.len() >= singles);
        let found = counts(&fields)
            .filter(is_credible)
            .find(|&count| has_room && lines.iter().all(|it| fits(count, it)));
        found.map(|count| (singles, count))
    })
}

fn tagged(lines: &[Seen], visible: &[Field], first: Field, width: Option<usize>) -> Option<Guess> {
    let mut by_tag: BTreeMap<&str, Vec<Seen>> = BTreeMap::new();
    for line in lines {
        let mut rest = line.clone();
        by_tag.entry(line.reader.text.tokens[rest.tokens.next()?]).or_default().push(rest);
        if by_tag.len() > MOST_TAGS {
            return None;
        }
    }
    // Among lines of one width, a few values in front may as well be a small graph's vertices.
    let second = |line: &Seen<'_>| {
        line.tokens.clone().nth(1).map(|it| line.reader.text.tokens[it].to_owned())
    };
    let stands_out = || {
        by_tag.len() <= 4
            && BTreeSet::from_iter(lines.iter().take(500).map(second)).len() > by_tag.len() + 2
    };
    if by_tag.len() < 2 || lines.len() < 4 * by_tag.len() || (width.is_some() && !stands_out()) {
        return None;
    }
    let (mut next, mut kinds) = (first + 1, Vec::new());
    for (tag, rests) in by_tag {
        let rest = Some(guess(&rests, visible, next, false)).filter(|it| !it.is_loose)?;
        next = rest.next;
        kinds.push((tag.to_owned(), rest.line));
    }
    Some(Guess { line: Line::Tagged(first, kinds), next, is_loose: false, is_doubtful: false })
}
