//! Builds every winning hand once, then answers each hand with nine look-ups.
//!
//! A hand is packed into one integer, so adding a tile or a group is a single
//! addition. There are 9 pairs and 16 groups, which makes 34,884 ways to choose
//! a pair and four groups. After that, each hand takes constant time.

use std::io::{self, BufWriter, Write};

const COPIES: u8 = 4;
const GROUPS_PER_HAND: usize = 4;

/// Tile counts, one in each base-5 digit, with tile 1 in the lowest.
type Hand = usize;

/// The hand that holds just that tile. Index 0 is unused.
const SINGLE: [Hand; 10] = [0, 1, 5, 25, 125, 625, 3_125, 15_625, 78_125, 390_625];
const HAND_LIMIT: Hand = 5 * SINGLE[9];

/// A set of hands, one bit for each, small enough to stay in the cache.
struct HandSet(Vec<u64>);

impl HandSet {
    fn insert(&mut self, hand: Hand) {
        self.0[hand / 64] |= 1 << (hand % 64);
    }

    fn contains(&self, hand: Hand) -> bool {
        self.0[hand / 64] & (1 << (hand % 64)) != 0
    }
}

/// Adds a tile, unless the hand has every copy already.
fn draw(hand: Hand, tile: u8) -> Option<Hand> {
    let single = SINGLE[usize::from(tile)];
    (hand / single % 5 < usize::from(COPIES)).then_some(hand + single)
}

/// Records each way to finish `hand` with `missing` of the `groups`.
fn add_groups(hand: Hand, groups: &[[u8; 3]], missing: usize, winning: &mut HandSet) {
    if missing == 0 {
        return winning.insert(hand);
    }
    for (index, group) in groups.iter().enumerate() {
        if let Some(larger) = group.iter().copied().try_fold(hand, draw) {
            // Order does not matter, so earlier groups need not come up again.
            add_groups(larger, &groups[index..], missing - 1, winning);
        }
    }
}

fn winning_hands() -> HandSet {
    let triplets = (1..=9).map(|tile| [tile; 3]);
    let runs = (1..=7).map(|tile| [tile, tile + 1, tile + 2]);
    let groups: Vec<[u8; 3]> = triplets.chain(runs).collect();
    let mut winning = HandSet(vec![0; HAND_LIMIT.div_ceil(64)]);
    for single in &SINGLE[1..] {
        add_groups(2 * single, &groups, GROUPS_PER_HAND, &mut winning);
    }
    winning
}

fn parse_hand(line: &str) -> Hand {
    let digits = line.bytes().filter(u8::is_ascii_digit);
    digits.map(|digit| SINGLE[usize::from(digit - b'0')]).sum()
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
    let winning = winning_hands();
    for line in input.lines().skip(1) {
        let hand = parse_hand(line);
        let completes = |&tile: &u8| draw(hand, tile).is_some_and(|full| winning.contains(full));
        write_tiles(&mut out, (1..=9).filter(completes))?;
    }
    out.flush()
}
