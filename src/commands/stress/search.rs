//! Tries seeds in order on all workers. The result is the smallest seed that fails, in any order of runs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::harness::{Counterexample, Harness, Slot};
use super::options::StressOptions;
use super::sanity;
use crate::model::{TestResult, Verdict};

/// The inputs of this many seeds are validated even if nothing fails on them.
const ALWAYS_VALIDATED: u64 = 20;

/// What a search has done.
#[derive(Clone, Default)]
pub struct SearchStats {
    pub tries: u64,
    pub elapsed: Duration,
    /// The failures that were not searched for.
    pub ignored: BTreeMap<Verdict, usize>,
    /// The lengths of the shortest and the longest input.
    pub bytes: Option<(u64, u64)>,
}

pub struct StressSearch<'a> {
    pub harness: &'a Harness<'a>,
    pub options: &'a StressOptions,
    /// Whether the generator's inputs vary. If they do not, finding nothing proves nothing.
    pub inputs_vary: bool,
    pub stats: Mutex<SearchStats>,
    started: Instant,
    has_answers: AtomicBool,
}

impl<'a> StressSearch<'a> {
    /// Tests the generator and the checker, and starts the clock.
    pub fn new(harness: &'a Harness<'a>, options: &'a StressOptions) -> Result<Self> {
        let inputs_vary = sanity::test_generator(harness, &options.seeds, options.first_seed)?;
        sanity::test_checker(harness, &options.seeds, options.first_seed)?;
        Ok(Self {
            harness,
            options,
            inputs_vary,
            stats: Mutex::default(),
            started: Instant::now(),
            has_answers: false.into(),
        })
    }

    /// The first input on which a solver fails.
    pub fn run(&self) -> Result<Option<Counterexample>> {
        let harness = self.harness;
        let mut from = self.options.first_seed;
        while let Some(found) = self.first(from, |slot, seed| self.try_seed(slot, seed))? {
            if found.result.verdict != Verdict::TimeLimit {
                return Ok(Some(found));
            }
            // Solvers slow each other down, so this one must be too slow alone as well.
            let alone = self.try_seed(&mut harness.slot(0), found.seed);
            if let Some(confirmed) = alone.with_context(|| self.describe_seed(found.seed))? {
                return Ok(Some(confirmed));
            }
            from = found.seed + 1;
        }
        let compares_with_answers = harness.reference.is_some() && !harness.problem.has_judge();
        let all_were_blank = self.stats.lock().tries > 0 && !self.has_answers();
        ensure!(
            !(compares_with_answers && all_were_blank) || harness.context.is_cancelled(),
            "the reference never printed anything; if it writes to a file, see --output-file"
        );
        Ok(None)
    }

    /// Whether the reference has printed more than white space for some input.
    pub fn has_answers(&self) -> bool {
        self.has_answers.load(SeqCst)
    }

    /// The result of the smallest seed for which `attempt` finds something or fails.
    pub fn first<T: Send>(
        &self,
        from: u64,
        attempt: impl Fn(&mut Slot, u64) -> Result<Option<T>> + Sync,
    ) -> Result<Option<T>> {
        let StressOptions { first_seed, tries, budget, .. } = *self.options;
        let context = self.harness.context;
        let next = AtomicU64::new(from);
        let end = AtomicU64::new(tries.map_or(u64::MAX, |tries| first_seed.saturating_add(tries)));
        let finds = context.pool.on_each(|thread| {
            let mut slot = self.harness.slot(thread);
            while !context.is_cancelled()
                && budget.is_none_or(|budget| self.started.elapsed() < budget)
            {
                let seed = next.fetch_add(1, SeqCst);
                if seed >= end.load(SeqCst) {
                    break;
                }
                context.show_activity(&format!("trying seed {seed}"));
                if let Some(found) = attempt(&mut slot, seed).transpose() {
                    end.fetch_min(seed, SeqCst);
                    return Some((seed, found));
                }
            }
            None
        });

        let mut stats = self.stats.lock();
        stats.elapsed = self.started.elapsed();
        match finds.into_iter().flatten().min_by_key(|&(seed, _)| seed) {
            // A test run that an interrupt has stopped says nothing.
            Some((seed, found)) if !context.is_cancelled() => {
                stats.tries = seed + 1 - first_seed;
                found.map(Some).with_context(|| self.describe_seed(seed))
            }
            _ => {
                stats.tries = next.into_inner().min(end.into_inner()) - first_seed;
                Ok(None)
            }
        }
    }

    /// Whether the search is for this result. Other failures are counted.
    pub fn is_wanted(&self, result: &TestResult) -> bool {
        let verdict =
            if result.verdict == Verdict::Partial { Verdict::WrongAnswer } else { result.verdict };
        let is_wanted = self.options.wanted.contains(&verdict);
        if !is_wanted && verdict.is_failure() {
            *self.stats.lock().ignored.entry(verdict).or_default() += 1;
        }
        is_wanted
    }

    pub fn describe_seed(&self, seed: u64) -> String {
        format!("on the input of `{}`", self.harness.command(self.options.seeds.arguments(seed)))
    }

    fn try_seed(&self, slot: &mut Slot, seed: u64) -> Result<Option<Counterexample>> {
        slot.generate(&self.options.seeds.arguments(seed))?;
        let length = slot.input_length()?;
        let mut stats = self.stats.lock();
        let (shortest, longest) = stats.bytes.unwrap_or((length, length));
        stats.bytes = Some((shortest.min(length), longest.max(length)));
        drop(stats);
        let found = self.try_solvers(slot, seed);
        // A failure on an invalid input is the generator's error.
        if !matches!(found, Ok(None)) || seed - self.options.first_seed < ALWAYS_VALIDATED {
            slot.validate()?;
        }
        found
    }

    fn try_solvers(&self, slot: &mut Slot, seed: u64) -> Result<Option<Counterexample>> {
        let limits = self.harness.time_limits();
        slot.solve(limits)?;
        if !self.has_answers()
            && slot.answer()?.is_some_and(|answer| !answer.trim_ascii().is_empty())
        {
            self.has_answers.store(true, SeqCst);
        }
        for solver in 0..self.harness.solvers.len() {
            let result = slot.judge(solver, limits)?;
            if self.is_wanted(&result) {
                slot.check_reference(limits)?;
                return Ok(Some(Counterexample { seed, input: slot.input()?, solver, result }));
            }
        }
        Ok(None)
    }
}
