//! Grows a spanning tree over each group of orbs and erases it leaves first.
//!
//! A search finds every orb from an earlier one in the same row or column, its
//! parent. Erasing in the reverse order of discovery removes each orb while its
//! parent still stands, and leaves only the root of each group. Each row and
//! column is scanned once, so the time is O(NM).

use std::io::{self, BufWriter, Write};

/// A row and a column.
type Orb = (usize, usize);

struct Search<'a> {
    rows: &'a [&'a [u8]],
    row_scanned: Vec<bool>,
    column_scanned: Vec<bool>,
}

impl Search<'_> {
    /// The orbs in the group of `root`, each after its parent, without `root`.
    fn descendants(&mut self, root: Orb) -> Vec<Orb> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            self.scan_row(parent, &mut found);
            self.scan_column(parent, &mut found);
            next += 1;
        }
        found.remove(0);
        found
    }

    fn scan_row(&mut self, parent: Orb, found: &mut Vec<Orb>) {
        let (row, _) = parent;
        if !self.row_scanned[row] {
            let cells = (0..self.column_scanned.len()).map(|column| (row, column));
            found.extend(cells.filter(|&cell| cell != parent && self.is_new_orb(cell)));
            self.row_scanned[row] = true;
        }
    }

    fn scan_column(&mut self, parent: Orb, found: &mut Vec<Orb>) {
        let (_, column) = parent;
        if !self.column_scanned[column] {
            let cells = (0..self.row_scanned.len()).map(|row| (row, column));
            found.extend(cells.filter(|&cell| cell != parent && self.is_new_orb(cell)));
            self.column_scanned[column] = true;
        }
    }

    /// Whether the cell holds an orb that no scan has passed over.
    fn is_new_orb(&self, (row, column): Orb) -> bool {
        self.rows[row][column] == b'O' && !self.row_scanned[row] && !self.column_scanned[column]
    }
}

fn plan(rows: &[&[u8]], width: usize) -> Vec<Orb> {
    let mut search =
        Search { rows, row_scanned: vec![false; rows.len()], column_scanned: vec![false; width] };
    let mut moves = Vec::new();
    for row in 0..rows.len() {
        if let Some(column) = (0..width).find(|&column| search.is_new_orb((row, column))) {
            moves.extend(search.descendants((row, column)).into_iter().rev());
        }
    }
    moves
}

fn write_plan(out: &mut impl Write, moves: &[Orb]) -> io::Result<()> {
    writeln!(out, "{}", moves.len())?;
    for (row, column) in moves {
        writeln!(out, "{row} {column}")?;
    }
    Ok(())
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
        write_plan(&mut out, &plan(&rows, width))?;
    }
    out.flush()
}
