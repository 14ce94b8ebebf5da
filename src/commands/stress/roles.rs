//! Decides which solvers a search tries, and which one is its reference solution.

use anyhow::{Result, bail, ensure};

use super::options::StressOptions;
use crate::commands::named::selects_solvers;
use crate::discover::Argument;
use crate::fs::shell_path;
use crate::model::{Problem, Solver, StressPrograms, Trust, Verdict};
use crate::text::listed;

/// Leaves the problem with only the solvers to try, and returns the reference.
pub fn choose<'a>(
    options: &StressOptions,
    problem: &mut Problem,
    programs: &'a StressPrograms,
) -> Result<Option<&'a Solver>> {
    let are_selected = problem.solvers.len() == 1 || selects_solvers(&options.request, problem);
    let needs_answers = !options.slowest && options.wanted.contains(&Verdict::WrongAnswer);
    let is_same = |one: &Solver, other: &Solver| {
        let class = |solver: &Solver| solver.program.call().and_then(|call| call.class.clone());
        one.program.path() == other.program.path() && class(one) == class(other)
    };
    let mut candidates = Vec::from_iter(&programs.references);
    if are_selected && !options.names_reference() {
        let (selected, others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|(_, candidate)| {
                problem.solvers.iter().any(|solver| is_same(solver, candidate))
            });
        candidates = others;
        // As in `stress fast.cpp brute.py`, the reference may be named with the solvers to try.
        if let Some(&best @ (trust, reference)) = selected.first()
            && *trust <= Trust::Brute
            && !options.request.arguments.iter().any(|named| matches!(named, Argument::Solver(_)))
            && options.request.filters.variants.is_empty()
            && candidates.first().is_none_or(|(other, _)| *other > Trust::Named)
            && problem.solvers.iter().any(|solver| !is_same(solver, reference))
        {
            problem.solvers.retain(|solver| !is_same(solver, reference));
            candidates = vec![best];
        }
    }
    let reference = match candidates[..] {
        [] => None,
        [(_, only)] if are_selected => Some(only),
        [(Trust::None, _), ..] if !needs_answers => None,
        [(Trust::None, first), ..] => bail!(
            "cannot tell which of {} is right; name it, as in `--reference {}`, or call it brute",
            listed(candidates.iter().map(|(_, solver)| &solver.name)),
            first.program.path().map(shell_path).unwrap_or_default()
        ),
        [(_, most_trusted), ..] => Some(most_trusted),
    };
    if !are_selected {
        problem.solvers.retain(|solver| {
            solver.expectation.required().next().is_none()
                && solver.expectation.is_violated_by(Verdict::WrongAnswer)
                && solver.expectation.is_violated_by(Verdict::RuntimeError)
                && reference.is_none_or(|reference| !is_same(reference, solver))
        });
        ensure!(
            !problem.solvers.is_empty(),
            "apart from the reference, no solver is expected to pass; name the one to try with -s"
        );
    }
    ensure!(
        !options.slowest || problem.solvers.len() == 1,
        "--slowest takes one solver; name it with -s"
    );
    ensure!(
        reference.is_some() || problem.has_judge() || !needs_answers,
        "there is no other solver to say what is right; name one with --reference, \
         or search only for crashes with `--find RE,TLE,MLE`"
    );
    Ok(reference)
}
