//! Fields that are indices, and the graphs that they may describe.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::input::ParsedInput;
use super::layout::Field;
use super::parser::Sequence;

/// The range of a field whose values refer to things that another field counts, such as vertices.
#[derive(Clone, Copy, PartialEq)]
pub struct IndexRange {
    /// The field that counts the things.
    pub bound: Field,
    /// The index of the first thing, 0 or 1. A lower value means "none".
    pub base: i64,
}

/// The fields of a layout that are the two ends of edges.
#[derive(Clone, Copy, PartialEq)]
pub struct EdgeFields {
    /// `None` if the position in the sequence is the vertex, as in a list of parents.
    pub from: Option<Field>,
    pub to: Field,
    pub index: IndexRange,
    pub depth: usize,
}

/// One graph in one input. Its vertices are numbered from 0.
pub struct Graph {
    /// The token that gives the number of vertices.
    pub count_token: usize,
    vertices: i64,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub from: i64,
    pub to: i64,
    /// The token of `to`.
    pub token: usize,
}

impl EdgeFields {
    pub fn graphs(self, input: &ParsedInput) -> impl Iterator<Item = Graph> {
        let groups = input.groups(self.to, self.depth);
        groups.filter_map(move |(sequence, tokens)| self.graph(input, sequence, tokens))
    }

    fn graph(self, input: &ParsedInput, sequence: &Sequence, tokens: &[usize]) -> Option<Graph> {
        let count_token = input.latest(self.index.bound, sequence.span.start)?;
        let vertex = |token| input.value(token) - self.index.base;
        // A list of `n - 1` parents leaves out the root.
        let first = sequence.counter.map_or(0, |(_, count)| -count.offset);
        let edge = |(&token, position): (&usize, i64)| {
            let from = match self.from {
                Some(field) => vertex(input.latest(field, token)?),
                None => position,
            };
            let to = vertex(token);
            (from >= 0 && to >= 0).then_some(Edge { from, to, token })
        };
        let edges = tokens.iter().zip(first..).filter_map(edge).collect();
        Some(Graph { count_token, vertices: input.value(count_token), edges })
    }
}

impl Graph {
    pub fn is_connected(&self) -> bool {
        self.vertices <= self.edges.len() as i64 + 1
            && self.nearest_outside(&(1..self.vertices), true).len() as i64 >= self.vertices - 1
    }

    /// Whether removing vertices without outgoing edges, again and again, removes every edge.
    pub fn is_acyclic(&self) -> bool {
        let predecessors = self.predecessors(false);
        let mut out_degree: HashMap<i64, usize> = HashMap::new();
        for edge in &self.edges {
            *out_degree.entry(edge.from).or_default() += 1;
        }
        let mut sinks = Vec::from_iter(predecessors.keys().copied());
        sinks.retain(|vertex| !out_degree.contains_key(vertex));
        while let Some(sink) = sinks.pop() {
            for &vertex in &predecessors[&sink] {
                let degree = out_degree.entry(vertex).or_default();
                *degree -= 1;
                if *degree == 0 {
                    sinks.push(vertex);
                }
            }
        }
        out_degree.values().all(|&degree| degree == 0)
    }

    /// For each vertex in `range`, the nearest vertex outside the range that it can reach.
    pub fn nearest_outside(&self, range: &Range<i64>, is_undirected: bool) -> HashMap<i64, i64> {
        let predecessors = self.predecessors(is_undirected);
        let mut outside = Vec::from_iter(predecessors.keys().copied());
        outside.retain(|vertex| !range.contains(vertex));
        outside.sort_unstable();
        let mut queue = VecDeque::from_iter(outside.into_iter().map(|vertex| (vertex, vertex)));
        let mut nearest = HashMap::new();
        while let Some((vertex, origin)) = queue.pop_front() {
            for &other in &predecessors[&vertex] {
                if range.contains(&other) && !nearest.contains_key(&other) {
                    nearest.insert(other, origin);
                    queue.push_back((other, origin));
                }
            }
        }
        nearest
    }

    /// For both ends of every edge, the vertices with an edge to it.
    fn predecessors(&self, is_undirected: bool) -> HashMap<i64, Vec<i64>> {
        let mut predecessors: HashMap<i64, Vec<i64>> = HashMap::new();
        for edge in &self.edges {
            predecessors.entry(edge.to).or_default().push(edge.from);
            let reverse = predecessors.entry(edge.from).or_default();
            if is_undirected {
                reverse.push(edge.to);
            }
        }
        predecessors
    }
}
