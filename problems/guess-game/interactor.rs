//! Plays `guess-game` as an adversary and holds the solver to the optimal budget.
//!
//! It follows the testlib convention: `interactor INPUT OUTFILE ANSWER` talks to
//! the solver on standard input and output, prints one line on standard error and
//! exits 0 (accepted), 1 (rejected) or 3 (its own fault). It opens only INPUT.
//!
//! No number is picked. Each reply leaves the range that is dearer to finish, so
//! the coins spent plus the cost of the range left never fall. That sum starts at
//! the budget and rises with any guess that is not optimal, and at the end it is
//! all spent. So a solver passes exactly if each of its guesses is optimal.

#[path = "../_shared/guess_game_input.rs"]
mod guess_game_input;
#[path = "../_shared/reader.rs"]
mod reader;

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use reader::{plain_integer, quoted, Reader, Result};

const MAX_LINE_BYTES: usize = 100;

/// `cost[high][low]` is the money needed for `low..=high`, or 0 if that is empty.
type Costs = Vec<Vec<usize>>;

/// Up to a split point the range above a guess is the dearer one, and beyond it only
/// the first guess can be best. The split only moves down as the low end does.
fn costs_ending_at(high: usize, cost: &Costs) -> Vec<usize> {
    let mut row = vec![0; high + 2];
    let (mut split, mut best) = (high - 1, high - 1);
    for low in (1..high).rev() {
        while cost[split - 1][low] > row[split + 1] {
            split -= 1;
        }
        let if_higher = |guess: &usize| guess + row[guess + 1];
        best = if best > split {
            (low..=split).min_by_key(if_higher).unwrap_or(low)
        } else {
            std::cmp::min_by_key(low, best, if_higher)
        };
        row[low] = if_higher(&best).min(split + 1 + cost[split][low]);
    }
    row
}

fn range_costs(largest: usize) -> Costs {
    let mut cost = vec![vec![0; 2]];
    for high in 1..=largest {
        cost.push(costs_ending_at(high, &cost));
    }
    cost
}

/// Whether to say that the number is higher than a wrong guess, when it lies in `low..=high`.
fn says_higher(guess: usize, low: usize, high: usize, cost: &Costs) -> bool {
    // One number left costs as little as none, but a reply must leave some.
    if guess <= low || guess >= high {
        return guess < high;
    }
    cost[high][guess + 1] >= cost[guess - 1][low]
}

fn send(line: impl Display) {
    // A solver that has left is judged by the guesses it made, however soon it left.
    let _ = writeln!(io::stdout(), "{line}").and_then(|()| io::stdout().flush());
}

fn read_guess(n: usize) -> Result<usize> {
    let mut line = Vec::new();
    let mut solver = io::stdin().lock().take(MAX_LINE_BYTES as u64 + 1);
    match solver.read_until(b'\n', &mut line) {
        Err(error) => return Err(format!("cannot read a guess: {error}")),
        Ok(0) => return Err("expected a guess, found the end of the output".into()),
        Ok(1..=MAX_LINE_BYTES) => {}
        Ok(_) => return Err(format!("a line is longer than {MAX_LINE_BYTES} bytes")),
    }
    let word = line.trim_ascii();
    let guess = plain_integer(word).and_then(|number| usize::try_from(number).ok());
    let guess = guess.filter(|guess| (1..=n).contains(guess));
    guess.ok_or_else(|| format!("a guess must be 1 to {n}, found {}", quoted(word)))
}

/// Gives the coins spent. It ends, as every wrong guess costs at least one.
fn play(n: usize, cost: &Costs) -> Result<usize> {
    let budget = cost[n][1];
    let (mut low, mut high, mut spent) = (1, n, 0);
    send(n);
    loop {
        let guess = read_guess(n)?;
        if (low, high) == (guess, guess) {
            send("correct");
            return Ok(spent);
        }
        spent += guess;
        if spent > budget {
            return Err(format!(
                "guessing {guess} makes {spent} coins, but the budget is {budget}"
            ));
        }
        if says_higher(guess, low, high, cost) {
            low = low.max(guess + 1);
            send("higher");
        } else {
            high = high.min(guess - 1);
            send("lower");
        }
    }
}

fn play_all(games: &[usize]) -> Result<usize> {
    let cost = range_costs(games.iter().copied().max().unwrap_or(0));
    send(games.len());
    let play_one = |(number, &n)| {
        play(n, &cost).map_err(|reason| format!("game {number} (n = {n}): {reason}"))
    };
    (1..).zip(games).map(play_one).sum()
}

fn read_input(arguments: &[PathBuf]) -> Result<Vec<usize>> {
    let ([input, _] | [input, _, _]) = arguments else {
        return Err("usage: interactor INPUT OUTFILE [ANSWER]".into());
    };
    let text = fs::read(input).map_err(|error| format!("cannot read {input:?}: {error}"))?;
    Reader::parse(&text, guess_game_input::read_games)
        .map_err(|reason| format!("input file: {reason}"))
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (code, message) = match read_input(&arguments).map(|games| play_all(&games)) {
        Ok(Ok(spent)) => (0, format!("ok every number found, for {spent} coins in all")),
        Ok(Err(reason)) => (1, format!("wrong answer {reason}")),
        Err(reason) => (3, format!("FAIL {reason}")),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}
