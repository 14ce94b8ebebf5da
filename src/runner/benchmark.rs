//! Times solvers against each other, one test run at a time.
//!
//! In each round, every solver runs on every case. The solvers run a case one right after another,
//! so that a change in the machine affects them alike, and in random order, so that none gains from
//! its position.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::context::RunContext;
use super::meter::Counts;
use super::programs::BuiltSolver;
use super::progress::Event;
use crate::exec;
use crate::fs::Stamp;
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{Case, Program, Series, Usage, Verdict, WarmRuns};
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

/// Times solvers of one problem on the cases with these ascending indexes, until `is_settled` accepts
/// the timings or the budget is spent. Returns one series for each solver.
pub fn time(
    context: &RunContext,
    solvers: &[BuiltSolver],
    cases: &[usize],
    budget: Duration,
    is_settled: impl Fn(&[Series]) -> bool,
) -> Result<Vec<Series>> {
    reload_executables(solvers);
    let time =
        |worker: &mut Worker| Timing::new(context, solvers, cases).run(worker, budget, &is_settled);
    let mut worker = context.worker();
    match time(&mut worker)? {
        Some(all_series) => Ok(all_series),
        None => Ok(worker.with_warm_runs(WarmRuns::Helpers, time)?.unwrap_or_default()),
    }
}

/// Has the solvers' executables read from disk again, so that all are in memory in the same way. One
/// that was just written starts some 50 µs slower than one that was read, which a long timing detects.
pub fn reload_executables(solvers: &[BuiltSolver]) {
    for built in solvers {
        let mut places = Vec::from_iter(built.programs.solver.own_folders());
        if let Program::Executable(path) = &built.solver.program {
            places.push(path);
        }
        for entry in places.into_iter().flat_map(WalkDir::new).flatten() {
            if Stamp::of(entry.path()).is_some_and(|stamp| stamp.is_file() && stamp.is_executable())
            {
                // A program that cannot be read may still be run.
                let _ = exec::reload(entry.path());
            }
        }
    }
}

struct Timing<'a> {
    context: &'a RunContext,
    solvers: &'a [BuiltSolver<'a>],
    cases: &'a [usize],
    all_series: Vec<Series>,
    starts: Starts,
    counts: Counts,
}

impl<'a> Timing<'a> {
    fn new(context: &'a RunContext, solvers: &'a [BuiltSolver<'a>], cases: &'a [usize]) -> Self {
        let mut all_series = Vec::new();
        for built in solvers {
            all_series.push(Series {
                name: built.solver.name.clone(),
                metric: context.meter.metric(),
                cases: cases.into(),
                ..Series::default()
            });
        }
        let (starts, counts) = Default::default();
        Self { context, solvers, cases, all_series, starts, counts }
    }

    /// Does what `time` does. Returns `None` as soon as warm and cold runs have been mixed.
    fn run(
        mut self,
        worker: &mut Worker,
        budget: Duration,
        is_settled: impl Fn(&[Series]) -> bool,
    ) -> Result<Option<Vec<Series>>> {
        let problem = &self.solvers[0].problem.name;
        let started = Instant::now();
        let mut next_check = 0;
        for round in 0u32.. {
            let spent = started.elapsed();
            self.context.progress.show(Event::Timing { problem, round, spent, budget });
            self.run_round(worker)?;
            if self.starts.are_mixed() {
                return Ok(None);
            }
            let spent = started.elapsed();
            // Judging has warmed the caches already, so the first round is a warm-up only if it is cheap.
            if round == 0 && spent < budget / 20 {
                for series in &mut self.all_series {
                    series.rounds.clear();
                    series.system = Duration::ZERO;
                    series.page_faults = 0;
                }
            }
            let passing = self.all_series.iter().filter(|series| series.failure.is_none()).count();
            let next_round_fits = spent + spent / (round + 1) <= budget;
            if passing < 2 || !next_round_fits {
                break;
            }
            // A check sorts all rounds so far, so checks become rarer.
            if round >= next_check {
                next_check = round + round / 32;
                if is_settled(&self.all_series) {
                    break;
                }
            }
        }
        Ok(Some(self.all_series))
    }

    fn run_round(&mut self, worker: &mut Worker) -> Result<()> {
        let mut rounds = vec![vec![0.0; self.cases.len()]; self.solvers.len()];
        for position in shuffled(self.cases.len()) {
            for solver in shuffled(self.solvers.len()) {
                if self.all_series[solver].failure.is_none() {
                    rounds[solver][position] =
                        self.measure(worker, solver, self.cases[position])?;
                }
            }
            if self.starts.are_mixed() {
                return Ok(());
            }
        }
        for (series, round) in self.all_series.iter_mut().zip(rounds) {
            if series.failure.is_none() {
                series.rounds.push(round);
            }
        }
        Ok(())
    }

    /// The seconds or instructions of one run. If the solver fails, its series records that.
    fn measure(&mut self, worker: &mut Worker, solver: usize, case: usize) -> Result<f64> {
        let built = self.solvers[solver];
        let counts = self.counts.of(solver, case);
        let case = &built.problem.cases[case];
        let mut result = built.run(worker, case);
        ensure!(
            result.verdict != Verdict::JudgeError,
            "cannot time {}: {}",
            result.solver,
            result.message
        );
        self.context.meter.add_count(
            worker,
            built.on(case),
            built.programs,
            &mut result,
            counts,
        )?;
        let series = &mut self.all_series[solver];
        let Some(usage) = result.usage.as_ref().filter(|_| result.has_finished()) else {
            series.failure = Some(result);
            return Ok(0.0);
        };
        series.system += usage.system;
        series.page_faults += usage.page_faults;
        series.peak_memory = series.peak_memory.max(usage.memory);
        series.is_warm = usage.is_warm;
        self.starts.add(usage);
        Ok(series.metric.of(usage).unwrap_or_default())
    }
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
