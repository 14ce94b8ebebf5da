//! Dynamic programming over ranges, finding each best guess in amortised O(1).
//!
//! As the guess rises, the range below it gets dearer and the range above it
//! cheaper, so a split point separates the guesses by which side is worse.
//! Beyond the split only the first guess can be best. Up to the split, the cost
//! does not depend on the range's low end, so a monotone queue tracks the
//! minimum. When the low end moves down, the split only moves down too.
//! Time and memory are O(n^2), once for the largest n.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, BufWriter, Write};

/// The cheapest guess in a window that slides towards lower guesses.
#[derive(Default)]
struct Window {
    /// Pairs of guess and cost. From front to back, guesses fall and costs rise.
    candidates: VecDeque<(usize, u32)>,
}

impl Window {
    fn add_lowest(&mut self, guess: usize, cost: u32) {
        // A dearer guess that also leaves the window sooner can never be best.
        while self.candidates.back().is_some_and(|last| last.1 >= cost) {
            self.candidates.pop_back();
        }
        self.candidates.push_back((guess, cost));
    }

    fn drop_above(&mut self, limit: usize) {
        while self.candidates.front().is_some_and(|first| first.0 > limit) {
            self.candidates.pop_front();
        }
    }

    fn least_cost(&self) -> u32 {
        self.candidates.front().map_or(u32::MAX, |first| first.1)
    }
}

/// The costs of all ranges that end at `high`, given those that end sooner.
fn costs_ending_at(high: usize, cost: &[Vec<u32>]) -> Vec<u32> {
    let mut row = vec![0; high + 2];
    let mut window = Window::default();
    let mut split = high - 1;
    for low in (1..high).rev() {
        while cost[split - 1][low] > row[split + 1] {
            split -= 1;
        }
        window.add_lowest(low, low as u32 + row[low + 1]);
        window.drop_above(split);
        let beyond_split = split as u32 + 1 + cost[split][low];
        row[low] = window.least_cost().min(beyond_split);
    }
    row
}

/// `cost[high][low]` is the money needed for `low..=high`, or 0 if that is empty.
fn range_costs(largest: usize) -> Vec<Vec<u32>> {
    let mut cost = vec![vec![0; 2]];
    for high in 1..=largest {
        cost.push(costs_ending_at(high, &cost));
    }
    cost
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let numbers = input.split_ascii_whitespace().skip(1).map(str::parse);
    let instances: Vec<usize> = numbers.collect::<Result<_, _>>()?;
    let cost = range_costs(instances.iter().copied().max().unwrap_or(0));

    let mut out = BufWriter::new(io::stdout().lock());
    for n in instances {
        writeln!(out, "{}", cost[n][1])?;
    }
    Ok(out.flush()?)
}
