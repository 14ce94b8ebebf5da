//! Splits a folder into problems if its solvers open different inputs, as when `1.py` opens
//! `BAI1.INP` and `2.py` opens `BAI2.INP`.

use std::collections::BTreeMap;
use std::time::Duration;

use super::part::part_of;
use crate::discover::is_named_after;
use crate::fs::{file_name, file_stem, shown};
use crate::judge::{self, TestPrograms};
use crate::model::{Case, Diagnostic, Problem, Solver, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::build;
use crate::text::listed;

/// The time that a solver gets to open its input.
const TIME_LIMIT: Duration = Duration::from_secs(1);
/// The most solvers that are tried on another's case.
const MOST_TRIALS: usize = 4;

/// Where a solver gets its input from.
#[derive(Clone, Copy)]
enum InputUse<'a> {
    /// It opens the input of this case.
    Opens(&'a Case),
    /// It opens an input that is not there, so its problem has no cases.
    OpensOther,
    /// It opens no input.
    Unknown,
    NotBuilt,
}

/// One problem for each input that a solver opens, if the folder is such a one.
pub fn split(context: &RunContext, problem: &Problem) -> Option<Vec<Problem>> {
    if !problem.settings.supplies.input || problem.scoring.is_some() {
        return None;
    }
    // Usually the selected solvers open no input, and the others need not be built.
    let selected = input_uses(context, problem, &problem.solvers);
    if opened_cases(&selected).is_empty() {
        return None;
    }
    let all_uses = input_uses(context, problem, &problem.solvers_that_may_split);
    let owned = opened_cases(&all_uses);
    // Two variants may each have a different case's name left over from debugging.
    if owned.len() < 2
        || 2 * owned.len() < problem.all_cases().count()
        || are_variants(context, problem, &all_uses)
    {
        return None;
    }

    let mut solvers_by_case: BTreeMap<&str, Vec<Solver>> = BTreeMap::new();
    let mut not_built = Vec::new();
    let mut diagnostics = Vec::new();
    let folder = shown(&problem.folder);
    for (solver, input) in problem.solvers.iter().cloned().zip(selected) {
        let name = &solver.name;
        match input {
            InputUse::Opens(case) => solvers_by_case.entry(&case.name).or_default().push(solver),
            InputUse::NotBuilt => not_built.push(solver),
            InputUse::OpensOther => diagnostics.push(Diagnostic::warning(format!(
                "in {folder}, the input that {name} opens is not there"
            ))),
            InputUse::Unknown => diagnostics.push(Diagnostic::skipped(format!(
                "in {folder}, no input belongs to {name}; name it together with its input"
            ))),
        }
    }
    let mut parts = Vec::new();
    for (name, solvers) in solvers_by_case {
        parts.push(part_of(problem, name, solvers, |case| owner(case, &owned) == Some(name)));
    }
    parts.retain(|part| !part.cases.is_empty());
    // The user has named a solver together with another's case.
    if parts.is_empty() {
        return None;
    }

    let unowned = Vec::from_iter(problem.cases.iter().filter(|case| owner(case, &owned).is_none()));
    if !not_built.is_empty() {
        let mut rest = Problem { solvers: not_built, reference: None, ..problem.clone() };
        rest.select_cases(|case| unowned.is_empty() || owner(case, &owned).is_none());
        parts.push(rest);
    } else if !unowned.is_empty() && problem.solvers.len() >= problem.solvers_that_may_split.len() {
        let inputs = listed(unowned.iter().map(|case| file_name(&case.input)));
        diagnostics.push(Diagnostic::skipped(format!("in {folder}, no solver opens {inputs}")));
    }
    context.diagnostics.add(Diagnostic::info(format!(
        "in {folder}, the solvers open different inputs, so each is judged only on its own"
    )));
    context.diagnostics.extend(diagnostics);
    Some(parts)
}

fn input_uses<'a>(
    context: &RunContext,
    problem: &'a Problem,
    solvers: &[Solver],
) -> Vec<InputUse<'a>> {
    let programs = build(context, solvers.iter().map(|solver| &solver.program));
    // An empty input cannot show whether a solver reads standard input.
    let size =
        |case: &&Case| case.input.metadata().ok().map(|file| file.len()).filter(|&size| size > 0);
    let smallest = problem.all_cases().min_by_key(|case| size(case).unwrap_or(u64::MAX));
    context.map(solvers, |worker, solver| {
        let (Ok(runnable), Some(case)) = (programs.get(&solver.program), smallest) else {
            return InputUse::NotBuilt;
        };
        let test = TestRun::new(problem, solver, case).with_time_limit(TIME_LIMIT);
        let Ok(Some(name)) = judge::opened_input(worker, test, runnable) else {
            return InputUse::Unknown;
        };
        let has_name = |case: &&Case| file_name(&case.input).eq_ignore_ascii_case(&name);
        problem.all_cases().find(has_name).map_or(InputUse::OpensOther, InputUse::Opens)
    })
}

/// Whether solvers that open different inputs are for one problem all the same: two have one name,
/// as `sol.py` and `sol.c` do, or half of those that are tried pass another's case.
fn are_variants(context: &RunContext, problem: &Problem, uses: &[InputUse]) -> bool {
    let mut openers = Vec::new();
    for (solver, input) in problem.solvers_that_may_split.iter().zip(uses) {
        if let InputUse::Opens(case) = *input {
            openers.push((solver, case));
        }
    }
    let stem = |solver: &Solver| file_stem(solver.name.as_ref());
    let mut trials = Vec::new();
    for (index, &(solver, own)) in openers.iter().enumerate() {
        let following = openers[index..].iter().chain(&openers);
        let others = following.filter(|(_, case)| case.name != own.name);
        if others.clone().any(|(other, _)| stem(other) == stem(solver)) {
            return true;
        }
        trials.extend(others.take(1).map(|&(_, case)| (solver, case)));
    }
    trials.truncate(MOST_TRIALS);
    let programs = build(context, trials.iter().map(|(solver, _)| &solver.program));
    let passes = context.map(&trials, |worker, &(solver, case)| {
        programs.get(&solver.program).is_ok_and(|runnable| {
            let test = TestRun::new(problem, solver, case).with_time_limit(TIME_LIMIT);
            let programs = TestPrograms { solver: runnable, checker: None, interactor: None };
            judge::run_test(worker, test, programs).verdict == Verdict::Accepted
        })
    });
    2 * passes.iter().filter(|&&has_passed| has_passed).count() >= trials.len()
}

/// The cases that are opened, each once.
fn opened_cases<'a>(uses: &[InputUse<'a>]) -> Vec<&'a Case> {
    let mut cases = BTreeMap::new();
    for input in uses {
        if let InputUse::Opens(case) = *input {
            cases.insert(&case.name, case);
        }
    }
    cases.into_values().collect()
}

/// The one of the opened cases that a case belongs with: itself, or `BAI1` for `BAI1_big`.
fn owner<'a>(case: &Case, owned: &[&'a Case]) -> Option<&'a str> {
    let mut owners = Vec::new();
    for other in owned {
        if other.name == case.name {
            return Some(&other.name);
        }
        let id = other.name.split('.').next().unwrap_or_default();
        // If `input2` is another problem's, then `input3` is not that of `input`.
        let is_shared = || {
            owned.iter().any(|third| third.name != other.name && is_named_after(&third.name, id))
        };
        if is_named_after(&case.name, id) && !is_shared() {
            owners.push(other.name.as_str());
        }
    }
    owners.into_iter().max_by_key(|name| name.len())
}
