//! Runs the variants of a grid on more and more cases, and drops those that cannot be the best.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;

use super::by_score;
use crate::analysis::relative_score::{Attempt, ScoreRanking};
use crate::analysis::{SolverSummary, sweep};
use crate::commands::options::RunOptions;
use crate::commands::stages;
use crate::commands::terminal::Terminal;
use crate::model::{Problem, SkipCause, Solver, TestKey, TestResult, TestRun};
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

/// One variant's part in a sweep.
#[derive(Default)]
struct Progress<'a> {
    /// The number of cases that it has run.
    done: usize,
    /// The leader against which it was dropped, and the reason.
    dropped: Option<(&'a str, String)>,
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
    let mut variants =
        Vec::from_iter(problem.solvers.iter().map(|solver| (solver, Progress::default())));
    let key = |solver, case| TestRun::new(problem, solver, case).key().owned();
    let mut decided = HashMap::new();
    let mut done = 0;
    while !context.is_cancelled() {
        let left = Vec::from_iter(variants.iter_mut().filter(|(_, own)| own.dropped.is_none()));
        if left.iter().all(|(_, own)| own.done == cases.len()) {
            break;
        }
        done = if left.len() == 1 { cases.len() } else { sweep::next_count(done, cases.len()) };
        // A variant that has come back has more cases to run than the others.
        let mut by_start: BTreeMap<usize, Vec<Solver>> = BTreeMap::new();
        for (solver, own) in left.into_iter().filter(|(_, own)| own.done < done) {
            by_start.entry(own.done).or_default().push(Solver::clone(solver));
            own.done = done;
        }
        let mut summaries = Vec::new();
        for (start, solvers) in by_start {
            let names = HashSet::<_>::from_iter(cases[start..done].iter().map(|case| &case.name));
            let mut part = Problem { solvers, ..problem.clone() };
            part.select_cases(|case| names.contains(&case.name));
            let part = prepared.for_problems(vec![part]);
            summaries.extend(SolverSummary::all(&runner::run(
                context,
                &part,
                stages::schedule(options),
            )));
        }
        let mut failed = HashSet::new();
        for result in summaries.iter().flat_map(|summary| summary.results.iter()) {
            if matches!(Attempt::of(result), Attempt::Failed) {
                failed.insert(result.solver.as_str());
            }
            decided.insert(result.key().owned(), result.clone());
        }
        // A leader that fails a case is worse than it seemed, so those that lost to it come back.
        let mut has_returns = false;
        for (_, own) in &mut variants {
            has_returns |= own.dropped.take_if(|(leader, _)| failed.contains(leader)).is_some();
        }
        if has_returns {
            continue;
        }
        let mut attempts = Vec::new();
        for (solver, _) in variants.iter().filter(|(_, own)| own.dropped.is_none()) {
            let results = cases[..done].iter().filter_map(|case| decided.get(&key(solver, case)));
            attempts.push((solver.name.as_str(), results.map(Attempt::of).collect()));
        }
        if attempts.len() < 2 {
            continue;
        }

        let Some(objective) = by_score::objective(context, problem, &summaries) else { break };
        let ranking = ScoreRanking::new(&attempts, objective);
        let to_drop = sweep::variants_to_drop(&ranking, margin.unwrap_or(sweep::DEFAULT_MARGIN));
        terminal.live.log_progress(&format!(
            "{}{} left after {done} of {} cases",
            problem_prefix(&problem.name),
            counted(attempts.len() - to_drop.len(), "variant"),
            cases.len()
        ));
        let mut reasons = HashMap::<_, _>::from_iter(to_drop);
        for (solver, own) in &mut variants {
            if let Some(reason) = reasons.remove(solver.name.as_str()) {
                own.dropped = Some((ranking.order[0].solver, reason));
            }
        }
    }

    for (solver, own) in variants {
        let Some((_, reason)) = own.dropped else { continue };
        for test in cases[own.done..].iter().map(|case| TestRun::new(problem, solver, case)) {
            decided
                .insert(test.key().owned(), TestResult::skipped(test, SkipCause::Dropped, &reason));
        }
    }
    decided
}
