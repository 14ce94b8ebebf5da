//! Splits a folder by the titles of its solvers, as with `TwoSum.java` and `tests/two-sum`.
//!
//! The variants of one problem may be named like that too: `alice.py` and `bob.py`, with
//! `AliceTests` and `BobTests`. So the solvers must be seen to fail each other's cases.

use super::part::part_of;
use crate::fs::shown;
use crate::judge::{self, TestPrograms};
use crate::model::{Case, Diagnostic, PossiblePart, Problem, Solver, TestRun, Verdict};
use crate::runner::brief_runs::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::build;
use crate::text::listed;

/// A solver is tried on this many other parts, and on this many cases of each.
const MOST_PARTS: usize = 2;
const MOST_CASES: usize = 4;

/// One problem for each of the possible parts that has a selected solver and a selected case.
pub fn split(context: &RunContext, problem: &Problem) -> Option<Vec<Problem>> {
    let all = &problem.solvers_that_may_split;
    let is_own =
        |solver: &Solver| all.iter().any(|own| own.program.path() == solver.program.path());
    if problem.has_judge() || problem.scoring.is_some() || !problem.solvers.iter().all(is_own) {
        return None;
    }
    let mut parts = Vec::new();
    for part in &problem.possible_parts {
        let solvers = problem.solvers.iter().filter(|solver| part.has_solver(solver));
        parts.push(part_of(problem, &part.name, solvers.cloned().collect(), |case| {
            part.has_case(case)
        }));
    }
    parts.retain(|part| !part.solvers.is_empty() && !part.cases.is_empty());
    // Without a part, the user has selected a solver together with another's case.
    if parts.is_empty() {
        return None;
    }
    if let Some(doubt) = doubt(context, problem) {
        let folder = shown(&problem.folder);
        let text = format!("in {folder}, every solver runs on every case, because {doubt}");
        context.diagnostics.add(Diagnostic::info(text));
        return None;
    }
    report(context, problem);
    Some(parts)
}

/// Why the folder may be one problem, unless its solvers all fail the cases of other parts.
fn doubt(context: &RunContext, problem: &Problem) -> Option<String> {
    let mut cases_by_part = Vec::new();
    for part in &problem.possible_parts {
        let cases = smallest_cases(problem, part);
        if cases.is_empty() {
            return Some(format!("the cases of {} have no answers to tell them apart", part.name));
        }
        cases_by_part.push((part, cases));
    }
    // They do not depend on what is selected, so that all shards agree.
    let mut trials: Vec<(&Solver, &Case)> = Vec::new();
    for solver in problem.solvers_that_may_split.iter().take(PossiblePart::MOST_TRIED) {
        let others = cases_by_part.iter().filter(|(part, _)| !part.has_solver(solver));
        for (_, cases) in others.take(MOST_PARTS) {
            trials.extend(cases.iter().map(|&case| (solver, case)));
        }
    }
    let programs = build(context, trials.iter().map(|(solver, _)| &solver.program));
    let doubts = context.map(&trials, |worker, &(solver, case)| {
        let Ok(runnable) = programs.get(&solver.program) else {
            // If it is selected and has cases, the run fails anyway.
            let has_cases = cases_by_part.iter().any(|(part, _)| part.has_solver(solver));
            let is_selected = problem.solvers.iter().any(|other| other.name == solver.name);
            return (!has_cases || !is_selected)
                .then(|| format!("{} cannot be built", solver.name));
        };
        let programs = TestPrograms { solver: runnable, checker: None, interactor: None };
        let result = judge::run_test(worker, TestRun::new(problem, solver, case), programs);
        let has_passed = result.verdict == Verdict::Accepted;
        has_passed.then(|| format!("{} passes {}", solver.name, shown(&case.input)))
    });
    doubts.into_iter().flatten().next()
}

fn smallest_cases<'a>(problem: &'a Problem, part: &PossiblePart) -> Vec<&'a Case> {
    let mut cases = Vec::from_iter(problem.all_cases().filter(|case| part.has_case(case)));
    cases.sort_by_cached_key(|&case| {
        (case.input.metadata().map_or(0, |file| file.len()), &case.name)
    });
    cases.into_iter().filter(|case| can_tell_solvers_apart(case)).take(MOST_CASES).collect()
}

/// Says that the folder is split, and names what is selected but in no part.
fn report(context: &RunContext, problem: &Problem) {
    let parts = &problem.possible_parts;
    let folder = shown(&problem.folder);
    let names = listed(parts.iter().map(|part| &part.name));
    context.diagnostics.add(Diagnostic::info(format!(
        "in {folder}, solvers are matched to cases by name ({names}), and fail each other's"
    )));
    // Such a solver may be a variant of one that is judged.
    let has_cases = |solver: &Solver| parts.iter().any(|part| part.has_solver(solver));
    let without_cases = Vec::from_iter(problem.solvers.iter().filter(|solver| !has_cases(solver)));
    if !without_cases.is_empty() {
        let names = listed(without_cases.iter().map(|solver| &solver.name));
        context.diagnostics.add(Diagnostic::skipped(format!(
            "in {folder}, no cases match {names}; add some, or name one with its cases"
        )));
    }
    let has_solver = |case: &Case| parts.iter().any(|part| part.has_case(case));
    let unsolved = Vec::from_iter(problem.cases.iter().filter(|case| !has_solver(case)));
    if unsolved.is_empty() {
        return;
    }
    let inputs = listed(unsolved.iter().map(|case| shown(&case.input)));
    let text = format!("no solver is named like {inputs}; name one together with its input");
    let has_all_solvers = problem.solvers.len() >= problem.solvers_that_may_split.len();
    let diagnostic = if has_all_solvers { Diagnostic::skipped } else { Diagnostic::warning };
    context.diagnostics.add(diagnostic(text));
}
