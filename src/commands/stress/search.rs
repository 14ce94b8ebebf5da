//! Tries seeds in order on all workers. The smallest that fails wins, however the runs interleave.

use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::harness::{Counterexample, Harness, Seat};
use super::sanity::{vet_checker, vet_generator};
use super::seeds::Seeds;
use crate::model::{TestResult, Verdict};

/// The inputs of this many seeds are validated even where nothing fails on them.
const ALWAYS_VALIDATED: u64 = 20;

/// Which seeds are tried, and for how long.
#[derive(Clone, Copy)]
pub struct Effort {
    pub first_seed: u64,
    pub tries: Option<u64>,
    pub budget: Option<Duration>,
}

/// What a search has done.
#[derive(Clone, Default)]
pub struct Tally {
    pub tries: u64,
    pub elapsed: Duration,
    /// The failures that were not searched for.
    pub passed_over: BTreeMap<Verdict, usize>,
}

pub struct Search<'a> {
    pub harness: &'a Harness<'a>,
    pub seeds: Seeds,
    pub effort: Effort,
    /// If they do not, finding nothing proves nothing.
    pub inputs_vary: bool,
    /// The verdicts that end it.
    wanted: &'a [Verdict],
    started: Instant,
    tally: Mutex<Tally>,
    /// Whether the reference has printed anything.
    has_answers: AtomicBool,
}

impl<'a> Search<'a> {
    pub fn new(
        harness: &'a Harness<'a>,
        seeds: Seeds,
        effort: Effort,
        wanted: &'a [Verdict],
    ) -> Result<Self> {
        let inputs_vary = vet_generator(harness, &seeds, effort.first_seed)?;
        vet_checker(harness, &seeds, effort.first_seed)?;
        Ok(Self {
            harness,
            seeds,
            effort,
            inputs_vary,
            wanted,
            started: Instant::now(),
            tally: Mutex::default(),
            has_answers: false.into(),
        })
    }

    /// The first input on which a solver fails.
    pub fn run(&self) -> Result<Option<Counterexample>> {
        let mut from = self.effort.first_seed;
        while let Some(find) = self.first(from, |seat, seed| self.attempt(seat, seed))? {
            from = find.seed + 1;
            // Neighbours slow a solver down, so it must be too slow alone as well.
            let confirmed = match find.record.verdict {
                Verdict::TimeLimit => self
                    .attempt(&mut self.harness.seat(0), find.seed)
                    .with_context(|| self.problem_prefix(find.seed))?,
                _ => Some(find),
            };
            if confirmed.is_some() {
                return Ok(confirmed);
            }
        }
        let is_blind = self.harness.roles.reference.is_some()
            && !self.harness.roles.problem.has_judge()
            && self.tally().tries > 0
            && !self.has_answers();
        ensure!(
            !is_blind || self.harness.is_stopped(),
            "the reference never printed anything; if it writes to a file, see --output-file"
        );
        Ok(None)
    }

    /// Whether the reference has printed more than white space for some input.
    pub fn has_answers(&self) -> bool {
        self.has_answers.load(SeqCst)
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock()
    }

    /// The result of the smallest seed for which `attempt` finds something or fails.
    pub(super) fn first<T: Send>(
        &self,
        from: u64,
        attempt: impl Fn(&mut Seat, u64) -> Result<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let end =
            self.effort.tries.map_or(u64::MAX, |it| self.effort.first_seed.saturating_add(it));
        let (next, end) = (AtomicU64::new(from), AtomicU64::new(end));
        let is_in_time = || {
            !self.harness.is_stopped()
                && self.effort.budget.is_none_or(|it| self.started.elapsed() < it)
        };
        let finds = self.harness.batch.pool.on_each(|worker| {
            let mut seat = self.harness.seat(worker);
            let seeds = std::iter::from_fn(|| is_in_time().then(|| next.fetch_add(1, SeqCst)));
            seeds.take_while(|&seed| seed < end.load(SeqCst)).find_map(|seed| {
                self.harness.batch.show_activity(&format!("trying seed {seed}"));
                let found = attempt(&mut seat, seed).transpose()?;
                end.fetch_min(seed, SeqCst);
                Some((seed, found))
            })
        });
        // A run that was cut short by an interrupt says nothing.
        let first = finds
            .into_iter()
            .flatten()
            .min_by_key(|it| it.0)
            .filter(|_| !self.harness.is_stopped());
        let reached = first.as_ref().map_or(next.into_inner().min(end.into_inner()), |it| it.0 + 1);
        let mut tally = self.tally();
        (tally.tries, tally.elapsed) = (reached - self.effort.first_seed, self.started.elapsed());
        first.map(|(seed, found)| found.with_context(|| self.problem_prefix(seed))).transpose()
    }

    fn attempt(&self, seat: &mut Seat, seed: u64) -> Result<Option<Counterexample>> {
        let allowance = self.harness.allowance();
        seat.generate(&self.seeds.arguments(seed))?;
        let mut examine = || {
            seat.solve(allowance)?;
            if !self.has_answers()
                && seat.answer()?.is_some_and(|answer| !answer.trim_ascii().is_empty())
            {
                self.has_answers.store(true, SeqCst);
            }
            for solver in 0..self.harness.entrants.len() {
                let record = seat.judge(solver, allowance, true)?;
                if self.is_wanted(&record) {
                    seat.check_reference(allowance)?;
                    return Ok(Some(Counterexample { seed, input: seat.input()?, solver, record }));
                }
            }
            Ok(None)
        };
        let found = examine();
        // Nobody is to blame for failing on an input that is not valid.
        if !matches!(found, Ok(None)) || seed - self.effort.first_seed < ALWAYS_VALIDATED {
            seat.validate()?;
        }
        found
    }

    pub(super) fn is_wanted(&self, record: &TestResult) -> bool {
        let verdict =
            if record.verdict == Verdict::Partial { Verdict::WrongAnswer } else { record.verdict };
        let is_wanted = self.wanted.contains(&verdict);
        if !is_wanted && verdict.is_failure() {
            *self.tally().passed_over.entry(verdict).or_default() += 1;
        }
        is_wanted
    }

    pub(super) fn problem_prefix(&self, seed: u64) -> String {
        format!("on the input of `{}`", self.harness.command(self.seeds.arguments(seed)))
    }
}
