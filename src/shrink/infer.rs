//! Finds the simplest layout that all of a generator's outputs have.
//!
//! It is a search for the cheapest way through all samples at once, one item at a time. What a block
//! repeats is searched for the same way in its first element, and then tried on all of them.

use std::collections::HashSet;

use super::layout::{Extent, Field, Item, Layout, Line};
use super::lines::{Seen, counts, guess};
use super::reader::{Reader, Text};

/// What an item costs beyond 1 when nothing gives its length.
const LOOSE: u32 = 8;
/// Most layouts are cheap, and are found before the many dear ones are looked at.
const COST_LIMITS: [u32; 9] = [3, 4, 5, 6, 8, 10, 13, 19, 30];
const MOST_VISIBLE: usize = 8;
const MOST_DEPTH: usize = 2;
const MOST_PATHS: usize = 300;
/// In lines looked at, so that the result does not hang on the clock.
const MOST_WORK: usize = 20_000_000;

/// Items that all the readers have got through.
#[derive(Clone)]
struct Path<'a> {
    items: Vec<Item>,
    readers: Vec<Reader<'a>>,
    /// The numbers that may count something, from the latest line back.
    visible: Vec<Field>,
    next: Field,
    cost: u32,
    is_doubtful: bool,
}

struct Search {
    work: usize,
}

pub fn infer(samples: &[&str]) -> Layout {
    let is_prose = |line: &str| line.starts_with(' ') || line.trim_end().contains("  ");
    let has_letters = |sample: &&str| {
        sample.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace() && c != '-')
    };
    let has_prose = samples.iter().any(|it| has_letters(it) && it.lines().skip(1).any(is_prose));
    let texts: Vec<Text> = samples.iter().map(|it| Text::split(it, has_prose)).collect();
    let readers = texts.iter().map(Reader::new).collect();
    let start = Path {
        items: Vec::new(),
        readers,
        visible: Vec::new(),
        next: 0,
        cost: 0,
        is_doubtful: false,
    };
    let mut search = Search { work: 0 };
    let found = COST_LIMITS
        .iter()
        .find_map(|&most| search.paths(start.clone(), 0, most).into_iter().find(Path::is_complete));
    let any_lines = || {
        let line = Line::Plain { head: 0..0, list: Some((0, None)) };
        (vec![Item::Block(Extent::AllBut(0), vec![Item::Line(line)], 0..1)], 1, true)
    };
    let (items, fields, is_doubtful) =
        found.map_or_else(any_lines, |it| (it.items, it.next, it.is_doubtful));
    Layout { items, fields, has_prose, is_doubtful }
}

impl Path<'_> {
    fn is_complete(&self) -> bool {
        self.readers.iter().all(|it| it.lines_left() == 0)
    }

    /// `item` uses the fields before `next`.
    fn then(&self, item: Item, next: Field, cost: u32, is_doubtful: bool) -> Option<Self> {
        let moved = self
            .readers
            .iter()
            .cloned()
            .map(|mut it| it.read(std::slice::from_ref(&item), &mut None).map(|()| it));
        let readers: Vec<Reader> = moved.collect::<Option<_>>()?;
        let mut visible = self.visible.clone();
        if let Item::Line(Line::Plain { head, .. }) = &item {
            visible.splice(
                ..0,
                head.clone().filter(|&field| readers.iter().all(|it| it.number(field).is_some())),
            );
            visible.truncate(MOST_VISIBLE);
        }
        let items = [&self.items[..], &[item]].concat();
        Some(Self {
            items,
            readers,
            visible,
            next,
            cost: self.cost + cost,
            is_doubtful: self.is_doubtful || is_doubtful,
        })
    }

    /// How many lines each reader has before it in a block of this extent, at one line an element.
    fn lengths(&self, extent: Extent) -> Option<Vec<usize>> {
        let length = |reader: &Reader| match extent {
            Extent::Counted(count) => reader.length(count).filter(|&it| it <= reader.lines_left()),
            Extent::AllBut(spare) => reader.lines_left().checked_sub(spare),
        };
        self.readers.iter().map(length).collect()
    }

    fn lines(&self, lengths: &[usize]) -> Vec<Seen<'_>> {
        let ahead = self.readers.iter().zip(lengths).flat_map(|(reader, &length)| {
            reader.text.lines[reader.line..]
                .iter()
                .take(length)
                .map(move |it| Seen { reader, tokens: it.clone() })
        });
        ahead.collect()
    }

    /// Whether some number is never more than the lines ahead, as if it counted them.
    fn could_count_lines(&self) -> bool {
        let fits = |field, it: &Reader| {
            it.number(field)
                .is_some_and(|number| (0..=it.lines_left() as i64 + 1).contains(&number))
        };
        self.visible.iter().any(|&field| self.readers.iter().all(|it| fits(field, it)))
    }
}

