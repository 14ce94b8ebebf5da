//! An earlier revision, judged as it was.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::Gate;
use crate::analysis::SolverSummary;
use crate::cache::Inputs;
use crate::commands::revision::{Checkout, OldProblems, Revision, SolverKey};
use crate::fs::{shown, slashed};
use crate::model::{
    Case, Change, Diagnostic, Diagnostics, Problem, Program, Solver, TestResult, Verdict,
};
use crate::runner::{Batch, BuiltSolver, Judging};
use crate::text::{listed, natural, problem_prefix};

pub struct OldSide<'a> {
    pub revision: &'a Revision,
    pub checkout: Checkout<'a>,
    /// It builds and runs programs in the revision's copy.
    pub batch: Batch<'a>,
    /// By today's names.
    programs: HashMap<SolverKey, Program>,
    results: HashMap<SolverKey, OldResults>,
    /// An old program looked in a folder of today's work tree, and may have missed a deleted file.
    has_seen_deletions: bool,
    diagnostics: &'a Diagnostics,
}

/// What one solver did at the revision.
struct OldResults {
    standing: SolverSummary,
    /// For each row, its case.
    cases: Arc<[Case]>,
    /// The files that it used, if that is known.
    used: Option<Inputs>,
}

impl<'a> OldSide<'a> {
    /// `unshown` takes the diagnostics of the revision's own run.
    pub fn judge(
        gate: &Gate<'a>,
        revision: &'a Revision,
        unshown: &'a Diagnostics,
    ) -> Result<Self> {
        let (today, diagnostics) = (gate.prepared.problems, gate.batch.diagnostics);
        let checkout = Checkout::new(revision, today, gate.batch)?;
        let OldProblems { mut problems, solvers, errors, dropped } =
            OldProblems::find(&checkout, today, gate.request);
        // Under `strict`, old solvers must see the answers of neither side.
        let both_sides = [&problems, today].concat();
        let batch =
            gate.batch.for_workspace(&both_sides, checkout.workspace(gate.batch)?, unshown)?;
        let programs =
            solvers.iter().map(|(key, old)| (key.clone(), old.program.clone())).collect();
        let (results, has_seen_deletions) = (HashMap::new(), false);
        let mut old =
            Self { revision, checkout, batch, programs, results, has_seen_deletions, diagnostics };
        old.report_missing_solvers(today, &errors);
        if !dropped.is_empty() {
            let text = format!("judged at {} and not now: {}", revision.name, listed(&dropped));
            diagnostics.add(Diagnostic::warning(text));
        }

        old.batch.generate(&mut problems);
        let prepared = old.batch.build(&problems);
        let rows = old.batch.judge(&prepared, Judging::default());
        let mut used = old.batch.cache().tracker.used();
        old.has_seen_deletions =
            used.iter().any(|path| old.checkout.leads_to_folder_with_deletions(path));
        used.extend(problems.iter().flat_map(Problem::case_files).map(PathBuf::from));
        if let Err(error) = old.ensure_unchanged(used) {
            diagnostics.add(Diagnostic::error(&error));
            return Ok(old);
        }

        let cases_by_problem: HashMap<_, _> = problems
            .iter()
            .map(|problem| (&problem.name, Arc::<[Case]>::from(&problem.cases[..])))
            .collect();
        let mut by_old_name = HashMap::new();
        for (standing, entrant) in SolverSummary::all(&rows).zip(prepared.entrants()) {
            let cases = &cases_by_problem[&standing.first().problem];
            by_old_name.insert(SolverKey::of(standing.first()), (standing.rows, entrant, cases));
        }
        for (key, solver) in solvers {
            let Some((rows, entrant, cases)) = by_old_name.get(&solver.key) else { continue };
            let results = OldResults {
                standing: SolverSummary { rows: rows.clone() },
                cases: Arc::clone(cases),
                used: entrant.and_then(|entrant| entrant.programs.solver.all_inputs()),
            };
            old.results.insert(key, results);
        }
        Ok(old)
    }

    /// How one of today's rows stands to the revision. `today` is its solver, if that was built.
    pub fn change_of(&self, row: &TestResult, today: Option<BuiltSolver>) -> Change {
        let change = Change::of(row, self.earlier_row(row));
        if change != Change::KnownFailure {
            return change;
        }
        match self.is_same_failure(row, today) {
            Ok(true) => Change::KnownFailure,
            Ok(false) => Change::NewFailure,
            Err(doubt) => {
                self.diagnostics.add(Diagnostic::warning(format!(
                    "{}the failures of {} at {} do not count as known: {doubt}",
                    problem_prefix(&row.problem),
                    row.solver,
                    self.revision.name
                )));
                Change::NewFailure
            }
        }
    }

    pub fn earlier_row(&self, row: &TestResult) -> Option<&TestResult> {
        let (results, index) = self.find(row)?;
        Some(&results.standing.rows[index])
    }

    /// Whether this row's case had the same input at the revision.
    fn had_same_input(&self, row: &TestResult, case: &Case) -> bool {
        let contents = |file| self.batch.cache().contents_of(file).ok();
        self.find(row).is_some_and(|(results, index)| {
            contents(&results.cases[index].input) == contents(&case.input)
        })
    }

