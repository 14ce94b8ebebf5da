//! Splits a folder into problems if its solvers open different inputs, as when `1.py` opens
//! `BAI1.INP` and `2.py` opens `BAI2.INP`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::context::RunContext;
use super::programs::build;
use crate::fs::{file_name, shown};
use crate::judge;
use crate::model::{Case, Diagnostic, Problem, Solver, TestRun};
use crate::text::{listed, natural};

/// The time that a solver gets to open its input.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// Replaces each such problem with one for each input that a solver opens.
pub fn split_by_opened_input(context: &RunContext, problems: &mut Vec<Problem>) {
    let mut all = Vec::new();
    for problem in problems.drain(..) {
        match split(context, &problem) {
            Some(parts) => all.extend(parts),
            None => all.push(problem),
        }
    }
    all.sort_by(|a, b| natural(&a.name, &b.name));
    *problems = all;
}

fn split(context: &RunContext, problem: &Problem) -> Option<Vec<Problem>> {
    if problem.solvers_beside_cases.is_empty() {
        return None;
    }
    // Usually the selected solvers open no input, and the others need not be built.
    let selected = opened_cases(context, problem, &problem.solvers);
    if selected.iter().all(Option::is_none) {
        return None;
    }
    let mut owned = opened_cases(context, problem, &problem.solvers_beside_cases);
    owned.retain(Option::is_some);
    let mut owned = Vec::from_iter(owned.into_iter().flatten());
    owned.sort_by_key(|case| &case.name);
    owned.dedup_by_key(|case| &case.name);
    // Two variants may each have a different case's name left over from debugging.
    if owned.len() < 2 || 2 * owned.len() < problem.all_cases().count() {
        return None;
    }

    let mut solvers_by_case: BTreeMap<&str, Vec<Solver>> = BTreeMap::new();
    let mut without_cases = Vec::new();
    for (solver, case) in problem.solvers.iter().zip(selected) {
        match case {
            Some(case) => solvers_by_case.entry(&case.name).or_default().push(solver.clone()),
            None => without_cases.push(&solver.name),
        }
    }
    let mut parts = Vec::new();
    for (name, solvers) in solvers_by_case {
        let part = part_of(problem, name, solvers, &owned);
        if !part.cases.is_empty() {
            parts.push(part);
        }
    }
    // The user has named a solver together with another's case.
    if parts.is_empty() {
        return None;
    }
    report(context, problem, &owned, &without_cases);
    Some(parts)
}

/// For each solver, the case whose input it opens.
fn opened_cases<'a>(
    context: &RunContext,
    problem: &'a Problem,
    solvers: &[Solver],
) -> Vec<Option<&'a Case>> {
    let programs = build(context, solvers.iter().map(|solver| &solver.program));
    let smallest = problem.all_cases().min_by_key(|case| {
        case.input.metadata().map_or(u64::MAX, |metadata| metadata.len().wrapping_sub(1))
    });
    context.map(solvers, |worker, solver| {
        let test = TestRun::new(problem, solver, smallest?).with_time_limit(TIME_LIMIT);
        let runnable = programs.get(&solver.program).ok()?;
        let name = judge::opened_input(worker, test, runnable).ok()??;
        problem.all_cases().find(|case| file_name(&case.input).eq_ignore_ascii_case(&name))
    })
}

/// The one of the opened cases that a case belongs with: itself, or `BAI1` for `BAI1_big`.
fn owner<'a>(case: &Case, owned: &[&'a Case]) -> Option<&'a str> {
    let mut owners = Vec::new();
    for other in owned {
        let stem = other.name.split('.').next().unwrap_or_default();
        let continues_number = |rest: &str| {
            rest.starts_with(|c: char| c.is_ascii_digit())
                && stem.ends_with(|c: char| c.is_ascii_digit())
        };
        if other.name == case.name {
            return Some(&other.name);
        }
        if case
            .name
            .strip_prefix(stem)
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic) && !continues_number(rest))
        {
            owners.push(other.name.as_str());
        }
    }
    owners.into_iter().max_by_key(|name| name.len())
}

/// The problem of the solvers that open the case with this name.
fn part_of(whole: &Problem, case_name: &str, solvers: Vec<Solver>, owned: &[&Case]) -> Problem {
    let own = |cases: &[Case]| -> Vec<Case> {
        cases.iter().filter(|case| owner(case, owned) == Some(case_name)).cloned().collect()
    };
    let name = match &*whole.name {
        "." => case_name.into(),
        folder => format!("{folder}/{case_name}"),
    };
    let is_here = |name: &String| solvers.iter().any(|solver| solver.name == *name);
    Problem {
        name,
        cases: Arc::new(own(&whole.cases)),
        unselected: own(&whole.unselected),
        reference: whole.reference.clone().filter(is_here),
        solvers,
        solvers_beside_cases: Vec::new(),
        ..whole.clone()
    }
}

fn report(context: &RunContext, problem: &Problem, owned: &[&Case], without_cases: &[&String]) {
    let folder = shown(&problem.folder);
    context.diagnostics.add(Diagnostic::info(format!(
        "in {folder}, the solvers open different inputs, so each is judged only on its own"
    )));
    if !without_cases.is_empty() {
        context.diagnostics.add(Diagnostic::skipped(format!(
            "in {folder}, no input belongs to {}; to judge one, name it together with its input",
            listed(without_cases)
        )));
    }
    let unowned = Vec::from_iter(problem.cases.iter().filter(|case| owner(case, owned).is_none()));
    if !unowned.is_empty() && problem.solvers.len() >= problem.solvers_beside_cases.len() {
        let inputs = listed(unowned.iter().map(|case| file_name(&case.input)));
        context
            .diagnostics
            .add(Diagnostic::skipped(format!("in {folder}, no solver opens {inputs}")));
    }
}
