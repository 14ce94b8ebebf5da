//! Splits a folder by the titles of its solvers, as with `TwoSum.java` and `tests/two-sum`.
//!
//! The variants of one problem may be named like that too: `sol_easy.py` and `sol_hard.py`, with
//! `tests/easy` and `tests/hard`. So the folder stays whole if a solver passes another's case.

use std::time::Duration;

use super::part::part_of;
use crate::fs::shown;
use crate::judge::{self, TestPrograms};
use crate::model::{Case, Diagnostic, PossiblePart, Problem, Solver, TestRun, Verdict};
use crate::runner::candidates::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::build;
use crate::text::listed;

const LONGEST_RUN: Duration = Duration::from_secs(2);
/// A solver is tried on this many other parts, and on this many cases of each.
const MOST_PARTS: usize = 2;
const MOST_CASES: usize = 2;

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
    if parts.is_empty() || passes_anothers_case(context, problem) {
        return None;
    }
    report(context, problem);
    Some(parts)
}

/// Whether a solver passes a case without its title. That does not depend on what is selected.
fn passes_anothers_case(context: &RunContext, problem: &Problem) -> bool {
    let parts = &problem.possible_parts;
    let cases = Vec::from_iter(parts.iter().map(|part| smallest_cases(problem, part)));
    let mut trials: Vec<(&Solver, &Case)> = Vec::new();
    for solver in problem.solvers_that_may_split.iter().take(PossiblePart::MOST_TRIED) {
        let others = parts.iter().zip(&cases).filter(|(part, _)| !part.has_solver(solver));
        for (_, cases) in others.filter(|(_, cases)| !cases.is_empty()).take(MOST_PARTS) {
            trials.extend(cases.iter().map(|&case| (solver, case)));
        }
    }
    let programs = build(context, trials.iter().map(|(solver, _)| &solver.program));
    let passes = context.map(&trials, |worker, &(solver, case)| {
        programs.get(&solver.program).is_ok_and(|runnable| {
            let test = TestRun::new(problem, solver, case);
            let test = test.with_time_limit(test.time_limit().min(LONGEST_RUN));
            let programs = TestPrograms { solver: runnable, checker: None, interactor: None };
            judge::run_test(worker, test, programs).verdict == Verdict::Accepted
        })
    });
    passes.contains(&true)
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
        "in {folder}, solvers are matched to cases by name ({names})"
    )));
    let has_cases = |solver: &Solver| parts.iter().any(|part| part.has_solver(solver));
    let without_cases = Vec::from_iter(problem.solvers.iter().filter(|solver| !has_cases(solver)));
    if !without_cases.is_empty() {
        let names = listed(without_cases.iter().map(|solver| &solver.name));
        context.diagnostics.add(Diagnostic::warning(format!(
            "in {folder}, no cases match {names}; add some, or name them on the command line"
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
