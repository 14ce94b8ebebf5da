//! Keeps all reachable totals as the bits of one word.
//!
//! Bit t is set when some of the cards so far add up to t. Playing a card
//! shifts the word by the card's value, so a hand of k cards takes O(k) time.

use std::io::{self, BufWriter, Write};

const TARGET: u32 = 21;
const UP_TO_TARGET: u32 = (1 << (TARGET + 1)) - 1;

fn after_playing(totals: u32, card: u8) -> u32 {
    match card {
        b'A' => (totals << 1) | (totals << 11),
        b'J' | b'Q' | b'K' => totals << 10,
        digit => totals << (digit - b'0'),
    }
}

fn best_total(hand: &[u8]) -> u32 {
    // Playing no card reaches 0, so the word is never empty.
    let mut totals = 1;
    for &card in hand {
        totals |= after_playing(totals, card) & UP_TO_TARGET;
    }
    totals.ilog2()
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut out = BufWriter::new(io::stdout().lock());
    for hand in input.split_ascii_whitespace().skip(1) {
        writeln!(out, "{}", best_total(hand.as_bytes()))?;
    }
    out.flush()
}
