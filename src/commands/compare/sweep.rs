//! Runs the variants of a grid on more and more cases, and drops those that cannot be the best.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;

use super::by_score;
use crate::analysis::relative_score::{Attempt, ScoreRanking};
use crate::analysis::{SolverSummary, sweep};
use crate::commands::options::RunOptions;
use crate::commands::stages;
use crate::commands::terminal::Terminal;
use crate::model::{Problem, SkipCause, TestKey, TestResult, TestRun};
use crate::runner::{self, Prepared, RunContext};
use crate::text::{counted, problem_prefix};

/// Returns the results so far, and those of the tests that need not run.
pub fn run_all(
    options: &RunOptions,
    context: &RunContext,
    prepared: &Prepared,
    margin: Option<f64>,
    terminal: &Terminal,
) -> HashMap<TestKey, TestResult> {
    let problems = prepared.problems.iter().filter(|problem| problem.has_judge());
    problems
        .flat_map(|problem| run(options, context, prepared, problem, margin, terminal))
        .collect()
}

/// If the problem's variants do not compete by score, it stops after the first step.
fn run(
    options: &RunOptions,
    context: &RunContext,
    prepared: &Prepared,
    problem: &Problem,
    margin: Option<f64>,
    terminal: &Terminal,
) -> HashMap<TestKey, TestResult> {
    let mut cases = Vec::from_iter(problem.cases.iter().filter(|case| by_score::is_scored(case)));
    // Neighbouring cases are often alike. The order is the same in every run, so that `--resume` works.
    Rng::with_seed(0).shuffle(&mut cases);
    let mut left: BTreeMap<&str, Vec<Attempt>> =
        problem.solvers.iter().map(|solver| (solver.name.as_str(), Vec::new())).collect();
    let mut decided = HashMap::new();
    let mut done = 0;
    while left.len() > 1 && done < cases.len() && !context.is_cancelled() {
        let next = sweep::next_count(done, cases.len());
        let names = HashSet::<_>::from_iter(cases[done..next].iter().map(|case| &case.name));
        let mut part = problem.clone();
        part.select_cases(|case| names.contains(&case.name));
        part.solvers.retain(|solver| left.contains_key(solver.name.as_str()));
        let results =
            runner::run(context, &prepared.for_problems(vec![part]), stages::schedule(options));
        let summaries = Vec::from_iter(SolverSummary::all(&results));
        for result in summaries.iter().flat_map(|summary| summary.results.iter()) {
            if let Some(attempts) = left.get_mut(result.solver.as_str()) {
                attempts.push(Attempt::of(result));
            }
            decided.insert(result.key().owned(), result.clone());
        }
        done = next;
        let Some(objective) = by_score::objective(context, problem, &summaries) else { break };

        let attempts = Vec::from_iter(left.clone());
        let ranking = ScoreRanking::new(&attempts, objective);
        for (name, reason) in
            sweep::variants_to_drop(&ranking, margin.unwrap_or(sweep::DEFAULT_MARGIN))
        {
            left.remove(name);
            for solver in problem.solvers.iter().filter(|solver| solver.name == name) {
                for test in cases[done..].iter().map(|case| TestRun::new(problem, solver, case)) {
                    let skipped = TestResult::skipped(test, SkipCause::Dropped, &reason);
                    decided.insert(test.key().owned(), skipped);
                }
            }
        }
        terminal.live.log_progress(&format!(
            "{}{} left after {done} of {} cases",
            problem_prefix(&problem.name),
            counted(left.len(), "variant"),
            cases.len()
        ));
    }
    decided
}