    /// The revision's cases that this row's solver passed.
    pub fn passed_cases(&self, row: &TestResult) -> Vec<&Case> {
        let mut passed = Vec::new();
        if let Some(results) = self.results.get(&SolverKey::of(row)) {
            for (row, case) in results.standing.rows.iter().zip(results.cases.iter()) {
                if row.verdict == Verdict::Accepted {
                    passed.push(case);
                }
            }
        }
        passed
    }

    /// All the earlier rows of this row's solver, of which there may be none.
    pub fn standing_of(&self, row: &TestResult) -> SolverSummary {
        let results = self.results.get(&SolverKey::of(row));
        SolverSummary {
            rows: results.map_or_else(Arc::default, |results| results.standing.rows.clone()),
        }
    }

    /// Today's problems, each with the old versions of its solvers under today's names.
    pub fn solvers_on_todays_cases(&self, today: &[Problem]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for problem in today {
            let mut solvers = Vec::new();
            for solver in &problem.solvers {
                if let Some(program) = self.programs.get(&SolverKey::new(problem, solver)) {
                    solvers.push(Solver { program: program.clone(), ..solver.clone() });
                }
            }
            if !solvers.is_empty() {
                problems.push(Problem {
                    solvers,
                    cases: problem.cases.clone(),
                    ..problem.without_parts()
                });
            }
        }
        problems
    }

    fn find(&self, row: &TestResult) -> Option<(&OldResults, usize)> {
        let results = self.results.get(&SolverKey::of(row))?;
        let index =
            results.standing.rows.binary_search_by(|old| natural(&old.case, &row.case)).ok()?;
        Some((results, index))
    }

    /// For a row that failed on both sides. It is an `Err` if the old failure may be due to the copy.
    fn is_same_failure(&self, now: &TestResult, today: Option<BuiltSolver>) -> Result<bool> {
        let Some((results, index)) = self.find(now) else { return Ok(false) };
        let before = &results.standing.rows[index];
        ensure!(
            !self.has_seen_deletions,
            "an old program looked in a folder of today's work tree that has lost files"
        );
        let Some(today) = today.filter(|_| before.verdict != Verdict::CompileError) else {
            return Ok(before.verdict == now.verdict && before.message == now.message);
        };
        let cases = &today.problem.cases;
        let index = cases.binary_search_by(|case| natural(&case.name, &now.case));
        if !index.is_ok_and(|index| self.had_same_input(now, &cases[index])) {
            return Ok(false);
        }
        let (Some(used_now), Some(used_then)) = (today.programs.solver.all_inputs(), &results.used)
        else {
            // A file that git lacks cannot be ruled out, so at least the verdict must be the same.
            return Ok(before.verdict == now.verdict);
        };
        self.ensure_nothing_was_missed(before, used_then, &used_now)?;
        Ok(true)
    }

    /// Fails if an old row may have failed for want of a file that git does not track.
    pub fn ensure_nothing_was_missed(
        &self,
        old_row: &TestResult,
        used_then: &Inputs,
        used_now: &Inputs,
    ) -> Result<()> {
        let read_then = used_then.contents();
        for file in used_now.contents().into_keys() {
            let Some(old_path) = self.checkout.old_path_if_untracked(&file) else { continue };
            let is_bytecode = file.iter().any(|part| part == "__pycache__");
            let was_missed =
                old_row.verdict == Verdict::RuntimeError || used_then.has_missed(&old_path);
            if was_missed
                && !is_bytecode
                && !read_then.contains_key(&file)
                && !self.batch.cache().holds(&file)
            {
                bail!("it reads {}, which git does not track", shown(&file));
            }
        }
        Ok(())
    }

    /// Fails if one of the paths that old programs used leads to a changed file of the work tree.
    pub fn ensure_unchanged(&self, used: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let changed = used.into_iter().filter(|path| self.checkout.leads_to_changed_file(path));
        match changed.min() {
            Some(file) => bail!(
                "{} cannot be run as it was: it uses today's {}, which has changed; \
                 refer to that file by a relative path",
                self.revision.name,
                shown(&file.canonicalize().unwrap_or(file))
            ),
            None => Ok(()),
        }
    }

    /// `errors` are those from reading the revision's problems.
    fn report_missing_solvers(&self, today: &[Problem], errors: &[String]) {
        let revision = &self.revision.name;
        for problem in today {
            for solver in &problem.solvers {
                if self.programs.contains_key(&SolverKey::new(problem, solver)) {
                    continue;
                }
                let name = format!("{}{}", problem_prefix(&problem.name), solver.name);
                self.diagnostics.add(
                    match errors.first().filter(|_| self.checkout.old_entry(solver).is_some()) {
                        Some(error) => Diagnostic::skipped(format!(
                            "{name} cannot be compared with {revision}: {error}"
                        )),
                        None => Diagnostic::info(format!(
                            "{name} is absent at {revision}, so it is judged as new and not timed"
                        )),
                    },
                );
            }
        }
        let deleted = listed(self.checkout.deleted_sources().map(slashed));
        if !deleted.is_empty() {
            self.diagnostics
                .add(Diagnostic::warning(format!("sources deleted since {revision}: {deleted}")));
        }
    }
}
