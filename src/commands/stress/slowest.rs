//! Searches for the input on which a solver takes longest.

use parking_lot::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};

use super::harness::{Counterexample, Seat};
use super::search::Search;
use crate::model::TestResult;

/// One timing beside other runs may be chance, so this many of the slowest are timed again alone.
const FINALISTS: usize = 5;
const ROUNDS: usize = 3;

/// An input on which the solver crashes or passes a limit ends the search.
pub fn slowest(search: &Search) -> Result<Option<Counterexample>> {
    let (harness, finalists) = (search.harness, Mutex::new(Vec::new()));
    let cpu = |row: &TestResult| row.usage.as_ref().map_or(Duration::ZERO, |it| it.cpu);
    let time = |seat: &mut Seat| seat.judge(0, harness.allowance(), false);
    let failed = search.first(search.effort.first_seed, |seat, seed| {
        seat.generate(&search.seeds.arguments(seed))?;
        let row = time(seat)?;
        let mut finalists = finalists.lock();
        finalists.push((cpu(&row), seed));
        finalists.sort_by(|a, b| b.cmp(a));
        finalists.truncate(FINALISTS);
        Ok(search.is_wanted(&row).then_some(seed))
    })?;
    let finalists = finalists.into_inner();
    let seeds = failed.map_or_else(|| finalists.iter().map(|it| it.1).collect(), |seed| vec![seed]);

    let mut seat = harness.seat(0);
    let mut time_alone = |seed: u64| {
        seat.generate(&search.seeds.arguments(seed))?;
        seat.validate()?;
        let mut rows = (0..ROUNDS).map(|_| time(&mut seat)).collect::<Result<Vec<_>>>()?;
        rows.sort_by_key(cpu);
        anyhow::Ok(Counterexample {
            seed,
            input: seat.input()?,
            solver: 0,
            record: rows.swap_remove(ROUNDS / 2),
        })
    };
    let timed = seeds
        .into_iter()
        .filter(|_| !harness.is_stopped())
        .map(|seed| time_alone(seed).with_context(|| search.problem_prefix(seed)));
    Ok(timed.collect::<Result<Vec<_>>>()?.into_iter().max_by_key(|it| cpu(&it.record)))
}
