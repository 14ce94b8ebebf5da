//! Infers the simplest layout that all the samples have.
//!
//! This is a shortest-path search that parses all samples at once, one item at a time. The body of
//! a block is searched for in the same way in its first element, and then tried on all of them.

use std::collections::HashSet;

use super::infer_line::{InferredLine, SampleLine, infer_line, possible_counts};
use super::layout::{Extent, Field, Item, Layout, Line};
use super::parser::{LayoutParser, Tokens};

/// The cost of an item whose length no number gives. Any other item costs 1.
const UNCOUNTED_COST: u32 = 9;
/// The limit of each round of the search. Most layouts are cheap, and are found in an early one.
const COST_LIMITS: [u32; 9] = [3, 4, 5, 6, 8, 10, 13, 19, 30];
const MAX_VISIBLE: usize = 8;
const MAX_DEPTH: usize = 2;
const MAX_PREFIXES: usize = 300;
/// The search's budget, counted in lines so that the result does not depend on the clock.
const MAX_WORK: usize = 20_000_000;

pub fn infer_layout(samples: &[&str]) -> Layout {
    let is_free_text = samples.iter().any(|sample| looks_like_free_text(sample));
    let samples = Vec::from_iter(samples.iter().map(|sample| Tokens::split(sample, is_free_text)));
    let parsers = samples.iter().map(LayoutParser::new).collect();
    let start = Prefix { fragment: Fragment::default(), parsers, visible: Vec::new() };
    let mut search = LayoutSearch { work: 0 };
    for max_cost in COST_LIMITS {
        let prefixes = search.prefixes(start.clone(), 0, max_cost);
        if let Some(complete) = prefixes.into_iter().find(Prefix::is_complete) {
            let Fragment { items, next_field, has_unknown_count, .. } = complete.fragment;
            return Layout { items, field_count: next_field, is_free_text, has_unknown_count };
        }
    }
    let any_line = Item::Line(Line::Plain { head: 0..0, list: Some((0, None)) });
    let items = vec![Item::Block { extent: Extent::AllBut(0), body: vec![any_line], fields: 0..1 }];
    Layout { items, field_count: 1, is_free_text, has_unknown_count: true }
}

/// Whether a sample has more than numbers in it, and spaces that do more than separate tokens.
fn looks_like_free_text(sample: &str) -> bool {
    let is_letter = |c: char| !c.is_ascii_digit() && !c.is_whitespace() && c != '-';
    let has_extra_spaces = |line: &str| line.starts_with(' ') || line.trim_end().contains("  ");
    sample.contains(is_letter) && sample.lines().skip(1).any(has_extra_spaces)
}

/// Some consecutive items of a layout.
#[derive(Clone, Default)]
struct Fragment {
    items: Vec<Item>,
    next_field: Field,
    cost: u32,
    has_unknown_count: bool,
}

impl From<InferredLine> for Fragment {
    fn from(inferred: InferredLine) -> Self {
        let InferredLine { line, next_field, is_uncounted, has_unknown_count } = inferred;
        let cost = if is_uncounted { UNCOUNTED_COST } else { 1 };
        Self { items: vec![Item::Line(line)], next_field, cost, has_unknown_count }
    }
}

/// The first items of a layout or of a block's body, with each sample's parser just after them.
#[derive(Clone)]
struct Prefix<'a> {
    fragment: Fragment,
    parsers: Vec<LayoutParser<'a>>,
    /// The numbers that may count what follows, from the latest line back.
    visible: Vec<Field>,
}

impl Prefix<'_> {
    fn is_complete(&self) -> bool {
        self.parsers.iter().all(|parser| parser.lines_left() == 0)
    }

    /// This prefix with one more item. `None` if some sample does not match it.
    fn followed_by(&self, mut next: Fragment) -> Option<Self> {
        let mut parsers = Vec::new();
        for mut parser in self.parsers.iter().cloned() {
            parser.parse(&next.items)?;
            parsers.push(parser);
        }
        let mut visible = self.visible.clone();
        if let [Item::Line(Line::Plain { head, .. })] = &next.items[..] {
            let is_number =
                |&field: &_| parsers.iter().all(|parser| parser.number(field).is_some());
            visible.splice(..0, head.clone().filter(is_number));
            visible.truncate(MAX_VISIBLE);
        }
        next.items.splice(..0, self.fragment.items.iter().cloned());
        next.cost += self.fragment.cost;
        next.has_unknown_count |= self.fragment.has_unknown_count;
        Some(Self { fragment: next, parsers, visible })
    }

    /// The length that a block of single lines would have in each sample.
    fn block_lengths(&self, extent: Extent) -> Option<Vec<usize>> {
        let length = |parser: &LayoutParser| match extent {
            Extent::Counted(count) => parser.length(count).filter(|&n| n <= parser.lines_left()),
            Extent::AllBut(lines) => parser.lines_left().checked_sub(lines),
        };
        self.parsers.iter().map(length).collect()
    }

    /// The next `counts[i]` lines of each sample `i`.
    fn next_lines(&self, counts: &[usize]) -> Vec<SampleLine<'_>> {
        let mut lines = Vec::new();
        for (parser, &count) in self.parsers.iter().zip(counts) {
            for tokens in parser.tokens.lines[parser.next_line..].iter().take(count) {
                lines.push(SampleLine { parser, tokens: tokens.clone() });
            }
        }
        lines
    }

    /// Whether some number never exceeds the lines that are left, as if it counted them.
    fn could_count_lines(&self) -> bool {
        let fits = |field, parser: &LayoutParser| {
            let lengths = 0..=parser.lines_left() as i64 + 1;
            parser.number(field).is_some_and(|number| lengths.contains(&number))
        };
        self.visible.iter().any(|&field| self.parsers.iter().all(|parser| fits(field, parser)))
    }
}

