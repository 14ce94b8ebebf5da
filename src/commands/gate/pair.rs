//! A solver that has changed since a revision, with its old version.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use super::Gate;
use super::old_side::OldSide;
use crate::analysis::SolverSummary;
use crate::build::{BuildError, Runnable};
use crate::cache::{Fingerprint, Inputs};
use crate::commands::revision::SolverKey;
use crate::judge::{Judge, Programs};
use crate::model::{
    AnswerSource, Case, Diagnostic, Finding, Results, TestResult, TestRun, Verdict,
};
use crate::runner::{BuiltSolver, Prepared};
use crate::text::{counted, listed, problem_prefix};

pub struct Pair<'a> {
    pub new: BuiltSolver<'a>,
    /// The old program, with today's problem and checker.
    pub old: BuiltSolver<'a>,
    /// Today's rows.
    pub standing: SolverSummary,
    /// For each of today's cases that the new version finishes, the old version's row on it.
    pub old_rows: Vec<Option<TestResult>>,
}

impl<'a> Pair<'a> {
    /// `old_prepared` has the old solvers under today's names, and `records` are today's rows.
    pub fn all(
        gate: &Gate<'a>,
        old_side: &OldSide,
        old_prepared: &'a Prepared,
        results: &Results,
    ) -> Vec<Self> {
        let (diagnostics, revision) = (gate.batch.diagnostics, &old_side.revision.name);
        let keys = old_prepared.problems.iter().flat_map(|problem| {
            problem.solvers.iter().map(move |solver| SolverKey::new(problem, solver))
        });
        let old_builds: HashMap<_, _> = keys.zip(old_prepared.builds()).collect();
        let (mut pairs, mut unchanged) = (Vec::new(), 0);
        for (standing, new) in SolverSummary::all(results).zip(gate.prepared.entrants()) {
            let (Some(new), Some(built)) = (new, old_builds.get(&SolverKey::of(standing.first())))
            else {
                continue;
            };
            let old_program = match built {
                Ok(program) => program,
                Err(failure) => {
                    diagnostics.add(unbuilt(new, revision, failure));
                    continue;
                }
            };
            if is_same_program(gate, old_side, new.programs.solver, old_program) {
                unchanged += 1;
                continue;
            }
            let old =
                BuiltSolver { programs: Programs { solver: old_program, ..new.programs }, ..new };
            let old_rows = judge_where_finished(old_side, old, &standing);
            // If the revision has no cases, these were the first runs to show what the program reads.
            if is_same_program(gate, old_side, new.programs.solver, old_program) {
                unchanged += 1;
                continue;
            }
            let pair = Self { new, old, standing, old_rows };
            match pair.obstacle(old_side) {
                Some(diagnostic) => diagnostics.add(diagnostic),
                None => pairs.push(pair),
            }
        }
        if unchanged > 0 {
            let count = counted(unchanged, "solver");
            diagnostics.add(Diagnostic::info(format!(
                "unchanged since {revision}, and so not timed: {count}"
            )));
        }
        pairs
    }

    /// Why the old version cannot be timed as it was, if it cannot.
    fn obstacle(&self, old_side: &OldSide) -> Option<Diagnostic> {
        let used_then = self.old.programs.solver.all_inputs()?;
        if let Err(error) = old_side.ensure_unchanged(used_then.contents().into_keys()) {
            return Some(Diagnostic::error(&error));
        }
        let used_now = self.new.programs.solver.all_inputs()?;
        for row in self.old_rows.iter().flatten().filter(|row| !has_finished(row)) {
            if let Err(cause) = old_side.ensure_nothing_was_missed(row, &used_then, &used_now) {
                return Some(Diagnostic::unclear(format!(
                    "{}{} cannot be timed against {}: {cause}",
                    problem_prefix(&row.problem),
                    row.solver,
                    old_side.revision.name
                )));
            }
        }
        None
    }

