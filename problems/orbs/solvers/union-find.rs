//! Counts the groups of orbs with a disjoint-set forest over rows and columns.
//!
//! Orbs that are linked through shared rows and columns form a group. Its last
//! orb can never be erased, and all the others can, so the answer is the number
//! of groups. Each orb joins its row to its column. The time is O(NM) up to an
//! inverse Ackermann factor, and the forest has only N + M nodes.

use std::io::{self, BufWriter, Write};

struct DisjointSets {
    parent: Vec<usize>,
    size: Vec<usize>,
}

impl DisjointSets {
    fn new(nodes: usize) -> Self {
        Self { parent: (0..nodes).collect(), size: vec![1; nodes] }
    }

    fn root(&mut self, mut node: usize) -> usize {
        while self.parent[node] != node {
            // Halving the path keeps later searches short without recursion.
            self.parent[node] = self.parent[self.parent[node]];
            node = self.parent[node];
        }
        node
    }

    fn join(&mut self, first: usize, second: usize) {
        let (mut small, mut large) = (self.root(first), self.root(second));
        if small == large {
            return;
        }
        if self.size[small] > self.size[large] {
            (small, large) = (large, small);
        }
        self.parent[small] = large;
        self.size[large] += self.size[small];
    }

    fn set_sizes(&self) -> impl Iterator<Item = usize> + '_ {
        let roots = (0..self.parent.len()).filter(|&node| self.parent[node] == node);
        roots.map(|root| self.size[root])
    }
}

fn count_groups(rows: &[&[u8]], width: usize) -> usize {
    let mut lines = DisjointSets::new(rows.len() + width);
    for (row, cells) in rows.iter().enumerate() {
        for column in (0..width).filter(|&column| cells[column] == b'O') {
            lines.join(row, rows.len() + column);
        }
    }
    // A row or column that is still alone holds no orb.
    lines.set_sizes().filter(|&size| size > 1).count()
}

fn next_number<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> usize {
    let number = tokens.next().and_then(|token| token.parse().ok());
    number.expect("the input has a number here")
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());
    for _ in 0..next_number(&mut tokens) {
        let height = next_number(&mut tokens);
        let width = next_number(&mut tokens);
        let rows: Vec<&[u8]> = tokens.by_ref().take(height).map(str::as_bytes).collect();
        writeln!(out, "{}", count_groups(&rows, width))?;
    }
    out.flush()
}
