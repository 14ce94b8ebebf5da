//! Shrinks a failing input, with the real programs as the test.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::harness::{Allowance, Counterexample, Harness, Seat};
use super::search::Search;
use crate::model::{TestResult, Verdict};
use crate::shrink::{Oracle, shrink};

const SAMPLES: u64 = 40;
const MOST_SAMPLE_BYTES: usize = 1 << 20;
/// A smaller input that takes this many times as long as the original has sent a program astray.
const PATIENCE: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(1);
/// A case that is only just too slow would pass or fail by chance.
const TIME_MARGIN: f64 = 1.5;

pub enum Reduction {
    Done {
        input: Vec<u8>,
        tries: usize,
        is_cut_short: bool,
    },
    /// Why it was left as it is.
    Declined(&'static str),
}

struct Tester<'a, 'b> {
    harness: &'b Harness<'a>,
    original: &'b Counterexample,
    allowance: Allowance,
    deadline: Instant,
    tries: usize,
}

pub fn reduce(search: &Search, original: &Counterexample, budget: Duration) -> Reduction {
    let (harness, deadline) = (search.harness, Instant::now() + budget);
    let Ok(input) = str::from_utf8(&original.input) else {
        return Reduction::Declined("it is no UTF-8 text");
    };
    let mut tester =
        Tester { harness, original, allowance: allowance(harness, original), deadline, tries: 0 };
    if tester.first_failing(&[input.into()]).is_none() {
        return Reduction::Declined(match original.record.verdict {
            _ if harness.is_stopped() => "the run was interrupted",
            Verdict::TimeLimit => "the solver is only just too slow on it",
            _ => "the solver does not fail on it in the same way each time",
        });
    }
    let samples = samples(search, original.seed, Instant::now() + budget / 3);
    match shrink(input, &samples, !harness.roles.kit.validators.is_empty(), &mut tester) {
        Some(small) => Reduction::Done {
            input: small.into(),
            tries: tester.tries,
            is_cut_short: tester.is_out_of_time(),
        },
        None => Reduction::Declined("its counts were not made out, and there is no validator"),
    }
}

fn allowance(harness: &Harness, original: &Counterexample) -> Allowance {
    let (mut seat, usual) = (harness.seat(0), harness.allowance());
    let patient = |time: Duration, most: Duration| (time * PATIENCE).max(LEAST_TIME).min(most);
    let solver = match &original.record.usage {
        Some(usage) if original.record.verdict != Verdict::TimeLimit => {
            patient(usage.cpu, usual.solver)
        }
        _ => usual.solver.mul_f64(TIME_MARGIN),
    };
    let taken = seat.put(&original.input).and_then(|()| seat.solve(usual));
    Allowance {
        reference: taken.map_or(usual.reference, |it| patient(it, usual.reference)),
        solver,
    }
}

/// Other outputs of the generator, from half the original's size to all of it.
fn samples(search: &Search, seed: u64, deadline: Instant) -> Vec<String> {
    let (seeds, mut seat, mut bytes) = (&search.seeds, search.harness.seat(0), 0);
    let size = seeds.telling_size(seed);
    let sample = |other: u64| {
        let size = (size - size / 6 * (other % 4)).max(*seeds.sizes.start());
        seat.generate(&seeds.arguments_at(other, size)).ok()?;
        String::from_utf8(seat.input().ok()?).ok()
    };
    let has_room = |sample: &String| {
        let had_room = bytes < MOST_SAMPLE_BYTES;
        bytes += sample.len();
        had_room
    };
    (1..=SAMPLES)
        .take_while(|_| Instant::now() < deadline)
        .filter_map(sample)
        .take_while(has_room)
        .collect()
}

impl Tester<'_, '_> {
    fn fails(&self, seat: &mut Seat, input: &str) -> Result<bool> {
        seat.put(input.as_bytes())?;
        seat.validate()?;
        seat.solve(self.allowance)?;
        let is_alike = is_alike(
            &seat.judge(self.original.solver, self.allowance, true)?,
            &self.original.record,
        );
        Ok(is_alike && seat.check_reference(self.allowance).is_ok())
    }
}

fn is_alike(one: &TestResult, other: &TestResult) -> bool {
    let exit = |row: &TestResult| {
        row.usage
            .as_ref()
            .filter(|_| row.verdict == Verdict::RuntimeError)
            .map(|it| it.exit.clone())
    };
    one.verdict == other.verdict && exit(one) == exit(other)
}

impl Oracle for Tester<'_, '_> {
    fn width(&self) -> usize {
        self.harness.batch.pool.width()
    }

    fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
        self.tries += candidates.len();
        self.harness.batch.show_activity(&format!(
            "shrinking: candidate {}, of {} bytes",
            self.tries,
            candidates[0].len()
        ));
        // Whatever else goes wrong on a candidate only rules it out.
        let fails = |worker| {
            candidates.get(worker).is_some_and(|it: &String| {
                self.fails(&mut self.harness.seat(worker), it).unwrap_or(false)
            })
        };
        self.harness.batch.pool.on_each(fails).into_iter().position(|it| it)
    }

    fn is_out_of_time(&self) -> bool {
        self.harness.is_stopped() || Instant::now() > self.deadline
    }
}
