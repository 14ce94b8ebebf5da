//! Indices that may be the edges of a graph.

use std::collections::HashMap;
use std::ops::Range;

use super::kinds::Index;
use super::layout::Field;
use super::reader::Sequence;
use super::sheet::Sheet;

/// Where a layout has edges.
#[derive(Clone, Copy, PartialEq)]
pub struct Web {
    /// `None` where the place in the sequence is the vertex, as in a list of parents.
    pub from: Option<Field>,
    pub to: Field,
    pub index: Index,
    pub depth: usize,
}

/// Vertices count from 0.
pub struct Graph<'a> {
    pub sequence: &'a Sequence,
    /// The token that says how many vertices there are, and that number.
    pub bound: usize,
    vertices: i64,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub from: i64,
    pub to: i64,
    pub token: usize,
}

impl Web {
    pub fn graphs<'a>(self, sheet: &'a Sheet) -> impl Iterator<Item = Graph<'a>> {
        sheet.runs(self.to, self.depth).filter_map(move |(sequence, tokens)| {
            let bound = sheet.latest(self.index.bound, sequence.span.start)?;
            let vertex = |token| sheet.value(token) - self.index.base;
            // A list that is one short leaves out the root.
            let first = sequence.counter.map_or(0, |it| -it.1.offset);
            let edge = |(&token, place): (&usize, i64)| {
                let from = self
                    .from
                    .map_or(Some(place), |field| sheet.latest(field, token).map(vertex))?;
                Some(Edge { from, to: vertex(token), token })
                    .filter(|it| it.from >= 0 && it.to >= 0)
            };
            Some(Graph {
                sequence,
                bound,
                vertices: sheet.value(bound),
                edges: tokens.iter().zip(first..).filter_map(edge).collect(),
            })
        })
    }
}

impl Graph<'_> {
    pub fn is_connected(&self) -> bool {
        self.vertices <= self.edges.len() as i64 + 1
            && self.heirs(&(1..self.vertices), true).len() as i64 >= self.vertices - 1
    }

    pub fn is_acyclic(&self) -> bool {
        let (sources, mut leaving) = (self.neighbours(false), HashMap::<i64, usize>::new());
        self.edges.iter().for_each(|edge| *leaving.entry(edge.from).or_default() += 1);
        let mut ends =
            Vec::from_iter(sources.keys().copied().filter(|it| !leaving.contains_key(it)));
        while let Some(end) = ends.pop() {
            for source in sources.get(&end).into_iter().flatten() {
                let left = leaving.entry(*source).or_default();
                *left -= 1;
                ends.extend((*left == 0).then_some(source));
            }
        }
        leaving.values().all(|&it| it == 0)
    }

    /// For each vertex in `dropped`, the nearest one outside it, if there is a way to one.
    pub fn heirs(&self, dropped: &Range<i64>, goes_both_ways: bool) -> HashMap<i64, i64> {
        let (neighbours, mut heirs) = (self.neighbours(goes_both_ways), HashMap::new());
        let mut queue = Vec::from_iter(
            neighbours.keys().filter(|it| !dropped.contains(it)).map(|&it| (it, it)),
        );
        queue.sort_unstable();
        let mut next = 0;
        while let Some(&(vertex, heir)) = queue.get(next) {
            for &other in
                neighbours.get(&vertex).into_iter().flatten().filter(|it| dropped.contains(it))
            {
                heirs.entry(other).or_insert_with(|| {
                    queue.push((other, heir));
                    heir
                });
            }
            next += 1;
        }
        heirs
    }

    /// For each vertex, those with an edge to it.
    fn neighbours(&self, goes_both_ways: bool) -> HashMap<i64, Vec<i64>> {
        let mut neighbours: HashMap<i64, Vec<i64>> = HashMap::new();
        for edge in &self.edges {
            neighbours.entry(edge.to).or_default().push(edge.from);
            neighbours.entry(edge.from).or_default().extend(goes_both_ways.then_some(edge.to));
        }
        neighbours
    }
}
