//! Draws each tile in turn and searches for a split of the fourteen.
//!
//! The lowest tile left must open a pair, a triplet or a run, so the search
//! tries those three and recurses on the rest. That is at most 3^5 branches for
//! each of the nine draws, and most die at the first or second step.

use std::io::{self, BufWriter, Write};

const COPIES: usize = 4;
const FULL_HAND: usize = 14;

/// A set of positions in a sorted hand, one bit for each.
type Positions = u16;

/// Removes one position for each wanted tile, if the hand still has them all.
fn take(hand: &[u8], mut unused: Positions, wanted: &[u8]) -> Option<Positions> {
    let mut positions = unused.trailing_zeros() as usize..hand.len();
    for &tile in wanted {
        let found = positions.find(|&at| hand[at] == tile && unused & (1 << at) != 0)?;
        unused &= !(1 << found);
    }
    Some(unused)
}

fn can_split(hand: &[u8], unused: Positions, has_pair: bool) -> bool {
    if unused == 0 {
        return has_pair;
    }
    let lowest = hand[unused.trailing_zeros() as usize];
    let works = |part: &[u8], has_pair| {
        take(hand, unused, part).is_some_and(|rest| can_split(hand, rest, has_pair))
    };
    works(&[lowest; 3], has_pair)
        || works(&[lowest, lowest + 1, lowest + 2], has_pair)
        || (!has_pair && works(&[lowest; 2], true))
}

fn completes(sorted_tiles: &[u8], drawn: u8) -> bool {
    if sorted_tiles.iter().filter(|&&tile| tile == drawn).count() == COPIES {
        return false;
    }
    let (lower, higher) = sorted_tiles.split_at(sorted_tiles.partition_point(|&tile| tile < drawn));
    let hand = [lower, &[drawn], higher].concat();
    can_split(&hand, (1 << FULL_HAND) - 1, false)
}

fn parse_hand(line: &str) -> Vec<u8> {
    let digits = line.bytes().filter(u8::is_ascii_digit);
    let mut tiles: Vec<u8> = digits.map(|digit| digit - b'0').collect();
    tiles.sort_unstable();
    tiles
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
        let tiles = parse_hand(line);
        write_tiles(&mut out, (1..=9).filter(|&drawn| completes(&tiles, drawn)))?;
    }
    out.flush()
}
