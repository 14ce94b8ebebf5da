//! Checks that standard input is a valid input for `guess-number`.

#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

use reader::{Reader, Result};

const MAX_INSTANCES: usize = 5_000;
const MAX_N: usize = 5_000;

fn check_instance(input: &mut Reader) -> Result<()> {
    input.number("n", 1..=MAX_N).map(drop)
}

fn main() -> ExitCode {
    reader::validate(|input| {
        let instances = input.number("T", 1..=MAX_INSTANCES)?;
        (0..instances).try_for_each(|_| check_instance(input))
    })
}
