//! Wrong on purpose: always erases the orb with the fewest neighbours.
//!
//! Among the orbs that share a row or column with another, it takes the one
//! that shares with the fewest, and the first in reading order on a tie. With K
//! orbs, the time is O(NM + K^2).
//!
//! The mistake: that orb may be the only link between two parts of a group, and
//! then each part keeps an orb. It takes seven orbs to go wrong. Here the top
//! left one is erased first, so two remain where one is possible:
//!
//! ```text
//! OXXO
//! OOOX
//! XXXO
//! XXXO
//! ```

use std::io::{self, BufWriter, Write};

/// The row and column of every orb, in reading order.
fn find_orbs(rows: &[&[u8]]) -> Vec<(usize, usize)> {
    let mut orbs = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let columns = (0..cells.len()).filter(|&column| cells[column] == b'O');
        orbs.extend(columns.map(|column| (row, column)));
    }
    orbs
}

/// The index of the first orb that has the fewest neighbours, but at least one.
fn loneliest(orbs: &[(usize, usize)], in_row: &[usize], in_column: &[usize]) -> Option<usize> {
    orbs.iter()
        .map(|&(row, column)| in_row[row] + in_column[column] - 2)
        .enumerate()
        .filter(|&(_, neighbours)| neighbours > 0)
        .min_by_key(|&(_, neighbours)| neighbours)
        .map(|(index, _)| index)
}

fn orbs_left(rows: &[&[u8]], width: usize) -> usize {
    let mut orbs = find_orbs(rows);
    let mut in_row = vec![0; rows.len()];
    let mut in_column = vec![0; width];
    for &(row, column) in &orbs {
        in_row[row] += 1;
        in_column[column] += 1;
    }
    while let Some(index) = loneliest(&orbs, &in_row, &in_column) {
        let (row, column) = orbs.remove(index);
        in_row[row] -= 1;
        in_column[column] -= 1;
    }
    orbs.len()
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
        writeln!(out, "{}", orbs_left(&rows, width))?;
    }
    out.flush()
}
