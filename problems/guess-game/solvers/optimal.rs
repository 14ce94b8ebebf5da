//! Always makes a guess whose worst case is the cheapest.
//!
//! A guess costs its own value plus the dearer of the two ranges it may leave.
//! The table of ranges grows with the largest n so far, in O(n^3) time in all.

use std::error::Error;
use std::io;

/// The money needed for each range, or 0 for an empty one. It is kept by either
/// end, so that the ranges on both sides of a guess are read along a row.
struct Costs {
    /// `ending_at[high][low]` is for `low..=high`.
    ending_at: Vec<Vec<i32>>,
    /// `starting_at[low][length]` is for `low..low + length`.
    starting_at: Vec<Vec<i32>>,
}

impl Costs {
    fn new() -> Self {
        Self { ending_at: vec![Vec::new()], starting_at: vec![Vec::new()] }
    }

    fn extend_to(&mut self, n: usize) {
        for high in self.ending_at.len()..=n {
            self.ending_at.push(vec![0; high + 2]);
            self.starting_at.push(vec![0, 0]);
            for low in (1..high).rev() {
                let cost = self.worst_cases(low, high).fold(i32::MAX, i32::min);
                self.ending_at[high][low] = cost;
                self.starting_at[low].push(cost);
            }
        }
    }

    /// For each guess from `low` to `high`.
    fn worst_cases(&self, low: usize, high: usize) -> impl Iterator<Item = i32> + '_ {
        let sides = self.starting_at[low].iter().zip(&self.ending_at[high][low + 1..]);
        sides
            .enumerate()
            .map(move |(step, (&below, &above))| (low + step) as i32 + below.max(above))
    }

    fn best_guess(&self, low: usize, high: usize) -> usize {
        let guesses = (low..=high).zip(self.worst_cases(low, high));
        guesses.min_by_key(|&(_, cost)| cost).map_or(low, |(guess, _)| guess)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let mut next_line = || lines.next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()));
    let mut costs = Costs::new();
    for _ in 0..next_line()?.parse::<usize>()? {
        let (mut low, mut high) = (1, next_line()?.parse()?);
        costs.extend_to(high);
        loop {
            let guess = costs.best_guess(low, high);
            // Standard output is flushed at each line break, even into a pipe.
            println!("{guess}");
            match next_line()?.as_str() {
                "higher" => low = guess + 1,
                "lower" => high = guess - 1,
                _ => break,
            }
        }
    }
    Ok(())
}
