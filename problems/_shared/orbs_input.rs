//! The input format of `orbs` and `orbs-plan`.

use crate::reader::{quoted, Reader, Result};

const MAX_SIDE: usize = 2_000;
const MAX_CELLS: usize = 4_000_000;

/// At least one row, all of one length, made of `O` and `X`.
pub type Board<'a> = Vec<&'a [u8]>;

pub fn read_boards<'a>(input: &mut Reader<'a>) -> Result<Vec<Board<'a>>> {
    let mut boards = Vec::new();
    let mut cells = 0;
    for _ in 0..input.number("T", 1..=MAX_CELLS)? {
        let sides = input.numbers(2, "a side", 1..=MAX_SIDE)?;
        let (height, width) = (sides[0], sides[1]);
        cells += height * width;
        if cells > MAX_CELLS {
            return input.fail(format!("the boards have more than {MAX_CELLS} cells"));
        }
        let rows = (0..height).map(|_| read_row(input, width));
        boards.push(rows.collect::<Result<_>>()?);
    }
    Ok(boards)
}

fn read_row<'a>(input: &mut Reader<'a>, width: usize) -> Result<&'a [u8]> {
    let row = input.line()?;
    if let Some(&cell) = row.iter().find(|cell| !matches!(cell, b'O' | b'X')) {
        return input.fail(format!("a cell must be O or X, found {}", quoted(&[cell])));
    }
    if row.len() != width {
        return input.fail(format!("found {} cells, expected {width}", row.len()));
    }
    Ok(row)
}
