//! Shrinks inputs for planted bugs. There is no validator, and any invalid candidate fails a test.
//! `cargo test planted -- --nocapture` prints the sizes.

mod inputs;
mod planted;

use fastrand::Rng;
use proptest::prelude::*;

use super::infer::infer_layout;
use super::parser::Tokens;
use super::{CandidateTester, shrink};
use crate::testing::seeded;
use inputs::{Input, spaced};
use planted::{ARRAYS, Bug, GRAPHS_AND_INSTANCES, STRINGS_AND_GRIDS};

struct FakeTester<F> {
    width: usize,
    fails: F,
}

impl<F: FnMut(&str) -> bool> CandidateTester for FakeTester<F> {
    fn width(&self) -> usize {
        self.width
    }

    fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
        candidates.iter().position(|candidate| (self.fails)(candidate))
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

/// A failing input, before and after shrinking.
fn shrunk(bug: &Bug, first_seed: u64, width: usize) -> [String; 2] {
    let shows = |text: &str| {
        let mut input = Input(text.split_whitespace().map(String::from).collect());
        let shows = (bug.shows)(&mut input);
        assert!(input.0.is_empty(), "{}: too many tokens in\n{text}", bug.name);
        shows
    };
    let mut inputs = (first_seed..).map(|seed| (bug.generate)(&mut Rng::with_seed(seed)));
    let samples = Vec::from_iter(inputs.clone().take(40));
    let failing = inputs.find(|input| shows(input)).unwrap();
    let tester = &mut FakeTester { width, fails: shows };
    let small = shrink(&failing, &samples, false, tester).expect(bug.name);
    assert!(shows(&small));
    [failing, small]
}

#[test]
fn planted_bugs_shrink_through_valid_inputs_only() {
    for bug in ARRAYS.iter().chain(&STRINGS_AND_GRIDS).chain(&GRAPHS_AND_INSTANCES) {
        let [before, after] = shrunk(bug, 1, 1);
        let tokens = |text: &str| text.split_whitespace().count();
        let size = |text: &str| format!("{} tokens and {} bytes", tokens(text), text.len());
        println!("{}: {} to {}: {after:?}", bug.name, size(&before), size(&after));
        assert!(tokens(&after) <= bug.max_tokens, "{}", bug.name);
        assert!(after.len() * 4 < before.len(), "{}", bug.name);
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
    let tester = &mut FakeTester { width: 1, fails: |_: &str| true };
    assert_eq!(shrink(&samples[0], &samples, false, tester), None);
    let is_valid = |text: &str| {
        let numbers: Vec<usize> =
            text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        numbers.len() == 2 + numbers[0] * numbers[1]
    };
    let tester = &mut FakeTester { width: 1, fails: is_valid };
    let small = shrink(&samples[0], &samples, true, tester).unwrap();
    assert!(small.len() < samples[0].len() && is_valid(&small));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_samples_shrink_to_no_more_tokens(
        samples in prop::collection::vec("((-?[0-4]|-?9223372036854775807|[aé(]{1,3}|1\\.50|) ?\n?){0,14}", 1..5),
        has_validator: bool,
        mask in 0..4u8,
    ) {
        let fails = |text: &str| blake3::hash(text.as_bytes()).as_bytes()[0] & mask == 0;
        let small = shrink(&samples[0], &samples, has_validator, &mut FakeTester { width: 2, fails });
        // In free text, a space is a letter like any other, and may become one.
        let is_free_text = infer_layout(&Vec::from_iter(samples.iter().map(String::as_str))).is_free_text;
        let size = |text: &str| Tokens::split(text, is_free_text).texts.len();
        prop_assert!(small.is_none_or(|small| size(&small) <= size(&samples[0])));
    }
}
