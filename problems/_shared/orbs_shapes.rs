//! The shapes of input for `orbs` and `orbs-plan`.

use crate::generate::repeat;
use crate::rng::Rng;

pub const HELP: &str = "
  small              up to 4 boards with sides up to 8 (the default)
  random T SIDE      T thinly filled boards with sides up to SIDE
  scatter N M ORBS   one board with exactly ORBS orbs
  chain N            one N by N board whose orbs form a single path
  every N M          every board of that size, which has at most 16 cells

A side is at most 2000, and a file has at most 4000000 cells.";

const MAX_SIDE: usize = 2_000;
const MAX_CELLS: usize = 4_000_000;

pub fn instances(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>> {
    Some(match (shape, sizes) {
        ("small", []) => repeat(rng.within(1..=4), || thin_board(rng, 8)),
        ("random", &[count @ 1..=MAX_CELLS, side @ 1..=MAX_SIDE])
            if count <= MAX_CELLS / (side * side) =>
        {
            repeat(count, || thin_board(rng, side))
        }
        ("scatter", &[height @ 1..=MAX_SIDE, width @ 1..=MAX_SIDE, orbs])
            if orbs <= height * width =>
        {
            vec![scatter(rng, height, width, orbs)]
        }
        ("chain", &[side @ 1..=MAX_SIDE]) => vec![chain(rng, side)],
        ("every", &[height @ 1..=16, width @ 1..=16]) if height * width <= 16 => {
            every_board(height, width)
        }
        _ => return None,
    })
}

/// About as many orbs as rows and columns together. With far more, all orbs fall
/// into one sturdy group; with far fewer, hardly any meet.
fn thin_board(rng: &mut Rng, max_side: usize) -> String {
    let sides = max_side.div_ceil(2)..=max_side;
    let (height, width) = (rng.within(sides.clone()), rng.within(sides));
    let lines = height + width;
    let orbs = rng.within(lines / 2..=lines * 5 / 4).min(height * width);
    scatter(rng, height, width, orbs)
}

fn scatter(rng: &mut Rng, height: usize, width: usize, orbs: usize) -> String {
    let mut cells = vec![false; height * width];
    cells[..orbs].fill(true);
    rng.shuffle(&mut cells);
    draw(height, width, |row, column| cells[row * width + column])
}

/// A staircase with its rows and columns shuffled: the deepest possible group.
fn chain(rng: &mut Rng, side: usize) -> String {
    let mut row_step: Vec<usize> = (0..side).collect();
    let mut column_step = row_step.clone();
    rng.shuffle(&mut row_step);
    rng.shuffle(&mut column_step);
    draw(side, side, |row, column| {
        (row_step[row]..=row_step[row] + 1).contains(&column_step[column])
    })
}

fn every_board(height: usize, width: usize) -> Vec<String> {
    let board =
        |bits: u32| draw(height, width, |row, column| bits & (1 << (row * width + column)) != 0);
    (0..1 << (height * width)).map(board).collect()
}

fn draw(height: usize, width: usize, has_orb: impl Fn(usize, usize) -> bool) -> String {
    let mut text = format!("{height} {width}");
    for row in 0..height {
        text.push('\n');
        text.extend((0..width).map(|column| if has_orb(row, column) { 'O' } else { 'X' }));
    }
    text
}
