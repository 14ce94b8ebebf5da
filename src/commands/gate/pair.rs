//! A solver that has changed since a revision, with its old version.

use std::collections::{BTreeSet, HashSet};

use super::old_side::OldSide;
use crate::analysis::SolverSummary;
use crate::build::{BuildError, Runnable};
use crate::cache::{Fingerprint, Inputs};
use crate::judge;
use crate::model::{Case, Diagnostic, Finding, Results, TestResult, Verdict};
use crate::runner::{BuiltPrograms, BuiltSolver, Plan, Prepared, RunContext};
use crate::text::{counted, listed, problem_prefix};

pub struct Pair<'a> {
    pub new: BuiltSolver<'a>,
    /// The old program, with today's problem and checker.
    pub old: BuiltSolver<'a>,
    /// Today's results.
    pub summary: SolverSummary,
    /// The old version's result on each of today's cases that the new version finishes.
    pub old_results: Vec<Option<TestResult>>,
}

/// The solvers that differ from their old versions and can be timed against them.
pub fn changed_solvers<'a>(
    context: &RunContext,
    today: &'a Prepared,
    results: &Results,
    old_side: &OldSide,
    old_programs: &'a BuiltPrograms,
) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    let mut unchanged = 0;
    for ((problem, solver), summary) in
        Plan::new(&today.problems).solvers().zip(SolverSummary::all(results))
    {
        let Ok(new) = today.programs.solver(problem, solver) else { continue };
        let Some(old_program) = old_side.old_program(summary.first()) else { continue };
        let old_runnable = match old_programs.get(old_program) {
            Ok(runnable) => runnable,
            Err(error) => {
                context.diagnostics.add(not_built(new, old_side, error));
                continue;
            }
        };
        let is_unchanged = || is_same_program(context, old_side, new.programs.solver, old_runnable);
        if is_unchanged() {
            unchanged += 1;
            continue;
        }
        let old = new.with_program(old_runnable);
        let old_results = judge_old_version(old_side, old, &summary);
        // If the revision has no cases, these were the first runs to show what the program reads.
        if is_unchanged() {
            unchanged += 1;
            continue;
        }
        let pair = Pair { new, old, summary, old_results };
        match pair.reason_not_to_time(old_side) {
            Some(diagnostic) => context.diagnostics.add(diagnostic),
            None => pairs.push(pair),
        }
    }
    if unchanged > 0 {
        context.diagnostics.add(Diagnostic::info(format!(
            "unchanged since {}, so not timed: {}",
            old_side.name,
            counted(unchanged, "solver")
        )));
    }
    pairs
}

impl Pair<'_> {
    /// Why the old version cannot be timed as it was, if it cannot.
    fn reason_not_to_time(&self, old_side: &OldSide) -> Option<Diagnostic> {
        let used_then = self.old.programs.solver.all_inputs()?;
        if let Err(error) = old_side.checkout.ensure_unchanged(used_then.contents().into_keys()) {
            return Some(Diagnostic::error(&error));
        }
        let mut failures =
            self.old_results.iter().flatten().filter(|result| !result.has_finished());
        failures
            .find_map(|result| missed_file(self.new, old_side, result.verdict, Some(&used_then)))
    }

    /// A regression if the new version fails generated cases of the revision that the old one passed.
    /// Today's cases cannot show that, because a broken reference still matches its own answers.
    pub fn changed_answers(&self, context: &RunContext, old_side: &OldSide) -> Option<Finding> {
        let BuiltSolver { problem, solver, .. } = self.new;
        let contents = |case: &Case| {
            Vec::from_iter(case.files().map(|file| context.cache().contents_of(file).ok()))
        };
        let generated = problem.cases.iter().filter(|case| case.has_generated_answer());
        let judged_today: HashSet<_> = generated.map(contents).collect();
        let mut worker = context.worker();
        let mut failed = Vec::new();
        for case in old_side.passed_cases(self.summary.first()) {
            if case.has_generated_answer()
                && !judged_today.contains(&contents(case))
                && self.new.run(&mut worker, case).verdict == Verdict::WrongAnswer
            {
                failed.push(&case.name);
            }
        }
        if failed.is_empty() {
            return None;
        }
        let text = format!(
            "{} now gets WA on {} of {}, with the answers that the reference made then: {}",
            solver.name,
            counted(failed.len(), "generated case"),
            old_side.name,
            listed(&failed)
        );
        Some(Finding::new(&problem.name, &solver.name, text).failing_if(true))
    }
}

/// Judges the old version on those of today's cases that the new version finishes.
fn judge_old_version(
    old_side: &OldSide,
    old: BuiltSolver,
    today: &SolverSummary,
) -> Vec<Option<TestResult>> {
    let context = &old_side.context;
    let prefix = problem_prefix(&old.problem.name);
    context.show_activity(&format!("{prefix}judging {} at {}", old.solver.name, old_side.name));
    let tests = Vec::from_iter(old.problem.cases.iter().zip(today.results.iter()));
    context.map(&tests, |worker, &(case, new_result)| {
        if !new_result.has_finished() || context.is_cancelled() {
            return None;
        }
        let (result, _) = judge::run_test_observed(worker, old.on(case), old.programs);
        Some(result)
    })
}

/// Whether both were built alike from the same files, or into the same files, and read the same ones
/// when they ran. Two that were not observed count as different.
fn is_same_program(
    context: &RunContext,
    old_side: &OldSide,
    new: &Runnable,
    old: &Runnable,
) -> bool {
    let files = |inputs: Option<Inputs>| -> Option<BTreeSet<Fingerprint>> {
        let mut files = inputs?.contents();
        files.retain(|path, _| !context.cache().digests.reports.contains(path));
        Some(
            files.into_iter().map(|file| old_side.context.cache().root.fingerprint(file)).collect(),
        )
    };
    let are_same = |new, old| files(new).is_some_and(|new| Some(new) == files(old));
    let is_built_alike = new.fingerprint() == old.fingerprint()
        || (new.method == old.method && are_same(new.build_inputs(), old.build_inputs()));
    is_built_alike && are_same(new.run_inputs.all(), old.run_inputs.all())
}

/// Why the timing is unclear, if the old version may have failed only for lack of a file.
fn missed_file(
    new: BuiltSolver,
    old_side: &OldSide,
    old_verdict: Verdict,
    used_then: Option<&Inputs>,
) -> Option<Diagnostic> {
    let OldSide { name: revision, checkout, context, .. } = old_side;
    let used_now = match used_then {
        Some(_) => new.programs.solver.all_inputs()?,
        None => new.programs.solver.build_inputs()?,
    };
    let cause = checkout
        .ensure_nothing_was_missed(context.cache(), old_verdict, used_then, &used_now)
        .err()?;
    let name = problem_prefix(&new.problem.name) + &new.solver.name;
    Some(Diagnostic::unclear(format!("{name} cannot be timed against {revision}: {cause}")))
}

fn not_built(new: BuiltSolver, old_side: &OldSide, error: &BuildError) -> Diagnostic {
    let name = problem_prefix(&new.problem.name) + &new.solver.name;
    let revision = &old_side.name;
    if let Some(doubt) = missed_file(new, old_side, Verdict::CompileError, None) {
        return doubt;
    }
    match error {
        BuildError::Rejected { message, .. } => Diagnostic::warning(format!(
            "{name} at {revision} got CE, so it is judged as new and not timed: {message}"
        )),
        _ => Diagnostic::skipped(format!(
            "{name} at {revision} cannot be built, so it is not timed: {error}"
        )),
    }
}
