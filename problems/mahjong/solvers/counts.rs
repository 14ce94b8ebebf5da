//! Sets a pair aside, then settles the rest in one pass over the tile counts.
//!
//! Three equal runs hold the same tiles as three triplets, so no tile has to
//! open more than two runs: it opens exactly as many as its count leaves over
//! after triplets. Nothing is left to search, and the sum of the tiles rules out
//! all but three pairs, so a hand takes at most 9 draws x 3 pairs x 9 steps.

use std::io::{self, BufWriter, Write};

const COPIES: u8 = 4;

/// How many of each tile a hand holds. Index 0 is unused.
type Counts = [u8; 10];

fn splits_into_groups(counts: &Counts) -> bool {
    // The runs that need the current tile as their middle, and as their end.
    let (mut middles, mut ends) = (0, 0);
    for &count in &counts[1..] {
        let Some(spare) = count.checked_sub(middles + ends) else {
            return false;
        };
        (middles, ends) = (spare % 3, middles);
    }
    middles + ends == 0
}

/// Every group adds up to a multiple of 3, so the pair alone accounts for the
/// remainder of the whole hand's sum.
fn possible_pairs(counts: &Counts) -> [usize; 3] {
    let sum: usize = (1..10).map(|tile| tile * usize::from(counts[tile])).sum();
    match sum % 3 {
        0 => [3, 6, 9],
        1 => [2, 5, 8],
        _ => [1, 4, 7],
    }
}

fn wins_with_pair(mut counts: Counts, pair: usize) -> bool {
    if counts[pair] < 2 {
        return false;
    }
    counts[pair] -= 2;
    splits_into_groups(&counts)
}

fn completes(mut counts: Counts, drawn: u8) -> bool {
    let held = &mut counts[usize::from(drawn)];
    if *held == COPIES {
        return false;
    }
    *held += 1;
    possible_pairs(&counts).into_iter().any(|pair| wins_with_pair(counts, pair))
}

fn parse_hand(line: &str) -> Counts {
    let mut counts = Counts::default();
    for digit in line.bytes().filter(u8::is_ascii_digit) {
        counts[usize::from(digit - b'0')] += 1;
    }
    counts
}

fn write_tiles(out: &mut impl Write, mut tiles: impl Iterator<Item = u8>) -> io::Result<()> {
    out.write_all(&[b'0' + tiles.next().unwrap_or(0)])?;
    for tile in tiles {
        out.write_all(&[b' ', b'0' + tile])?;
    }
    out.write_all(b"\n")
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for line in input.lines().skip(1) {
        let counts = parse_hand(line);
        write_tiles(&mut out, (1..=9).filter(|&drawn| completes(counts, drawn)))?;
    }
    out.flush()
}
