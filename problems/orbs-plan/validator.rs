//! Checks that standard input is a valid input for `orbs-plan`.

#[path = "../_shared/orbs_input.rs"]
mod orbs_input;
#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

fn main() -> ExitCode {
    reader::validate(|input| orbs_input::read_boards(input).map(drop))
}
