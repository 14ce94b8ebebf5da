//! Times solvers against each other, one test run at a time.
//!
//! In each round, every solver runs on every case. The solvers run a case one right after another,
//! so that a change in the machine affects them alike, and in random order, so that none gains from
//! its position.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::context::RunContext;
use super::programs::BuiltSolver;
use super::progress::Event;
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{Case, Series, Usage, Verdict, WarmRuns};
use crate::stats::median;

/// Notices a timing in which some runs start warm and others cold. It has to begin again, all cold.
#[derive(Default)]
pub struct Starts {
    has_warm: bool,
    has_cold: bool,
}

impl Starts {
    pub fn add(&mut self, usage: &Usage) {
        self.has_warm |= usage.is_warm;
        self.has_cold |= !usage.is_warm;
    }

    pub fn are_mixed(&self) -> bool {
        self.has_warm && self.has_cold
    }
}

/// Times solvers of one problem until `is_settled` accepts the timings or the budget is spent.
/// Returns one series for each solver.
pub fn time(
    context: &RunContext,
    solvers: &[BuiltSolver],
    budget: Duration,
    is_settled: impl Fn(&[Series]) -> bool,
) -> Result<Vec<Series>> {
    let time = |worker: &mut Worker| time_alike(context, worker, solvers, budget, &is_settled);
    let mut worker = context.worker();
    match time(&mut worker)? {
        Some(all_series) => Ok(all_series),
        None => Ok(worker.with_warm_runs(WarmRuns::Helpers, time)?.unwrap_or_default()),
    }
}

/// Does what `time` does. Returns `None` as soon as warm and cold runs have been mixed.
fn time_alike(
    context: &RunContext,
    worker: &mut Worker,
    solvers: &[BuiltSolver],
    budget: Duration,
    is_settled: impl Fn(&[Series]) -> bool,
) -> Result<Option<Vec<Series>>> {
    let problem = solvers[0].problem;
    let mut starts = Starts::default();
    let started = Instant::now();
    let mut all_series = Vec::new();
    for built in solvers {
        all_series.push(Series { name: built.solver.name.clone(), ..Series::default() });
    }
    let mut next_check = 0;
    for round in 0u32.. {
        let spent = started.elapsed();
        context.progress.show(Event::Timing { problem: &problem.name, round, spent, budget });
        run_round(worker, solvers, &problem.cases, &mut all_series, &mut starts)?;
        if starts.are_mixed() {
            return Ok(None);
        }
        let spent = started.elapsed();
        // Judging has warmed the caches already, so the first round is a warm-up only if it is cheap.
        if round == 0 && spent < budget / 20 {
            for series in &mut all_series {
                series.rounds.clear();
            }
        }
        let passing = all_series.iter().filter(|series| series.failure.is_none()).count();
        let next_round_fits = spent + spent / (round + 1) <= budget;
        if passing < 2 || !next_round_fits {
            break;
        }
        // A check sorts all rounds so far, so checks become rarer.
        if round >= next_check {
            next_check = round + round / 32;
            if is_settled(&all_series) {
                break;
            }
        }
    }
    Ok(Some(all_series))
}

fn run_round(
    worker: &mut Worker,
    solvers: &[BuiltSolver],
    cases: &[Case],
    all_series: &mut [Series],
    starts: &mut Starts,
) -> Result<()> {
    let mut times = vec![vec![0.0; cases.len()]; solvers.len()];
    for case in shuffled(cases.len()) {
        for solver in shuffled(solvers.len()) {
            let series = &mut all_series[solver];
            if series.failure.is_some() {
                continue;
            }
            let result = solvers[solver].run(worker, &cases[case]);
            ensure!(
                result.verdict != Verdict::JudgeError,
                "cannot time {}: {}",
                result.solver,
                result.message
            );
            match &result.usage {
                Some(usage) if !result.verdict.is_failure() => {
                    // A clock that is too coarse to see the run must not cause a division by zero.
                    times[solver][case] = usage.cpu.as_secs_f64().max(1e-6);
                    series.peak_memory = series.peak_memory.max(usage.memory);
                    series.is_warm = usage.is_warm;
                    starts.add(usage);
                }
                _ => series.failure = Some(result),
            }
        }
        if starts.are_mixed() {
            return Ok(());
        }
    }
    for (series, times) in all_series.iter_mut().zip(times) {
        if series.failure.is_none() {
            series.rounds.push(times);
        }
    }
    Ok(())
}

/// Estimates the CPU seconds that pass before the solver's own work begins, from an empty input.
pub fn start_up_time(context: &RunContext, built: BuiltSolver) -> Result<f64> {
    let folder = context.host.folder()?;
    let case = Case { input: folder.path().join("empty"), ..Case::default() };
    File::create(&case.input)?;
    // A solver may work, or loop, without any input. More than this is not start-up.
    let most = Duration::from_millis(if built.programs.solver.has_runtime() { 200 } else { 3 });
    let test = built.on(&case).with_time_limit(most);
    let programs = TestPrograms { checker: None, interactor: None, ..built.programs };
    let mut worker = context.worker();
    let run = |worker: &mut Worker| judge::run_test(worker, test, programs);
    let runs = (0..3).filter_map(|_| worker.with_warm_runs(WarmRuns::None, run).usage);
    let typical = median(runs.map(|usage| usage.cpu.as_secs_f64()));
    Ok(typical.filter(|&time| time < most.as_secs_f64()).unwrap_or(0.0))
}

fn shuffled(count: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    fastrand::shuffle(&mut order);
    order
}