    /// A broken reference still matches the answers that it makes. So the new version is also judged on
    /// those generated cases of the revision that it passed, and that today's run does not have.
    pub fn changed_answers(&self, gate: &Gate, old_side: &OldSide) -> Option<Finding> {
        let BuiltSolver { problem, solver, programs } = self.new;
        let is_solved = |case: &&Case| {
            matches!(
                case.recipe.as_ref().and_then(|recipe| recipe.answer.as_ref()),
                Some(AnswerSource::Solved)
            )
        };
        let contents = |case: &Case| {
            Vec::from_iter(case.files().map(|file| gate.batch.cache().contents_of(file).ok()))
        };
        let todays: HashSet<_> = problem.cases.iter().filter(is_solved).map(contents).collect();
        let court = gate.batch.quiet_court();
        let (mut judge, mut cases) = (Judge::new(&court), Vec::new());
        for case in old_side.passed_cases(self.standing.first()).into_iter().filter(is_solved) {
            if !todays.contains(&contents(case))
                && judge.judge(TestRun { problem, solver, case }, programs).verdict
                    == Verdict::WrongAnswer
            {
                cases.push(&case.name);
            }
        }
        let (solver, revision) = (&self.new.solver.name, &old_side.revision.name);
        let text = format!(
            "{solver} now gets WA on {} of {revision}, with the answers that the reference made then: {}",
            counted(cases.len(), "generated case"),
            listed(&cases)
        );
        (!cases.is_empty())
            .then(|| Finding::new(&self.new.problem.name, solver, text).failing_if(true))
    }
}

/// Whether the solver ran to its end with a valid output, so that its time is that of the whole work.
pub fn has_finished(row: &TestResult) -> bool {
    row.verdict.is_clean() || row.verdict == Verdict::Partial
}

fn judge_where_finished(
    old_side: &OldSide,
    old: BuiltSolver,
    today: &SolverSummary,
) -> Vec<Option<TestResult>> {
    let BuiltSolver { problem, solver, programs } = old;
    let rows = vec![OnceLock::new(); problem.cases.len()];
    let court = old_side.batch.quiet_court();
    old_side.batch.show_activity(&format!(
        "{}{} at {}",
        problem_prefix(&problem.name),
        solver.name,
        old_side.revision.name
    ));
    old_side.batch.pool.for_each(
        rows.len(),
        || Judge::new(&court),
        |judge, index| {
            if has_finished(&today.rows[index]) && !court.host.cancel.is_requested() {
                let job = TestRun { problem, solver, case: &problem.cases[index] };
                rows[index].get_or_init(|| judge.judge_observed(job, programs).0);
            }
        },
    );
    rows.into_iter().map(OnceLock::into_inner).collect()
}

/// Whether both were built alike from the same files, or into the same files, and read the same ones
/// when they ran. Two that were not observed count as different.
fn is_same_program(gate: &Gate, old_side: &OldSide, new: &Runnable, old: &Runnable) -> bool {
    let files = |inputs: Option<Inputs>| -> Option<BTreeSet<Fingerprint>> {
        let root = &old_side.batch.cache().root;
        let files = inputs?.contents().into_iter();
        Some(
            files
                .filter(|(path, _)| !gate.batch.cache().digests.is_report(path))
                .map(|file| root.fingerprint(file))
                .collect(),
        )
    };
    let are_same = |new, old| files(new).is_some_and(|new| Some(new) == files(old));
    let is_built_alike = new.fingerprint() == old.fingerprint()
        || (new.method == old.method && are_same(new.build_inputs(), old.build_inputs()));
    is_built_alike && are_same(new.run_inputs.all(), old.run_inputs.all())
}

fn unbuilt(new: BuiltSolver, revision: &str, failure: &BuildError) -> Diagnostic {
    let name = format!("{}{}", problem_prefix(&new.problem.name), new.solver.name);
    match failure {
        BuildError::Rejected { message, .. } => Diagnostic::warning(format!(
            "{name} at {revision} got CE, so it is judged as new and not timed: {message}"
        )),
        _ => Diagnostic::skipped(format!(
            "{name} at {revision} cannot be built, so it is not timed: {failure}"
        )),
    }
}
