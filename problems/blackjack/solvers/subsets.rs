//! Tries every subset of the hand, with the ace at both of its values.
//!
//! Each card is either left out or played, and a branch ends once it would pass
//! 21. A hand of k cards takes O(2^k) time, with k at most 12.

use std::io::{self, BufWriter, Write};

const TARGET: u8 = 21;

/// The best total that some of `cards` can bring `total` up to.
fn best_from(total: u8, cards: &[u8]) -> u8 {
    let Some((&card, rest)) = cards.split_first() else {
        return total;
    };
    let values: &[u8] = match card {
        b'A' => &[1, 11],
        b'J' | b'Q' | b'K' => &[10],
        digit => &[digit - b'0'],
    };
    values
        .iter()
        .filter(|&value| total + value <= TARGET)
        .map(|value| best_from(total + value, rest))
        .fold(best_from(total, rest), u8::max)
}

fn best_total(hand: &[u8]) -> u8 {
    best_from(0, hand)
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for hand in input.split_ascii_whitespace().skip(1) {
        writeln!(out, "{}", best_total(hand.as_bytes()))?;
    }
    out.flush()
}
