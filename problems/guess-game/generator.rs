//! Prints a seeded input for `guess-game`. Run it with no arguments to list the shapes.

#[path = "../_shared/generate.rs"]
mod generate;
#[path = "../_shared/rng.rs"]
mod rng;

use std::process::ExitCode;

use generate::repeat;
use rng::Rng;

const HELP: &str = "
  small        up to 5 values of n, each up to 40 (the default)
  random T N   T values of n, each up to N
  every N      each n from 1 to N once, shuffled

There are at most 100 values, and N is at most 1000.";

const MAX_INSTANCES: usize = 100;
const MAX_N: usize = 1_000;

fn instances(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>> {
    let values = match (shape, sizes) {
        ("small", []) => repeat(rng.within(1..=5), || rng.within(1..=40)),
        ("random", &[count @ 1..=MAX_INSTANCES, largest @ 1..=MAX_N]) => {
            repeat(count, || rng.within(1..=largest))
        }
        ("every", &[largest @ 1..=MAX_INSTANCES]) => {
            let mut values: Vec<usize> = (1..=largest).collect();
            rng.shuffle(&mut values);
            values
        }
        _ => return None,
    };
    Some(values.iter().map(usize::to_string).collect())
}

fn main() -> ExitCode {
    generate::run(HELP, instances)
}
