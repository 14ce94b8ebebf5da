//! Finds the time limit of a problem that gives none, from the solvers that must finish in time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Batch, BuiltSolver, Judging, Plan, Prepared};
use crate::build::Runnable;
use crate::cache::{Fingerprint, Inputs, test_fingerprint};
use crate::exec::host_name;
use crate::model::{
    Case, Condition, Diagnostic, Expectation, LimitInference, Problem, Settings, Solver,
    TestResult, TestRun, Verdict,
};
use crate::text::{counted, problem_prefix};
use crate::units::{show_duration, show_limit};

/// The time that a solver gets while there is no limit yet.
const CEILING: Duration = Duration::from_secs(60);

/// Rows that were judged on the way, by their keys.
pub type Measured = HashMap<[String; 3], TestResult>;

/// The slowest run of a problem's witnesses.
#[derive(Serialize, Deserialize)]
struct Slowest {
    cpu: Duration,
    solver: String,
    case: String,
    /// How many of them could not be measured.
    absent: usize,
}

impl Batch<'_> {
    pub(super) fn infer_limits(&self, problems: &[Problem]) -> Measured {
        let mut measured = Measured::new();
        for problem in problems {
            let Some((rule, inference)) = problem.limit_rule.as_ref().zip(problem.inference())
            else {
                continue;
            };
            if inference.found.get().is_some() || self.host.cancel.is_requested() {
                continue;
            }
            let trials: Vec<Problem> =
                inference.witnesses.iter().map(|it| trial(problem, inference, it)).collect();
            let prepared = self.build_programs(&trials);
            let slowest = self.slowest(problem, &prepared, &mut measured);
            if self.host.cancel.is_requested() {
                break;
            }
            let Some(Slowest { cpu, solver, case, absent }) = slowest else {
                let limit =
                    show_limit(*inference.found.get_or_init(|| problem.settings.time_limit));
                self.note(&Diagnostic::warning(format!(
                    "{}no accepted solver could be timed, so the time limit is {limit}; `-t` gives another",
                    problem_prefix(&problem.name)
                )));
                continue;
            };
            let limit = inference
                .found
                .get_or_init(|| rounded_up(cpu.mul_f64(rule.headroom), inference.step));
            let without = if absent == 0 {
                String::new()
            } else {
                format!(", without {} that could not be timed", counted(absent, "solver"))
            };
            self.note(&Diagnostic::info(format!(
                "{}the time limit is {}, inferred from {} times the {} that {solver} took on {case}{without}",
                problem_prefix(&problem.name),
                show_limit(*limit),
                rule.headroom,
                show_duration(cpu)
            )));
        }
        measured
    }

    /// A run that does not judge all the witnesses anyway takes what an earlier one found.
    fn slowest(
        &self,
        problem: &Problem,
        prepared: &Prepared,
        measured: &mut Measured,
    ) -> Option<Slowest> {
        let trials = prepared.problems;
        let key = self.trials_key(prepared);
        let is_judged = |witness: &Solver| {
            problem
                .solvers
                .iter()
                .any(|it| it.name == witness.name && it.program.path() == witness.program.path())
        };
        let is_whole = problem.unselected.is_empty()
            && trials.iter().flat_map(|it| &it.solvers).all(is_judged);
        if !is_whole && let Some(known) = key.and_then(|key| self.cache().recall(key)) {
            return Some(known);
        }

        let results = self.judge(prepared, Judging::default()).to_vec();
        let counts =
            |row: &&TestResult| row.verdict.is_decided() && row.verdict != Verdict::TimeLimit;
        // A witness that crashes or errs says nothing of how long the problem takes.
        let witnesses = problem.inference().map_or(&[][..], |it| &it.witnesses);
        let is_sound = |row: &&TestResult| {
            witnesses.iter().any(|it| {
                it.name == row.solver && !it.expectation_on(&row.case).is_violated_by(row.verdict)
            })
        };
        let runs = || {
            results
                .iter()
                .filter(counts)
                .filter(is_sound)
                .filter_map(|row| Some((row, row.usage.as_ref()?.cpu)))
        };
        for (job, row) in Plan::new(trials).jobs().zip(&results).filter(|(_, row)| counts(row)) {
            measured.extend(
                is_judged(job.solver).then(|| (row.names().map(String::from), row.clone())),
            );
        }
        let (row, cpu) = runs().max_by_key(|&(_, cpu)| cpu)?;
        let is_absent =
            |trial: &&Problem| runs().all(|(row, _)| row.solver != trial.solvers[0].name);
        let slowest = Slowest {
            cpu,
            solver: row.solver.clone(),
            case: row.case.clone(),
            absent: trials.iter().filter(is_absent).count(),
        };
        if let Some(key) = key.filter(|_| !self.host.cancel.is_requested()) {
            self.cache().remember(key, &slowest, run_inputs(prepared));
        }
        Some(slowest)
    }

    /// The fingerprint of all the tests that a limit is inferred from, on this machine.
    fn trials_key(&self, trials: &Prepared) -> Option<Fingerprint> {
        let mut parts = Vec::new();
        for BuiltSolver { problem, solver, programs } in trials.entrants().flatten() {
            let [checker, interactor] = [programs.checker, programs.interactor]
                .map(|program| program.map(Runnable::fingerprint));
            parts.push(test_fingerprint::of_rules(problem, checker, interactor));
            parts.push(test_fingerprint::of_solver(solver, programs.solver.fingerprint()));
            for case in problem.cases.iter() {
                parts.push(test_fingerprint::of_case(self.cache(), case).ok()?);
            }
        }
        Some(Fingerprint::of((host_name(), parts)))
    }
}

