//! Counts the groups of orbs by flooding along rows and columns.
//!
//! Orbs that are linked through shared rows and columns form a group, and each
//! group can be erased down to one orb but no further. A flood marks whole rows
//! and columns instead of single orbs, so each is scanned once: O(NM) time.

use std::io::{self, BufWriter, Write};

struct Flood<'a> {
    rows: &'a [&'a [u8]],
    row_reached: Vec<bool>,
    column_reached: Vec<bool>,
}

impl Flood<'_> {
    /// Reaches every row and column in the group that row `start` belongs to.
    fn spread_from(&mut self, start: usize) {
        self.row_reached[start] = true;
        let mut pending_rows = vec![start];
        while let Some(row) = pending_rows.pop() {
            for (column, &cell) in self.rows[row].iter().enumerate() {
                if cell == b'O' && !self.column_reached[column] {
                    self.reach_column(column, &mut pending_rows);
                }
            }
        }
    }

    fn reach_column(&mut self, column: usize, pending_rows: &mut Vec<usize>) {
        self.column_reached[column] = true;
        for (row, cells) in self.rows.iter().enumerate() {
            if cells[column] == b'O' && !self.row_reached[row] {
                self.row_reached[row] = true;
                pending_rows.push(row);
            }
        }
    }
}

fn count_groups(rows: &[&[u8]], width: usize) -> usize {
    let mut flood =
        Flood { rows, row_reached: vec![false; rows.len()], column_reached: vec![false; width] };
    let mut groups = 0;
    for (row, cells) in rows.iter().enumerate() {
        if !flood.row_reached[row] && cells.contains(&b'O') {
            flood.spread_from(row);
            groups += 1;
        }
    }
    groups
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
