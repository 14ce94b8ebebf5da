//! Checks that standard input is a valid input for `guess-game`.

#[path = "../_shared/guess_game_input.rs"]
mod guess_game_input;
#[path = "../_shared/reader.rs"]
mod reader;

use std::process::ExitCode;

fn main() -> ExitCode {
    reader::validate(|input| guess_game_input::read_games(input).map(drop))
}
