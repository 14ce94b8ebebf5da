//! An earlier revision, judged as it was.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Gate;
use crate::analysis::Standing;
use crate::batch::{Batch, Entrant, Judging};
use crate::build::Runnable;
use crate::cache::{Fingerprint, Inputs};
use crate::model::{Change, Diagnostic, Diagnostics, Problem, Program, Record, Solver, Verdict};
use crate::revision::{Checkout, OldProblems, Revision, SolverKey};
use crate::text::{about, listed, natural, shown, slashed};

pub struct OldSide<'a> {
    pub revision: &'a Revision,
    pub checkout: Checkout<'a>,
    /// It builds and runs programs in the revision's copy.
    pub batch: Batch<'a>,
    /// By today's names.
    programs: HashMap<SolverKey, Program>,
    results: HashMap<SolverKey, OldResults>,
    diagnostics: &'a Diagnostics,
}

/// What one solver did at the revision.
struct OldResults {
    standing: Standing,
    /// For each row, the input of its case.
    inputs: Vec<PathBuf>,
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
        let OldProblems { mut problems, solvers, errors } =
            OldProblems::find(&checkout, today, gate.request);
        // Under `strict`, old solvers must see the answers of neither side.
        let both_sides = [&problems, today].concat();
        let batch =
            gate.batch.for_workspace(&both_sides, checkout.workspace(gate.batch)?, unshown)?;
        let programs =
            solvers.iter().map(|(key, old)| (key.clone(), old.program.clone())).collect();
        let mut old =
            Self { revision, checkout, batch, programs, results: HashMap::new(), diagnostics };
        old.report_missing_solvers(today, &errors);

        old.batch.generate(&mut problems);
        let prepared = old.batch.build(&problems);
        let rows = old.batch.judge(&prepared, Judging::default());
        let mut by_old_name = HashMap::new();
        let cases =
            problems.iter().flat_map(|problem| problem.solvers.iter().map(|_| &problem.cases));
        for ((standing, entrant), cases) in Standing::all(&rows).zip(prepared.entrants()).zip(cases)
        {
            let key = SolverKey::of(standing.first());
            by_old_name.insert(key, (standing.rows, entrant, cases));
        }
        for (key, solver) in solvers {
            let Some((rows, entrant, cases)) = by_old_name.get(&solver.key) else { continue };
            if entrant.is_some_and(|entrant| old.reports_leak(entrant)) {
                continue;
            }
            let results = OldResults {
                standing: Standing { rows: rows.clone() },
                inputs: cases.iter().map(|case| case.input.clone()).collect(),
                used: entrant.and_then(|entrant| entrant.programs.solver.all_inputs()),
            };
            old.results.insert(key, results);
        }
        Ok(old)
    }

    /// How one of today's rows stands to the revision. `build` is its solver as it is today.
    pub fn change_of(&self, row: &Record, build: Option<&Runnable>) -> Change {
        let before = self.earlier_row(row);
        let change = Change::of(row, before);
        match before {
            Some(before)
                if change == Change::KnownFailure && !self.is_real_failure(before, row, build) =>
            {
                Change::NewFailure
            }
            _ => change,
        }
    }

    pub fn earlier_row(&self, row: &Record) -> Option<&Record> {
        let (results, index) = self.find(row)?;
        Some(&results.standing.rows[index])
    }

    /// The contents of that row's input at the revision.
    pub fn earlier_input(&self, row: &Record) -> Option<Fingerprint> {
        let (results, index) = self.find(row)?;
        self.batch.cache().contents_of(&results.inputs[index]).ok()
    }

    /// All the earlier rows of this row's solver, of which there may be none.
    pub fn standing_of(&self, row: &Record) -> Standing {
        let results = self.results.get(&SolverKey::of(row));
        Standing {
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

    fn find(&self, row: &Record) -> Option<(&OldResults, usize)> {
        let results = self.results.get(&SolverKey::of(row))?;
        let index =
            results.standing.rows.binary_search_by(|old| natural(&old.case, &row.case)).ok()?;
        Some((results, index))
    }

    /// Whether the old failure was the solver's own, and did not come from a file that git lacks.
    fn is_real_failure(&self, before: &Record, now: &Record, build: Option<&Runnable>) -> bool {
        if before.verdict == Verdict::CompileError || now.verdict == Verdict::CompileError {
            return before.verdict == now.verdict && before.message == now.message;
        }
        let used_then =
            self.results.get(&SolverKey::of(now)).and_then(|results| results.used.as_ref());
        let (Some(used_now), Some(used_then)) = (build.and_then(Runnable::all_inputs), used_then)
        else {
            return true;
        };
        let read_then = used_then.contents();
        for file in used_now.contents().into_keys() {
            let Some(old_path) = self.checkout.old_path_if_untracked(&file) else { continue };
            let is_bytecode = file.iter().any(|part| part == "__pycache__");
            let was_missed =
                before.verdict == Verdict::RuntimeError || used_then.has_missed(&old_path);
            if was_missed
                && !is_bytecode
                && !read_then.contains_key(&file)
                && !self.batch.cache().holds(&file)
            {
                self.diagnostics.add(Diagnostic::warning(format!(
                    "{}{} reads {}, which git does not track, so its failures at {} excuse nothing",
                    about(&now.problem),
                    now.solver,
                    shown(&file),
                    self.revision.name
                )));
                return false;
            }
        }
        true
    }

    /// Whether an old program took a file from the work tree that has changed. That is an error.
    pub fn reports_leak(&self, old: Entrant) -> bool {
        let programs = [Some(old.programs.solver), old.programs.checker, old.programs.interactor];
        let inputs = programs.into_iter().flatten().filter_map(Runnable::all_inputs);
        let mut files = inputs.flat_map(|inputs| inputs.contents().into_keys());
        let Some(file) = files.find(|file| self.checkout.is_changed_in_work_tree(file)) else {
            return false;
        };
        self.diagnostics.add(Diagnostic::error(&anyhow!(
            "{}{} at {} uses today's {}, which has changed, so it cannot be run as it was; \
             refer to that file by a relative path",
            about(&old.problem.name),
            old.solver.name,
            self.revision.name,
            shown(&file)
        )));
        true
    }

    /// `errors` are those from reading the revision's problems.
    fn report_missing_solvers(&self, today: &[Problem], errors: &[String]) {
        let revision = &self.revision.name;
        for problem in today {
            for solver in &problem.solvers {
                if self.programs.contains_key(&SolverKey::new(problem, solver)) {
                    continue;
                }
                let name = format!("{}{}", about(&problem.name), solver.name);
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
