//! Prints a seeded input for `blackjack`. Run it with no arguments to list the shapes.

#[path = "../_shared/generate.rs"]
mod generate;
#[path = "../_shared/rng.rs"]
mod rng;

use std::process::ExitCode;

use generate::repeat;
use rng::Rng;

const HELP: &str = "
  small            up to 8 hands of up to 6 cards, often with the ace (the default)
  random T CARDS   T hands of 1 to CARDS cards
  aces T CARDS     the same, with the ace in every hand
  every            all 4095 hands

T is at most 100000, and CARDS at most 12.";

const MAX_INSTANCES: usize = 100_000;
const DECK: &[u8; DECK_SIZE] = b"23456789JQKA";
const DECK_SIZE: usize = 12;

fn instances(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>> {
    let hands = match (shape, sizes) {
        // The ace is the only card with a choice, so mistakes gather around it.
        ("small", []) => repeat(rng.within(1..=8), || match rng.below(3) {
            0 => deal(rng, 6),
            _ => deal_with_ace(rng, 6),
        }),
        ("random", &[count @ 1..=MAX_INSTANCES, most @ 1..=DECK_SIZE]) => {
            repeat(count, || deal(rng, most))
        }
        ("aces", &[count @ 1..=MAX_INSTANCES, most @ 1..=DECK_SIZE]) => {
            repeat(count, || deal_with_ace(rng, most))
        }
        ("every", []) => (1..1 << DECK_SIZE).map(subset).collect(),
        _ => return None,
    };
    Some(hands)
}

fn deal(rng: &mut Rng, most: usize) -> String {
    let mut deck = DECK.map(char::from);
    rng.shuffle(&mut deck);
    deck[..rng.within(1..=most)].iter().collect()
}

fn deal_with_ace(rng: &mut Rng, most: usize) -> String {
    let mut hand = deal(rng, most);
    if !hand.contains('A') {
        let replaced = rng.below(hand.len());
        hand.replace_range(replaced..=replaced, "A");
    }
    hand
}

fn subset(bits: u32) -> String {
    let chosen = (0..DECK_SIZE).filter(|index| bits & (1 << index) != 0);
    chosen.map(|index| char::from(DECK[index])).collect()
}

fn main() -> ExitCode {
    generate::run(HELP, instances)
}
