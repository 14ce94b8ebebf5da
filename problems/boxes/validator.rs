//! Checks that standard input is a valid input for `boxes`.

#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

use reader::{Reader, Result};

const MAX_INSTANCES: usize = 6_000;
const MAX_BOXES: usize = 7;
const MAX_VOLUME: usize = 10_000;

fn check_instance(input: &mut Reader) -> Result<()> {
    let boxes = input.number("n", 1..=MAX_BOXES)?;
    let volumes = input.numbers(boxes, "a volume", 0..=MAX_VOLUME)?;
    for (slot, volume) in volumes.iter().enumerate() {
        if volumes[..slot].contains(volume) {
            return input.fail(format!("volume {volume} appears twice"));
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
