//! Always guesses the middle of the range. This is WRONG: it makes the fewest
//! guesses, not the cheapest. For n = 5 it may pay 3 + 4, where 2 + 4 is enough.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    // The lines end early when the interactor rejects a guess. That is no crash.
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let games = lines.next().unwrap_or_default().parse::<usize>()?;
    for _ in 0..games {
        let Some(n) = lines.next() else { break };
        let (mut low, mut high) = (1, n.parse::<usize>()?);
        loop {
            let guess = (low + high) / 2;
            // Standard output is flushed at each line break, even into a pipe.
            println!("{guess}");
            match lines.next().as_deref() {
                Some("higher") => low = guess + 1,
                Some("lower") => high = guess - 1,
                _ => break,
            }
        }
    }
    Ok(())
}