impl Search {
    /// The cheapest path to each place that can be reached, cheapest first, up to one that is complete.
    fn paths<'a>(&mut self, start: Path<'a>, depth: usize, most: u32) -> Vec<Path<'a>> {
        let (mut open, mut found, mut places) = (vec![start], Vec::new(), HashSet::new());
        while let Some(at) = (0..open.len()).min_by_key(|&at| open[at].cost) {
            let path = open.remove(at);
            if !places.insert(Vec::from_iter(path.readers.iter().map(|it| it.line))) {
                continue;
            }
            let is_complete = path.is_complete();
            if !is_complete && path.cost < most && found.len() < MOST_PATHS && self.work < MOST_WORK
            {
                open.extend(
                    self.steps(&path, depth, most - path.cost)
                        .into_iter()
                        .filter(|it| it.cost <= most),
                );
            }
            found.push(path);
            if is_complete && depth == 0 {
                break;
            }
        }
        found
    }

    fn steps<'a>(&mut self, path: &Path<'a>, depth: usize, most: u32) -> Vec<Path<'a>> {
        let mut steps = Vec::new();
        self.work += path.readers.len() * (path.visible.len() + 1) * 4;
        if path.readers.iter().all(|it| it.lines_left() > 0) {
            let line =
                guess(&path.lines(&vec![1; path.readers.len()]), &path.visible, path.next, false);
            steps.extend(path.then(
                Item::Line(line.line),
                line.next,
                1 + LOOSE * u32::from(line.is_loose),
                line.is_doubtful,
            ));
        }
        let to_the_end = [Extent::AllBut(0), Extent::AllBut(1)].into_iter().filter(|_| depth == 0);
        let mut tried = HashSet::new();
        for extent in counts(&path.visible).map(Extent::Counted).chain(to_the_end) {
            let is_counted = matches!(extent, Extent::Counted(_));
            let Some(lengths) = path.lengths(extent).filter(|it| it.iter().any(|&it| it > 0))
            else {
                continue;
            };
            if tried.insert((is_counted, lengths.clone())) {
                steps.extend(self.blocks(path, extent, &lengths, depth, most));
            }
        }
        steps
    }

    fn blocks<'a>(
        &mut self,
        path: &Path<'a>,
        extent: Extent,
        lengths: &[usize],
        depth: usize,
        most: u32,
    ) -> Vec<Path<'a>> {
        let (own_cost, may_nest, is_doubtful) = match extent {
            Extent::Counted(count) => (1, (count.factor, count.offset) == (1, 0), false),
            Extent::AllBut(_) => (1 + LOOSE, true, path.could_count_lines()),
        };
        if own_cost >= most {
            return Vec::new();
        }
        let lines = path.lines(lengths);
        let line = guess(&lines, &path.visible, path.next, true);
        // Any input is lines of anything. Numbers in it may then well be counts.
        let has_numbers =
            lines.iter().any(|it| it.tokens.clone().any(|at| it.reader.text.numbers[at].is_some()));
        let is_blind = line.is_loose && own_cost > 1 && has_numbers;
        let mut bodies = vec![(
            vec![Item::Line(line.line)],
            line.next,
            1 + LOOSE * u32::from(line.is_loose),
            line.is_doubtful || is_blind,
        )];
        if may_nest && depth < MOST_DEPTH && own_cost + 2 <= most {
            let readers = path
                .readers
                .iter()
                .zip(lengths)
                .filter(|it| *it.1 > 0)
                .map(|it| it.0.clone())
                .collect();
            let start = Path {
                items: Vec::new(),
                readers,
                visible: path.visible.clone(),
                next: path.next,
                cost: 0,
                is_doubtful: false,
            };
            let longer = self
                .paths(start, depth + 1, most - own_cost)
                .into_iter()
                .filter(|it| it.items.len() > 1);
            bodies.extend(longer.map(|it| (it.items, it.next, it.cost, it.is_doubtful)));
        }
        self.work += lines.len() * (bodies.len() + 1);
        let step = |(body, next, cost, has_doubt): (Vec<Item>, Field, u32, bool)| {
            path.then(
                Item::Block(extent, body, path.next..next),
                next,
                own_cost + cost,
                is_doubtful || has_doubt,
            )
        };
        bodies.into_iter().filter_map(step).collect()
    }
}
