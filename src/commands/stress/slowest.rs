//! Searches for the input on which a solver takes longest.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::harness::{Counterexample, Slot};
use super::search::StressSearch;
use crate::model::TestResult;

/// One timing among other runs may be chance, so this many of the slowest are timed again alone.
const CANDIDATES: usize = 5;
const ROUNDS: usize = 3;

/// The slowest input, or the first on which the solver crashes or exceeds a limit.
pub fn slowest(search: &StressSearch) -> Result<Option<Counterexample>> {
    let candidates = Mutex::new(Vec::new());
    let failed = search.first(search.options.first_seed, |slot, seed| {
        slot.generate(&search.options.seeds.arguments(seed))?;
        let result = slot.time()?;
        let mut candidates = candidates.lock();
        candidates.push((cpu(&result), seed));
        candidates.sort_by_key(|&candidate| Reverse(candidate));
        candidates.truncate(CANDIDATES);
        Ok(search.is_wanted(&result).then_some(seed))
    })?;
    let seeds = match failed {
        Some(seed) => vec![seed],
        None => candidates.into_inner().into_iter().map(|(_, seed)| seed).collect(),
    };

    let mut slot = search.harness.slot(0);
    let mut timed = Vec::new();
    for seed in seeds {
        if !search.harness.context.is_cancelled() {
            timed.push(
                time_alone(search, &mut slot, seed).with_context(|| search.describe_seed(seed))?,
            );
        }
    }
    Ok(timed.into_iter().max_by_key(|found| cpu(&found.result)))
}

/// The input of a seed, with the median of a few runs.
fn time_alone(search: &StressSearch, slot: &mut Slot, seed: u64) -> Result<Counterexample> {
    slot.generate(&search.options.seeds.arguments(seed))?;
    slot.validate()?;
    let mut results = (0..ROUNDS).map(|_| slot.time()).collect::<Result<Vec<_>>>()?;
    results.sort_by_key(cpu);
    Ok(Counterexample {
        seed,
        input: slot.input()?,
        solver: 0,
        result: results.swap_remove(ROUNDS / 2),
    })
}

fn cpu(result: &TestResult) -> Duration {
    result.usage.as_ref().map_or(Duration::ZERO, |usage| usage.cpu)
}
