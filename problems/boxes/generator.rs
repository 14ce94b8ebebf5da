//! Prints a seeded input for `boxes`. Run it with no arguments to list the shapes.

#[path = "../_shared/generate.rs"]
mod generate;
#[path = "../_shared/rng.rs"]
mod rng;

use std::process::ExitCode;

use generate::{repeat, spaced};
use rng::Rng;

const HELP: &str = "
  small        up to 5 rows of up to 5 boxes (the default)
  random T N   T rows of N boxes
  mixed T N    T rows of 1 to N boxes
  orders T     every order of 1 box, of 2 boxes and so on, until there are T rows;
               rows beyond the 5913 orders are random, with 7 boxes

T is at most 6000, and N at most 7.";

const MAX_INSTANCES: usize = 6_000;
const MAX_BOXES: usize = 7;
const MAX_VOLUME: usize = 10_000;

fn instances(rng: &mut Rng, shape: &str, sizes: &[usize]) -> Option<Vec<String>> {
    let rows = match (shape, sizes) {
        ("small", []) => repeat(rng.within(1..=5), || row_of_up_to(rng, 5)),
        ("random", &[count @ 1..=MAX_INSTANCES, boxes @ 1..=MAX_BOXES]) => {
            repeat(count, || random_row(rng, boxes))
        }
        ("mixed", &[count @ 1..=MAX_INSTANCES, most @ 1..=MAX_BOXES]) => {
            repeat(count, || row_of_up_to(rng, most))
        }
        ("orders", &[count @ 1..=MAX_INSTANCES]) => {
            let mut rows: Vec<_> = (1..=MAX_BOXES).flat_map(every_order).collect();
            rows.resize_with(count, || random_row(rng, MAX_BOXES));
            rows
        }
        _ => return None,
    };
    let instance = |row: Vec<usize>| format!("{}\n{}", row.len(), spaced(&row));
    Some(rows.into_iter().map(instance).collect())
}

fn row_of_up_to(rng: &mut Rng, most: usize) -> Vec<usize> {
    let boxes = rng.within(1..=most);
    random_row(rng, boxes)
}

fn random_row(rng: &mut Rng, boxes: usize) -> Vec<usize> {
    let mut volumes = Vec::new();
    while volumes.len() < boxes {
        let volume = rng.within(0..=MAX_VOLUME);
        if !volumes.contains(&volume) {
            volumes.push(volume);
        }
    }
    volumes
}

/// Every order of the volumes 1 to `boxes`.
fn every_order(boxes: usize) -> Vec<Vec<usize>> {
    if boxes == 0 {
        return vec![Vec::new()];
    }
    let mut orders = Vec::new();
    for smaller in every_order(boxes - 1) {
        orders
            .extend((0..boxes).map(|slot| [&smaller[..slot], &[boxes], &smaller[slot..]].concat()));
    }
    orders
}

fn main() -> ExitCode {
    generate::run(HELP, instances)
}
