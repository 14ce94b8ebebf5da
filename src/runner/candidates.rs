//! Tries the sources near cases that have no solver, so that the message can name one that passes.
//! The cases stay unjudged.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::context::RunContext;
use super::programs::{BuiltSolver, build};
use super::stored_cases::is_blank;
use crate::discover::Trial;
use crate::judge::{self, Worker};
use crate::model::{Case, Problem, Verdict};

/// The most cases of one problem that are tried.
const MOST_CASES: usize = 10;
const LONGEST_RUN: Duration = Duration::from_secs(2);
/// The fewest sources that are built together. With fewer, no header would be precompiled.
const FEWEST_BUILDS: usize = 8;

/// Tries the problem's solvers in their order, until each case is passed by one. After the
/// `deadline`, only the first is tried.
pub fn try_candidates<'a>(
    context: &RunContext,
    problem: &'a Problem,
    deadline: Instant,
) -> Trial<'a> {
    // Any program that prints nothing passes a blank answer.
    let can_tell = |case: &&Case| {
        case.recipe.is_none()
            && case
                .answer
                .as_deref()
                .is_some_and(|answer| is_blank(answer).is_ok_and(|blank| !blank))
    };
    let mut cases = Vec::from_iter(problem.cases.iter().filter(can_tell).take(MOST_CASES));
    let mut trial = Trial::default();
    let (first, others) = problem.solvers.split_at(problem.solvers.len().min(1));
    let batches = others.chunks(FEWEST_BUILDS.max(context.pool.width()));
    for batch in [first].into_iter().chain(batches) {
        let is_late = trial.tried > 0 && Instant::now() > deadline;
        if cases.is_empty() || is_late || context.is_cancelled() {
            break;
        }
        let sources = batch.iter().map(|solver| &solver.program);
        let programs = build(context, problem.helpers().chain(sources));
        let passed = context.map(batch, |worker, solver| {
            let Ok(built) = programs.solver(problem, solver) else { return Vec::new() };
            passed_cases(worker, built, &cases)
        });
        trial.tried += batch.len();
        let mut results = Vec::from_iter(batch.iter().zip(passed));
        results.sort_by_key(|(_, passed)| Reverse(passed.len()));
        for (solver, mut passed) in results {
            passed.retain(|case| cases.iter().any(|left| left.name == case.name));
            cases.retain(|left| passed.iter().all(|case| case.name != left.name));
            if !passed.is_empty() {
                trial.passes.push((solver, passed));
            }
        }
    }
    trial
}

/// The cases that a solver passes before it first runs out of time.
fn passed_cases<'a>(worker: &mut Worker, built: BuiltSolver, cases: &[&'a Case]) -> Vec<&'a Case> {
    let mut passed = Vec::new();
    for &case in cases {
        let test = built.on(case);
        let test = test.with_time_limit(test.time_limit().min(LONGEST_RUN));
        match judge::run_test(worker, test, built.programs).verdict {
            Verdict::Accepted => passed.push(case),
            Verdict::TimeLimit => break,
            _ => {}
        }
    }
    passed
}
