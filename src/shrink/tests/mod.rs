//! The shrinker is given no validator, yet any candidate that is not valid fails these tests.
//! `cargo test planted -- --nocapture` prints the sizes.

mod inputs;
mod planted;

use fastrand::Rng;
use proptest::prelude::*;

use super::infer::infer;
use super::reader::Text;
use super::{Oracle, shrink};
use crate::testing::seeded;
use inputs::{Input, spaced};
use planted::{ARRAYS, Bug, GRAPHS_AND_INSTANCES, STRINGS_AND_GRIDS};

struct Tester<F>(usize, F);

impl<F: FnMut(&str) -> bool> Oracle for Tester<F> {
    fn width(&self) -> usize {
        self.0
    }

    fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
        candidates.iter().position(|it| self.1(it))
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

fn shrunk(bug: &Bug, first_seed: u64, width: usize) -> [String; 2] {
    let shows = |text: &str| {
        let mut input = Input(text.split_whitespace().map(String::from).collect());
        let shows = (bug.shows)(&mut input);
        assert!(input.0.is_empty(), "{}: too many tokens in\n{text}", bug.name);
        shows
    };
    let mut inputs = (first_seed..).map(|seed| (bug.generate)(&mut Rng::with_seed(seed)));
    let samples = Vec::from_iter(inputs.clone().take(40));
    let failing = inputs.find(|it| shows(it)).unwrap();
    let small = shrink(&failing, &samples, false, &mut Tester(width, shows)).expect(bug.name);
    assert!(shows(&small));
    [failing, small]
}

#[test]
fn planted_bugs_shrink_through_valid_inputs_only() {
    for bug in ARRAYS.iter().chain(&STRINGS_AND_GRIDS).chain(&GRAPHS_AND_INSTANCES) {
        let [before, after] = shrunk(bug, 1, 1);
        let tokens = |it: &str| it.split_whitespace().count();
        println!(
            "{}: {} tokens and {} bytes to {} and {}: {after:?}",
            bug.name,
            tokens(&before),
            before.len(),
            tokens(&after),
            after.len()
        );
        assert!(
            tokens(&after) <= bug.most_tokens && after.len() * 4 < before.len(),
            "{}",
            bug.name
        );
    }
}

#[test]
fn other_samples_give_valid_inputs_too() {
    for bug in ARRAYS.iter().chain(&STRINGS_AND_GRIDS).chain(&GRAPHS_AND_INSTANCES) {
        for first_seed in [1000, 2000, 3000] {
            let [before, after] = shrunk(bug, first_seed, 2);
            assert!(after.len() < before.len(), "{}", bug.name);
        }
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_cores() {
    for bug in [&ARRAYS[0], &ARRAYS[5], &GRAPHS_AND_INSTANCES[3]] {
        assert_eq!(shrunk(bug, 100, 1), shrunk(bug, 100, 7));
    }
}

#[test]
fn counts_that_are_not_understood_are_left_to_a_validator() {
    let product = |seed| {
        let mut rng = Rng::with_seed(seed);
        let (height, width) = (rng.i64(3..=6), rng.i64(3..=6));
        spaced([height, width]) + &spaced((0..height * width).map(|_| rng.i64(10..99)))
    };
    let samples = Vec::from_iter((0..40).map(product));
    assert_eq!(shrink(&samples[0], &samples, false, &mut Tester(1, |_: &str| true)), None);
    let is_valid = |text: &str| {
        let numbers =
            Vec::from_iter(text.split_whitespace().map(|it| it.parse::<usize>().unwrap()));
        numbers.len() == 2 + numbers[0] * numbers[1]
    };
    let small = shrink(&samples[0], &samples, true, &mut Tester(1, is_valid)).unwrap();
    assert!(small.len() < samples[0].len() && is_valid(&small));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_samples_shrink_to_no_more_tokens(
        samples in prop::collection::vec("((-?[0-4]|-?9223372036854775807|[aé(]{1,3}|1\\.50|) ?\n?){0,14}", 1..5),
        is_validated: bool,
        mask in 0..4u8,
    ) {
        let fails = |text: &str| blake3::hash(text.as_bytes()).as_bytes()[0] & mask == 0;
        let small = shrink(&samples[0], &samples, is_validated, &mut Tester(2, fails));
        // In prose, a space is a letter like any other, and may become one.
        let has_prose = infer(&Vec::from_iter(samples.iter().map(String::as_str))).has_prose;
        let size = |text: &str| Text::split(text, has_prose).tokens.len();
        prop_assert!(small.is_none_or(|it| size(&it) <= size(&samples[0])));
    }
}
