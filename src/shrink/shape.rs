//! All that is learned from a generator's outputs, and whether another input agrees with it.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::facts::Fact;
use super::graph::Web;
use super::infer::infer;
use super::kinds::{Index, Kind, Word, comes_near, floor, nearness};
use super::layout::{Field, Layout, Place};
use super::sheet::Sheet;

/// Each field is held against this many before it.
const MOST_RELATED: usize = 8;

pub struct Shape {
    pub layout: Layout,
    /// These four have an entry for each field.
    pub places: Vec<Place>,
    pub kinds: Vec<Kind>,
    pub indices: Vec<Option<Index>>,
    /// The count on its line that it is always next to, as a tree's edges are to its vertices.
    pub leaders: Vec<Option<(Field, i64)>>,
    pub webs: Vec<Web>,
    pub facts: Vec<Fact>,
    /// A validator has the last word, so only counts and indices are kept in order here.
    pub is_validated: bool,
}

impl Shape {
    pub fn learn(samples: &[&str], is_validated: bool) -> Self {
        let layout = infer(samples);
        let sheets: Vec<Sheet> = samples.iter().filter_map(|it| Sheet::read(&layout, it)).collect();
        let (places, mut kinds) = (layout.places(), Vec::new());
        for (field, place) in places.iter().enumerate() {
            kinds.push(Kind::of(field, place, &kinds, &sheets));
        }
        let (indices, leaders, webs, facts) = Default::default();
        let mut shape = Self { layout, places, kinds, indices, leaders, webs, facts, is_validated };
        shape.learn_counts(&sheets);
        for field in shape.fields() {
            shape.indices.push(shape.index(field, &sheets));
        }
        shape.webs = shape.fields().filter_map(|it| shape.web(it, &sheets)).collect();
        let guesses = shape
            .fields()
            .flat_map(|it| shape.guesses(it, &sheets))
            .chain(shape.guesses_about_webs());
        shape.facts = guesses.filter(|fact| sheets.iter().all(|it| fact.holds(it))).collect();
        shape
    }

    pub fn fields(&self) -> std::ops::Range<Field> {
        0..self.layout.fields
    }

    /// Whether it changes only along with what it counts.
    pub fn is_structural(&self, field: Field) -> bool {
        self.places[field].is_count || self.leaders[field].is_some()
    }

    /// Whether it says how many there are of something.
    pub fn is_size(&self, field: Field) -> bool {
        self.places[field].is_count || self.indices.iter().flatten().any(|it| it.bound == field)
    }

    pub fn allows(&self, input: &str) -> bool {
        Sheet::read(&self.layout, input).is_some_and(|sheet| {
            self.fields().all(|it| self.fits(it, &sheet))
                && self
                    .facts
                    .iter()
                    .filter(|it| !self.is_validated || matches!(it, Fact::Inside { .. }))
                    .all(|it| it.holds(&sheet))
        })
    }

    fn fits(&self, field: Field, sheet: &Sheet) -> bool {
        let values = |other| {
            sheet.pairs(field, other).map(|(own, theirs)| (sheet.value(own), sheet.value(theirs)))
        };
        let is_in_range = self.indices[field]
            .is_none_or(|it| values(it.bound).all(|(own, bound)| own - it.base < bound));
        let is_in_step = self.leaders[field]
            .is_none_or(|(leader, gap)| values(leader).all(|(own, theirs)| own - theirs == gap));
        let length = |token: usize| sheet.text.tokens[token].chars().count();
        let is_of_kind = match self.kinds[field] {
            Kind::Integer { least, .. } => {
                let lowest =
                    least.min(floor(least)).min(if self.is_validated { 1 } else { i64::MAX });
                sheet.by_field[field]
                    .iter()
                    .all(|&it| sheet.text.numbers[it].is_some_and(|it| it >= lowest))
            }
            Kind::Real { least, most } => {
                sheet.words(field).all(|it| it.parse().is_ok_and(|it| (least..=most).contains(&it)))
            }
            Kind::Word(Word { width: Some(width), .. }) => sheet
                .pairs(field, width)
                .all(|(word, number)| length(word) as i64 == sheet.value(number)),
            Kind::Word(Word { shortest, .. }) => {
                self.is_validated || sheet.by_field[field].iter().all(|&it| length(it) >= shortest)
            }
            Kind::Keyword => true,
        };
        is_in_range && is_in_step && is_of_kind
    }

    /// Finds the numbers that move together. The first of them then counts what any of them did.
    fn learn_counts(&mut self, sheets: &[Sheet]) {
        let widths = |kind: &Kind| if let Kind::Word(word) = kind { word.width } else { None };
        for width in Vec::from_iter(self.kinds.iter().filter_map(widths)) {
            self.places[width].is_count = true;
        }
        for field in self.fields() {
            let leader = |other: Field| {
                let mut gaps = sheets.iter().flat_map(|it| {
                    it.pairs(field, other).map(|(a, b)| it.value(a).saturating_sub(it.value(b)))
                });
                let gap = gaps.next().filter(|it| (-1..=1).contains(it))?;
                (self.places[other].is_count && gaps.all(|it| it == gap)).then_some((other, gap))
            };
            let found = self.places[field]
                .beside
                .clone()
                .filter(|_| self.kinds[field].is_integer())
                .find_map(leader);
            self.leaders.push(found);
        }
        for kind in &mut self.kinds {
            if let Kind::Word(Word { width: Some(width), .. }) = kind
                && let Some((leader, 0)) = self.leaders[*width]
            {
                *width = leader;
            }
        }
    }

