//! Times solvers against each other, one run at a time.
//!
//! In each round, every solver runs on every case. The solvers take a case one right after another,
//! so that a change in the machine hits them alike, and in shuffled order, so that none gains from
//! its place.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::prepare::BuiltSolver;
use super::{Batch, Event};
use crate::judge::{Judge, Programs};
use crate::model::{Case, Series, TestRun, Verdict};
use crate::stats::median;

/// What is left of a timing when it ends.
pub struct Timings {
    /// One for each entrant, in their order.
    pub series: Vec<Series>,
    pub elapsed: Duration,
}

/// Whether a timing needs more rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Settled,
    /// More would help, while the budget lasts.
    Open,
}

impl Batch<'_> {
    /// Goes on for as long as `progress` asks.
    pub fn time(
        &self,
        entrants: &[BuiltSolver],
        cases: &[&Case],
        budget: Duration,
        progress: impl Fn(&[Series]) -> Progress,
    ) -> Result<Timings> {
        let court = self.quiet_court();
        let mut judge = Judge::new(&court);
        let started = Instant::now();
        let mut series: Vec<Series> = entrants
            .iter()
            .map(|it| Series { name: it.solver.name.clone(), ..Series::default() })
            .collect();
        let mut next_look = 0;
        for round in 0u32.. {
            (self.observe)(Event::Timing {
                problem: &entrants[0].problem.name,
                spent: started.elapsed(),
                budget,
                round,
            });
            self.run_round(&mut judge, entrants, cases, &mut series)?;
            // Judging has warmed the caches already, so only a cheap round is spent on the rest.
            if round == 0 && started.elapsed() < budget / 20 {
                series.iter_mut().for_each(|series| series.rounds.clear());
            }
            let is_out_of_time = started.elapsed() + started.elapsed() / (round + 1) > budget;
            if series.iter().filter(|it| it.failure.is_none()).count() < 2 {
                break;
            }
            // Looking sorts all rounds so far, so it is done ever less often.
            if round >= next_look || is_out_of_time {
                next_look = round + round / 32;
                match progress(&series) {
                    Progress::Settled => break,
                    Progress::Open if is_out_of_time => break,
                    Progress::Open => {}
                }
            }
        }
        Ok(Timings { series, elapsed: started.elapsed() })
    }

    fn run_round(
        &self,
        judge: &mut Judge,
        entrants: &[BuiltSolver],
        cases: &[&Case],
        series: &mut [Series],
    ) -> Result<()> {
        let mut times = vec![vec![0.0; cases.len()]; entrants.len()];
        for case in shuffled(cases.len()) {
            for index in shuffled(entrants.len())
                .filter(|&index| series[index].failure.is_none())
                .collect::<Vec<_>>()
            {
                let BuiltSolver { problem, solver, programs } = entrants[index];
                let record = judge.judge(TestRun { problem, solver, case: cases[case] }, programs);
                match &record.usage {
                    _ if record.verdict == Verdict::JudgeError => {
                        bail!("cannot time {}: {}", solver.name, record.message)
                    }
                    Some(usage) if !record.verdict.is_failure() => {
                        // A clock that is too coarse to see the run must not lead to a division by zero.
                        times[index][case] = usage.cpu.as_secs_f64().max(1e-6);
                        series[index].peak_memory = series[index].peak_memory.max(usage.memory);
                    }
                    _ => series[index].failure = Some(record),
                }
            }
        }
        for (series, times) in series.iter_mut().zip(times).filter(|(it, _)| it.failure.is_none()) {
            series.rounds.push(times);
        }
        Ok(())
    }

    /// About how many CPU seconds of each run pass before the solver's own work begins.
    pub fn start_up_time(&self, entrant: BuiltSolver) -> Result<f64> {
        let folder = self.host.folder()?;
        let case = Case { input: folder.path().join("empty"), ..Case::default() };
        File::create(&case.input)?;
        // A solver may work, or loop, with no input. More than this is not start-up.
        let plausible =
            Duration::from_millis(if entrant.programs.solver.has_runtime() { 200 } else { 3 });
        let mut problem = entrant.problem.without_parts();
        problem.settings.time_limit = plausible;
        let court = self.quiet_court();
        let mut judge = Judge::new(&court);
        let job = TestRun { problem: &problem, solver: entrant.solver, case: &case };
        let alone = Programs { checker: None, interactor: None, ..entrant.programs };
        let times = (0..3).filter_map(|_| judge.judge(job, alone).usage).map(|usage| usage.cpu);
        let typical = median(times.map(|time| time.as_secs_f64()));
        Ok(typical.filter(|&time| time < plausible.as_secs_f64()).unwrap_or(0.0))
    }
}

fn shuffled(count: usize) -> impl Iterator<Item = usize> {
    let mut order: Vec<usize> = (0..count).collect();
    fastrand::shuffle(&mut order);
    order.into_iter()
}