struct LayoutSearch {
    work: usize,
}

impl LayoutSearch {
    /// The cheapest prefix for each position in the samples that can be reached, cheapest first.
    /// At depth 0 it stops at the first complete one.
    fn prefixes<'a>(&mut self, start: Prefix<'a>, depth: usize, max_cost: u32) -> Vec<Prefix<'a>> {
        let mut open = vec![start];
        let mut found = Vec::new();
        let mut reached = HashSet::new();
        while let Some(cheapest) = (0..open.len()).min_by_key(|&at| open[at].fragment.cost) {
            let prefix = open.remove(cheapest);
            let position = Vec::from_iter(prefix.parsers.iter().map(|parser| parser.next_line));
            if !reached.insert(position) {
                continue;
            }
            let cost = prefix.fragment.cost;
            let is_complete = prefix.is_complete();
            let is_in_budget = found.len() < MAX_PREFIXES && self.work < MAX_WORK;
            if !is_complete && cost < max_cost && is_in_budget {
                let items = self.next_items(&prefix, depth, max_cost - cost);
                let longer = items.into_iter().filter_map(|item| prefix.followed_by(item));
                open.extend(longer.filter(|longer| longer.fragment.cost <= max_cost));
            }
            found.push(prefix);
            if is_complete && depth == 0 {
                break;
            }
        }
        found
    }

    /// The lines and blocks that may come after `prefix`.
    fn next_items(&mut self, prefix: &Prefix, depth: usize, max_cost: u32) -> Vec<Fragment> {
        let Prefix { fragment, parsers, visible } = prefix;
        self.work += parsers.len() * (visible.len() + 1) * 4;
        let mut items = Vec::new();
        if parsers.iter().all(|parser| parser.lines_left() > 0) {
            let lines = prefix.next_lines(&vec![1; parsers.len()]);
            items.push(infer_line(&lines, visible, fragment.next_field, false).into());
        }
        let mut extents = Vec::from_iter(possible_counts(visible).map(Extent::Counted));
        if depth == 0 {
            extents.extend([Extent::AllBut(0), Extent::AllBut(1)]);
        }
        let mut tried = HashSet::new();
        for extent in extents {
            if let Some(lengths) = prefix.block_lengths(extent)
                && lengths.iter().any(|&length| length > 0)
                && tried.insert((matches!(extent, Extent::Counted(_)), lengths.clone()))
            {
                items.extend(self.blocks(prefix, extent, &lengths, depth, max_cost));
            }
        }
        items
    }

    /// The blocks of this extent that may come after `prefix`, one for each possible body.
    fn blocks(
        &mut self,
        prefix: &Prefix,
        extent: Extent,
        lengths: &[usize],
        depth: usize,
        max_cost: u32,
    ) -> Vec<Fragment> {
        let (own_cost, may_nest, has_unknown_count) = match extent {
            Extent::Counted(count) => (1, count.is_plain(), false),
            Extent::AllBut(_) => (UNCOUNTED_COST, true, prefix.could_count_lines()),
        };
        if own_cost >= max_cost {
            return Vec::new();
        }
        let first_field = prefix.fragment.next_field;
        let lines = prefix.next_lines(lengths);
        let mut line = infer_line(&lines, &prefix.visible, first_field, true);
        // Any number of lines of any length matches every input, whose numbers may well be counts.
        if line.is_uncounted && own_cost == UNCOUNTED_COST {
            line.has_unknown_count |= lines.iter().any(|line| {
                line.parser.tokens.numbers[line.tokens.clone()].iter().any(Option::is_some)
            });
        }
        let mut bodies = vec![Fragment::from(line)];
        if may_nest && depth < MAX_DEPTH && own_cost + 2 <= max_cost {
            let nonempty = prefix.parsers.iter().zip(lengths).filter(|&(_, &length)| length > 0);
            let start = Prefix {
                fragment: Fragment { next_field: first_field, ..Fragment::default() },
                parsers: nonempty.map(|(parser, _)| parser.clone()).collect(),
                visible: prefix.visible.clone(),
            };
            let nested = self.prefixes(start, depth + 1, max_cost - own_cost).into_iter();
            bodies.extend(nested.map(|body| body.fragment).filter(|body| body.items.len() > 1));
        }
        self.work += lines.len() * (bodies.len() + 1);
        let block = |Fragment { items: body, next_field, cost, has_unknown_count: in_body }| {
            let items = vec![Item::Block { extent, body, fields: first_field..next_field }];
            let has_unknown_count = has_unknown_count || in_body;
            Fragment { items, next_field, cost: own_cost + cost, has_unknown_count }
        };
        bodies.into_iter().map(block).collect()
    }
}
