//! Shrinks a failing input, with the real programs as the test.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::harness::{Counterexample, Harness, Slot, TimeLimits};
use super::search::StressSearch;
use crate::model::{TestResult, Verdict};
use crate::shrink::{CandidateTester, shrink, shrink_arguments};

/// The number of other generated inputs from which the format is inferred, and their total size.
const SAMPLES: u64 = 40;
const MOST_SAMPLE_BYTES: usize = 1 << 20;
/// A program gets this many times what it took on the original. More means that it is stuck.
const TIME_FACTOR: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// A case must be this many times too slow, or it would pass or fail by chance.
const TIME_MARGIN: f64 = 1.5;

pub enum Reduction {
    Done {
        input: Vec<u8>,
        tries: usize,
        ran_out_of_time: bool,
    },
    /// The reason why the input was left as it is.
    Declined(&'static str),
}

/// The test of whether a candidate fails in the same way as the original.
struct SameFailure<'a, 'b> {
    harness: &'b Harness<'a>,
    original: &'b Counterexample,
    limits: TimeLimits,
    deadline: Instant,
    tries: usize,
}

pub fn reduce(search: &StressSearch, original: &Counterexample, budget: Duration) -> Reduction {
    let harness = search.harness;
    let deadline = Instant::now() + budget;
    let Ok(input) = str::from_utf8(&original.input) else {
        return Reduction::Declined("it is not UTF-8 text");
    };
    let mut test = SameFailure {
        harness,
        original,
        limits: time_limits(harness, original),
        deadline,
        tries: 0,
    };
    if test.first_failing(&[input.into()]).is_none() {
        return Reduction::Declined(match original.result.verdict {
            _ if harness.context.is_cancelled() => "the run was interrupted",
            Verdict::TimeLimit => "the solver is only just too slow on it",
            _ => "the solver does not fail on it in the same way each time",
        });
    }
    let samples = samples(search, original.seed, Instant::now() + budget / 3);
    let small = if harness.solvers[original.solver].solver.program.call().is_some() {
        shrink_arguments(input, &samples, &mut test)
    } else {
        shrink(input, &samples, !harness.validators.is_empty(), &mut test)
    };
    match small {
        Some(small) => Reduction::Done {
            input: small.into(),
            tries: test.tries,
            ran_out_of_time: test.is_out_of_time(),
        },
        None => Reduction::Declined("its format could not be inferred, and there is no validator"),
    }
}

/// The time limits for candidates, which follow from the times on the original.
fn time_limits(harness: &Harness, original: &Counterexample) -> TimeLimits {
    let usual = harness.time_limits();
    let generous = |time: Duration, most: Duration| (time * TIME_FACTOR).max(LEAST_TIME).min(most);
    let solver = match &original.result.usage {
        Some(usage) if original.result.verdict != Verdict::TimeLimit => {
            generous(usage.cpu, usual.solver)
        }
        _ => usual.solver.mul_f64(TIME_MARGIN),
    };
    let mut slot = harness.slot(0);
    let reference = match slot.set_input(&original.input).and_then(|()| slot.solve(usual)) {
        Ok(time) => generous(time, usual.reference),
        Err(_) => usual.reference,
    };
    TimeLimits { reference, solver }
}

/// Other outputs of the generator, from half the original's size to all of it.
fn samples(search: &StressSearch, original_seed: u64, deadline: Instant) -> Vec<String> {
    let seeds = &search.options.seeds;
    let full_size = seeds.representative_size(original_seed);
    let mut slot = search.harness.slot(0);
    let mut samples = Vec::new();
    let mut bytes = 0;
    for seed in 1..=SAMPLES {
        if bytes >= MOST_SAMPLE_BYTES || Instant::now() >= deadline {
            break;
        }
        let size = (full_size - full_size / 6 * (seed % 4)).max(*seeds.sizes.start());
        if let Ok(input) =
            slot.generate(&seeds.arguments_at(seed, size)).and_then(|()| slot.input())
            && let Ok(sample) = String::from_utf8(input)
        {
            bytes += sample.len();
            samples.push(sample);
        }
    }
    samples
}

impl SameFailure<'_, '_> {
    fn fails(&self, slot: &mut Slot, input: &str) -> Result<bool> {
        slot.set_input(input.as_bytes())?;
        slot.validate()?;
        slot.solve(self.limits)?;
        let result = slot.judge(self.original.solver, self.limits)?;
        Ok(is_same_failure(&result, &self.original.result)
            && slot.check_reference(self.limits).is_ok())
    }
}

fn is_same_failure(one: &TestResult, other: &TestResult) -> bool {
    let exit = |result: &TestResult| result.usage.as_ref().map(|usage| usage.exit.clone());
    one.verdict == other.verdict
        && (one.verdict != Verdict::RuntimeError || exit(one) == exit(other))
}

impl CandidateTester for SameFailure<'_, '_> {
    fn width(&self) -> usize {
        self.harness.context.pool.width()
    }

    fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
        let context = self.harness.context;
        self.tries += candidates.len();
        context.show_activity(&format!(
            "shrinking: candidate {}, of {} bytes",
            self.tries,
            candidates[0].len()
        ));
        let results = context.pool.on_each(|thread| {
            let Some(candidate) = candidates.get(thread) else { return false };
            // Any error on a candidate only rules that candidate out.
            self.fails(&mut self.harness.slot(thread), candidate).unwrap_or(false)
        });
        results.into_iter().position(|fails| fails)
    }

    fn is_out_of_time(&self) -> bool {
        self.harness.context.is_cancelled() || Instant::now() > self.deadline
    }
}