/// All that the programs have used when they ran, if that is known.
fn run_inputs(trials: &Prepared) -> Option<Inputs> {
    let mut inputs = Inputs::default();
    for BuiltSolver { programs, .. } in trials.entrants().flatten() {
        for program in
            [Some(programs.solver), programs.checker, programs.interactor].into_iter().flatten()
        {
            inputs.extend(&program.run_inputs.all()?);
        }
    }
    Some(inputs)
}

/// The row as it would be had it been judged under the limit, if it would be the same run.
pub fn reused(measured: &Measured, job: TestRun) -> Option<TestResult> {
    job.problem.inference().filter(|_| !job.problem.settings.is_debug)?;
    let row =
        measured.get(&[&job.problem.name, &job.solver.name, &job.case.name].map(String::clone))?;
    let TestResult { expected, time_limit, coverage, .. } = TestResult::new(job, row.verdict, "");
    (Some(row.usage.as_ref()?.cpu) <= time_limit).then(|| TestResult {
        expected,
        time_limit,
        coverage,
        ..row.clone()
    })
}

/// One witness on the cases that it must finish. It stops only where it reaches the ceiling.
fn trial(problem: &Problem, inference: &LimitInference, witness: &Solver) -> Problem {
    let must_finish =
        |case: &&Case| witness.expectation_on(&case.name).is_violated_by(Verdict::TimeLimit);
    let expectation = Expectation::new(&[Verdict::TimeLimit], &Verdict::ALL);
    let messages =
        witness.requirements.iter().filter(|it| matches!(it.condition, Condition::Says(_)));
    Problem {
        cases: Arc::new(inference.cases.iter().filter(must_finish).cloned().collect()),
        solvers: vec![Solver {
            expectation,
            requirements: messages.cloned().collect(),
            ..witness.clone()
        }],
        checker: problem.checker.clone(),
        interactor: problem.interactor.clone(),
        settings: Settings {
            time_limit: CEILING,
            overrun: None,
            is_debug: false,
            stop_early: true,
            explained: Vec::new(),
            ..problem.settings.clone()
        },
        ..problem.without_parts()
    }
}

fn rounded_up(time: Duration, step: Duration) -> Duration {
    step * time.as_nanos().div_ceil(step.as_nanos().max(1)).clamp(1, u32::MAX.into()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_at_least_one_whole_step() {
        let rounded =
            |ms| rounded_up(Duration::from_millis(ms), Duration::from_millis(250)).as_millis();
        assert_eq!([0, 250, 251, 1000].map(rounded), [250, 250, 500, 1000]);
    }
}
