//! Prints a seeded input for `mahjong`. Run it with no arguments to list the shapes.

#[path = "../_shared/generate.rs"]
mod generate;
#[path = "../_shared/rng.rs"]
mod rng;

use std::process::ExitCode;

use generate::{repeat, spaced};
use rng::Rng;

const HELP: &str = "
  small      up to 5 hands, dealt or ready (the default)
  random T   T hands dealt from a shuffled set
  ready T    T hands that are one tile short of a win
  narrow T   T hands dealt from five consecutive tiles, rich in fours of a kind

T is at most 100000.";

const MAX_INSTANCES: usize = 100_000;
const HAND_SIZE: usize = 13;
const COPIES: usize = 4;

fn instances(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>> {
    let hands = match (shape, sizes) {
        ("small", []) => repeat(rng.within(1..=5), || match rng.below(2) {
            0 => deal(rng, 9),
            _ => ready_hand(rng),
        }),
        ("random", &[count @ 1..=MAX_INSTANCES]) => repeat(count, || deal(rng, 9)),
        ("ready", &[count @ 1..=MAX_INSTANCES]) => repeat(count, || ready_hand(rng)),
        ("narrow", &[count @ 1..=MAX_INSTANCES]) => repeat(count, || deal(rng, 5)),
        _ => return None,
    };
    Some(hands.iter().map(|hand| spaced(hand)).collect())
}

/// Deals from all copies of `kinds` consecutive tiles.
fn deal(rng: &mut Rng, kinds: usize) -> Vec<usize> {
    let lowest = rng.within(1..=10 - kinds);
    let tiles = (lowest..lowest + kinds).flat_map(|tile| [tile; COPIES]);
    pick_hand(rng, tiles.collect())
}

fn ready_hand(rng: &mut Rng) -> Vec<usize> {
    loop {
        let mut tiles = vec![rng.within(1..=9); 2];
        tiles.extend(repeat(4, || group(rng)).concat());
        let copies = |kind| tiles.iter().filter(|&&tile| tile == kind).count();
        if (1..=9).all(|kind| copies(kind) <= COPIES) {
            return pick_hand(rng, tiles);
        }
    }
}

fn group(rng: &mut Rng) -> [usize; 3] {
    if rng.below(3) == 0 {
        return [rng.within(1..=9); 3];
    }
    let lowest = rng.within(1..=7);
    [lowest, lowest + 1, lowest + 2]
}

fn pick_hand(rng: &mut Rng, mut tiles: Vec<usize>) -> Vec<usize> {
    rng.shuffle(&mut tiles);
    tiles.truncate(HAND_SIZE);
    tiles
}

fn main() -> ExitCode {
    generate::run(HELP, instances)
}
