//! The input format of `guess-game`.

use crate::reader::{Reader, Result};

const MAX_GAMES: usize = 100;
const MAX_N: usize = 1_000;

/// The n of each game.
pub fn read_games(input: &mut Reader) -> Result<Vec<usize>> {
    let games = input.number("T", 1..=MAX_GAMES)?;
    (0..games).map(|_| input.number("n", 1..=MAX_N)).collect()
}
