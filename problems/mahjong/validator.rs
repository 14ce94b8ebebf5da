//! Checks that standard input is a valid input for `mahjong`.

#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

use reader::{Reader, Result};

const MAX_INSTANCES: usize = 100_000;
const HAND_SIZE: usize = 13;
const COPIES: usize = 4;

fn check_instance(input: &mut Reader) -> Result<()> {
    let mut counts = [0; 10];
    for tile in input.numbers(HAND_SIZE, "a tile", 1..=9)? {
        counts[tile] += 1;
        if counts[tile] > COPIES {
            return input.fail(format!("tile {tile} appears more than {COPIES} times"));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    reader::validate(|input| {
        let instances = input.number("T", 1..=MAX_INSTANCES)?;
        (0..instances).try_for_each(|_| check_instance(input))
    })
}
