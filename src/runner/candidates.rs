//! Tries the sources near cases that have no solver, so that the message can name one that passes.
//! The cases stay unjudged.

use std::cmp::Reverse;
use std::time::Instant;

use super::brief_runs::{brief_test, can_tell_solvers_apart, run_briefly};
use super::context::RunContext;
use super::hints::{build_with_other_option, flags_that_pass};
use super::programs::{BuiltSolver, build};
use crate::discover::{Passed, Trial};
use crate::judge::Worker;
use crate::model::{Case, Problem, Verdict};

/// The most cases of one problem that are tried.
const MOST_CASES: usize = 10;
/// The fewest sources that are built together. With fewer, no header would be precompiled.
const FEWEST_BUILDS: usize = 8;

/// Tries the problem's solvers in their order, until each case is passed by one or the `deadline` has come.
pub fn try_candidates<'a>(
    context: &RunContext,
    problem: &'a Problem,
    deadline: Instant,
) -> Trial<'a> {
    let useful = problem.cases.iter().filter(|case| can_tell_solvers_apart(case));
    let mut cases = Vec::from_iter(useful.take(MOST_CASES));
    let mut trial = Trial::default();
    let (first, others) = problem.solvers.split_at(problem.solvers.len().min(1));
    let batches = others.chunks(FEWEST_BUILDS.max(context.pool.width()));
    for batch in [first].into_iter().chain(batches) {
        if cases.is_empty() || Instant::now() > deadline || context.is_cancelled() {
            break;
        }
        let sources = batch.iter().map(|solver| &solver.program);
        let programs = build(context, problem.helpers().chain(sources));
        let rebuilt = context.map(batch, |_, solver| {
            build_with_other_option(context, &solver.program, programs.get(&solver.program).err()?)
        });
        let tasks = Vec::from_iter(batch.iter().zip(&rebuilt));
        let mut results = context.map(&tasks, |worker, &(solver, rebuilt)| {
            let (mut flags, runnable) = match rebuilt {
                Some((option, runnable)) => (format!(" {option}"), runnable),
                None => (String::new(), programs.get(&solver.program).ok()?),
            };
            let programs = programs.with_helpers(problem, runnable).ok()?;
            let built = BuiltSolver { problem, solver, programs };
            let (passed, other_flags) = run_on(context, worker, built, &cases, deadline);
            flags.extend(other_flags.map(|other| format!(" {other}")));
            Some(Passed { solver, cases: passed, flags })
        });
        trial.tried += batch.len();
        trial.unbuilt += results.iter().filter(|passed| passed.is_none()).count();
        results.sort_by_key(|passed| Reverse(passed.as_ref().map(|passed| passed.cases.len())));
        for mut passed in results.into_iter().flatten() {
            passed.cases.retain(|case| cases.iter().any(|left| left.name == case.name));
            cases.retain(|left| passed.cases.iter().all(|case| case.name != left.name));
            if !passed.cases.is_empty() {
                trial.passes.push(passed);
            }
        }
    }
    Trial { failed: cases.len(), ..trial }
}

/// The cases that a solver passes before it first runs out of time. If it passes none as it is, they
/// are those that it passes with the flags of its first hint.
fn run_on<'a>(
    context: &RunContext,
    worker: &mut Worker,
    built: BuiltSolver,
    cases: &[&'a Case],
    deadline: Instant,
) -> (Vec<&'a Case>, Option<String>) {
    let mut passed = Vec::new();
    let mut failures = Vec::new();
    for &case in cases {
        let result = run_briefly(worker, built, case);
        match result.verdict {
            Verdict::Accepted => passed.push(case),
            Verdict::TimeLimit => break,
            _ => failures.push((case, result)),
        }
    }
    if !passed.is_empty() {
        return (passed, None);
    }
    let mut first_flags = None;
    for (case, result) in failures {
        let flags = flags_that_pass(context, built, brief_test(built, case), result);
        if flags.is_some() && (first_flags.is_none() || first_flags == flags) {
            first_flags = flags;
            passed.push(case);
        }
        if Instant::now() > deadline {
            break;
        }
    }
    (passed, first_flags)
}
