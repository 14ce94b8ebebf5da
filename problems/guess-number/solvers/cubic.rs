//! Dynamic programming over ranges, trying every first guess in each.
//!
//! A guess costs its own value plus the dearer of the two ranges it may leave.
//! One table for the largest n answers every instance, in O(n^3) time and
//! O(n^2) memory. That is right but too slow for n = 5,000, where it tries
//! 2 x 10^10 guesses.

use std::error::Error;
use std::io::{self, BufWriter, Write};

/// `cost[high][low]` is the money needed for `low..=high`, or 0 if that is empty.
fn range_costs(largest: usize) -> Vec<Vec<u32>> {
    let mut cost = vec![vec![0; 2]];
    for high in 1..=largest {
        let mut row = vec![0; high + 2];
        for low in (1..high).rev() {
            let worst_case = |guess: usize| guess as u32 + cost[guess - 1][low].max(row[guess + 1]);
            row[low] = (low..=high).map(worst_case).fold(u32::MAX, u32::min);
        }
        cost.push(row);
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
