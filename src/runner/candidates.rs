//! Tries the sources near cases that have no solver, so that the message can name one that passes.
//! The cases stay unjudged.

use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, Instant};

use super::context::RunContext;
use super::hints::build_with_other_option;
use super::programs::{BuiltSolver, build};
use super::stored_cases::is_blank;
use crate::discover::{Passed, Trial};
use crate::judge::{self, Worker};
use crate::model::{Case, INPUT_PLACEHOLDER, Problem, TestResult, Verdict};

/// The most cases of one problem that are tried.
const MOST_CASES: usize = 10;
const LONGEST_RUN: Duration = Duration::from_secs(2);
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
    let with_path = with_input_argument(problem);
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
            let (mut passed, has_ignored_input) = run_on(worker, built, &cases);
            if passed.is_empty() && has_ignored_input && problem.settings.arguments.is_empty() {
                (passed, _) = run_on(worker, BuiltSolver { problem: &with_path, ..built }, &cases);
                flags += &format!(" --args '{INPUT_PLACEHOLDER}'");
            }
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

/// Whether a case has a stored answer with some text. Any program that prints nothing passes a blank one.
pub fn can_tell_solvers_apart(case: &Case) -> bool {
    let has_text = |answer: &Path| is_blank(answer).is_ok_and(|blank| !blank);
    case.recipe.is_none() && case.answer.as_deref().is_some_and(has_text)
}

/// Judges a solver that may be for another problem, and so may never end.
pub fn run_briefly(worker: &mut Worker, built: BuiltSolver, case: &Case) -> TestResult {
    let test = built.on(case);
    let test = test.with_time_limit(test.time_limit().min(LONGEST_RUN));
    judge::run_test(worker, test, built.programs)
}

/// The problem as `--args '{input}'` would make it.
pub fn with_input_argument(problem: &Problem) -> Problem {
    let mut problem = problem.clone();
    problem.settings.arguments = vec![INPUT_PLACEHOLDER.into()];
    problem.settings.supplies.input = false;
    problem
}

/// The cases that a solver passes before it first runs out of time, and whether it failed one
/// without reading standard input.
fn run_on<'a>(
    worker: &mut Worker,
    built: BuiltSolver,
    cases: &[&'a Case],
) -> (Vec<&'a Case>, bool) {
    let mut passed = Vec::new();
    let mut has_ignored_input = false;
    for &case in cases {
        let result = run_briefly(worker, built, case);
        has_ignored_input |= result.detail.is_some_and(|detail| detail.clues.has_ignored_input);
        match result.verdict {
            Verdict::Accepted => passed.push(case),
            Verdict::TimeLimit => break,
            _ => {}
        }
    }
    (passed, has_ignored_input)
}