    fn related(&self, field: Field) -> impl Iterator<Item = Field> {
        let earlier =
            self.places[field].earlier.iter().copied().filter(|&it| self.kinds[it].is_integer());
        earlier.rev().take(MOST_RELATED)
    }

    /// The bound that it comes nearest to, over all samples.
    fn index(&self, field: Field, sheets: &[Sheet]) -> Option<Index> {
        let Kind::Integer { least: least @ -1.., .. } = self.kinds[field] else { return None };
        let is_never =
            |order, other| sheets.iter().all(|it| Fact::Never(field, order, other).holds(it));
        let may_bound = |&other: &Field| {
            let is_outside =
                self.places[other].depth < self.places[field].depth || self.is_size(other);
            is_outside
                && self.leaders[other].is_none()
                && (self.indices[other].is_none() || self.places[other].depth == 0)
                && is_never(Greater, other)
                && comes_near(field, other, sheets)
        };
        let rank = |&other: &Field| {
            (
                sheets.iter().map(|it| nearness(field, other, it)).sum::<f64>(),
                self.indices[other].is_none(),
            )
        };
        let candidates =
            self.related(field).filter(|_| !self.is_structural(field)).filter(may_bound);
        let bound =
            candidates.reduce(|best, it| if rank(&it) > rank(&best) { it } else { best })?;
        // The two ends of an edge count alike, though only one of them may ever be the first vertex.
        let beside = self.places[field]
            .beside
            .clone()
            .filter_map(|it| self.indices[it])
            .find(|it| it.bound == bound);
        let starts_at_zero = least <= 0 || beside.is_some_and(|it| it.base == 0);
        Some(Index { bound, base: i64::from(!(starts_at_zero && is_never(Equal, bound))) })
    }

    fn web(&self, to: Field, sheets: &[Sheet]) -> Option<Web> {
        let (index, Place { depth, beside, .. }) = (self.indices[to]?, &self.places[to]);
        let from =
            beside.clone().rfind(|&it| self.indices[it].is_some_and(|it| it.bound == index.bound));
        let has_one_for_each =
            sheets.iter().flat_map(|it| it.runs(to, *depth)).all(|(sequence, _)| {
                sequence
                    .counter
                    .is_some_and(|(_, count)| count.field == index.bound && count.factor == 1)
            });
        let is_alone = !self
            .places
            .iter()
            .zip(&self.indices)
            .any(|(place, other)| place.beside.contains(&to) && other.is_some());
        (*depth > 0 && (from.is_some() || (has_one_for_each && is_alone))).then_some(Web {
            from,
            to,
            index,
            depth: *depth,
        })
    }

    fn guesses(&self, field: Field, sheets: &[Sheet]) -> Vec<Fact> {
        let depth = self.places[field].depth;
        let mut facts =
            vec![Fact::Distinct(field, depth), Fact::Symmetric(field, depth.saturating_sub(1))];
        match &self.kinds[field] {
            Kind::Integer { .. } => {
                facts.extend([Less, Greater].map(|order| Fact::NeverNext(field, order, depth)));
                for other in (0..field)
                    .filter(|&it| self.has_free_length(it) && self.places[it].depth <= depth + 1)
                {
                    let is_list = self.places[other].is_free_list;
                    // Any small number is inside a long word, so one must have come near its end.
                    let is_near = sheets
                        .iter()
                        .any(|it| Fact::room(it, field, other, is_list).any(|room| room <= 1));
                    facts.extend([0, 1].into_iter().filter(|_| is_near).map(|room| Fact::Inside {
                        field,
                        other,
                        is_list,
                        room,
                    }));
                }
                // An index is below other sizes only by way of its own bound.
                let matters = |&other: &Field| {
                    self.indices[field].is_none_or(|it| it.bound == other || !self.is_size(other))
                };
                for other in self.related(field).filter(matters) {
                    let is_parameter = self.places[other].depth == depth && self.is_size(other);
                    let orders = match comes_near(field, other, sheets) {
                        // How many edges a graph needs is said better by its being connected.
                        _ if is_parameter
                            && self.places[field].is_count
                            && self.webs.iter().any(|it| it.from.is_some()) =>
                        {
                            &[Greater][..]
                        }
                        true => &[Greater, Equal, Less],
                        false if is_parameter => &[Greater],
                        false
                            if self.places[field].beside.contains(&other)
                                && !self.is_structural(other) =>
                        {
                            &[Greater, Less]
                        }
                        false => &[],
                    };
                    facts.extend(orders.iter().map(|&order| Fact::Never(field, order, other)));
                }
            }
            Kind::Word(word) => {
                facts.extend([Fact::Symmetric(field, depth), Fact::SameLength(field, depth)]);
                facts.extend(
                    [Fact::NoLeadingZero, Fact::DistinctLetters, Fact::Balanced, Fact::Palindrome]
                        .map(|it| it(field)),
                );
                for (&letter, unit) in
                    word.alphabet.iter().take(128).flat_map(|it| [(it, None), (it, Some(depth))])
                {
                    facts.extend(
                        [Fact::Once, Fact::StartsWith, Fact::EndsWith]
                            .map(|it| it(field, letter, unit)),
                    );
                }
            }
            Kind::Real { .. } | Kind::Keyword => {}
        }
        facts
    }

    /// Whether it is a word or a list whose length no number gives.
    fn has_free_length(&self, field: Field) -> bool {
        matches!(self.kinds[field], Kind::Word(Word { width: None, .. }))
            || self.places[field].is_free_list
    }

    fn guesses_about_webs(&self) -> impl Iterator<Item = Fact> {
        self.webs.iter().flat_map(|&web| {
            [Fact::Simple, Fact::Connected, Fact::Acyclic, Fact::Backward].map(|it| it(web))
        })
    }
}
