//! Wrong on purpose: counts the ace as 11 in all but one special case.
//!
//! If all the cards together make 21 with a low ace, the answer is 21. Otherwise
//! it finds the best subset with a high ace, in O(k) time for k cards.
//!
//! The mistake: a low ace can also be best in part of a hand, or for a total
//! under 21. A smallest counterexample is `567A`, where 5 + 6 + 7 + 1 makes 19
//! but this prints 18. Only 11 of the 4,095 hands show it.

use std::io::{self, BufWriter, Write};

const TARGET: u32 = 21;
const UP_TO_TARGET: u32 = (1 << (TARGET + 1)) - 1;
const LOW_ACE: u32 = 1;
const HIGH_ACE: u32 = 11;

fn value(card: u8, ace: u32) -> u32 {
    match card {
        b'A' => ace,
        b'J' | b'Q' | b'K' => 10,
        digit => u32::from(digit - b'0'),
    }
}

fn best_total(hand: &[u8]) -> u32 {
    if hand.iter().map(|&card| value(card, LOW_ACE)).sum::<u32>() == TARGET {
        return TARGET;
    }
    // Bit t is set when some of the cards so far add up to t.
    let mut totals: u32 = 1;
    for &card in hand {
        totals |= (totals << value(card, HIGH_ACE)) & UP_TO_TARGET;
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
