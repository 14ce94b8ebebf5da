//! Checks that standard input is a valid input for `blackjack`.

#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

use reader::{quoted, Reader, Result};

const MAX_INSTANCES: usize = 100_000;
const DECK: &[u8] = b"23456789JQKA";

fn check_instance(input: &mut Reader) -> Result<()> {
    let hand = input.line()?;
    if hand.is_empty() {
        return input.fail("the hand is empty");
    }
    for (index, &card) in hand.iter().enumerate() {
        if !DECK.contains(&card) {
            return input.fail(format!("{} is not a card", quoted(&[card])));
        }
        if hand[..index].contains(&card) {
            return input.fail(format!("card {} appears twice", char::from(card)));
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
