//! An earlier revision, judged as it was.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::analysis::SolverSummary;
use crate::cache::Inputs;
use crate::commands::revision::{Checkout, OldProblems, OldSolver, Revision};
use crate::discover::Request;
use crate::fs::slashed;
use crate::model::{
    Case, Change, Diagnostic, Diagnostics, Problem, Program, Solver, SolverKey, TestResult,
    TestRun, Verdict,
};
use crate::runner::{self, BuiltPrograms, RunContext, Schedule};
use crate::text::{listed, natural, problem_prefix};

/// A revision with its results. All keys are today's names.
pub struct OldSide {
    /// The revision's name.
    pub name: String,
    pub checkout: Checkout,
    /// The context that builds and runs programs in the revision's copy.
    pub context: RunContext,
    solvers: HashMap<SolverKey, OldSolver>,
    results: HashMap<SolverKey, OldResults>,
    /// Whether an old program looked in a folder of today's work tree that has lost files.
    has_seen_deletions: bool,
    /// The diagnostics of today's run.
    diagnostics: Arc<Diagnostics>,
}

/// What one solver did at the revision.
#[derive(Clone)]
struct OldResults {
    results: Arc<[TestResult]>,
    /// The case of each result.
    cases: Arc<Vec<Case>>,
    /// The files that it used, if that is known.
    used: Option<Inputs>,
}

impl OldSide {
    /// Judges the revision's versions of the solvers that `request` has found `today`. `all_solvers` also
    /// has those of the other shards.
    pub fn judge(
        context: &RunContext,
        today: &[Problem],
        all_solvers: &[Solver],
        request: &Request,
        revision: &Revision,
    ) -> Result<Self> {
        let checkout = Checkout::new(revision, today, context)?;
        let OldProblems { problems, solvers, errors, mut dropped, unmatched } =
            OldProblems::find(context, &checkout, today, request)?;
        let judged =
            HashSet::<_>::from_iter(all_solvers.iter().filter_map(|now| checkout.old_entry(now)));
        let lost = unmatched.into_iter().filter(|(_, entry)| !judged.contains(entry));
        dropped.extend(lost.map(|(name, _)| name));
        // Under `strict`, old solvers must see the answers of neither side.
        let both_sides = [&problems, today].concat();
        let mut old = Self {
            name: revision.name.clone(),
            context: context.for_workspace(&both_sides, checkout.workspace(context)?)?,
            checkout,
            solvers,
            results: HashMap::new(),
            has_seen_deletions: false,
            diagnostics: context.diagnostics.clone(),
        };
        old.report_missing_solvers(today, &errors);
        if !dropped.is_empty() {
            let text = format!("judged at {} and not now: {}", revision.name, listed(&dropped));
            context.diagnostics.add(Diagnostic::warning(text));
        }
        if let Err(error) = old.run(problems) {
            context.diagnostics.add(Diagnostic::error(&error));
        }
        Ok(old)
    }

    /// Judges the revision's problems. Fails, and keeps no result, if today's changes affected them.
    fn run(&mut self, problems: Vec<Problem>) -> Result<()> {
        let programs = runner::build_all(&self.context, &problems);
        let prepared = runner::prepare(&self.context, problems, programs);
        let results = runner::run(&self.context, &prepared, Schedule::default());
        let mut used = self.context.cache().tracker.used();
        self.has_seen_deletions =
            used.iter().any(|path| self.checkout.leads_to_folder_with_deletions(path));
        used.extend(prepared.problems.iter().flat_map(Problem::case_files).map(PathBuf::from));
        self.checkout.ensure_unchanged(used)?;

        let mut by_old_key = HashMap::new();
        let plan = runner::Plan::new(&prepared.problems);
        for ((problem, solver), summary) in plan.solvers().zip(SolverSummary::all(&results)) {
            let built = prepared.programs.solver(problem, solver).ok();
            let used = built.and_then(|built| built.programs.solver.all_inputs());
            let results =
                OldResults { results: summary.results, cases: problem.cases.clone(), used };
            by_old_key.insert(SolverKey::new(&problem.name, &solver.name), results);
        }
        for (key, solver) in &self.solvers {
            if let Some(results) = by_old_key.get(&solver.key) {
                self.results.insert(key.clone(), results.clone());
            }
        }
        Ok(())
    }

    /// Builds the old versions of today's solvers.
    pub fn build_solvers(&self) -> BuiltPrograms {
        runner::build(&self.context, self.solvers.values().map(|solver| &solver.program))
    }

    /// The old version of the solver that has this result today.
    pub fn old_program(&self, result: &TestResult) -> Option<&Program> {
        Some(&self.solvers.get(&result.key().solver_key())?.program)
    }

    /// How one of today's results compares with the revision.
    pub fn change_of(
        &self,
        programs: &BuiltPrograms,
        test: TestRun,
        result: &TestResult,
    ) -> Change {
        let change = Change::of(result, self.earlier_result(result));
        if change != Change::KnownFailure {
            return change;
        }
        match self.is_same_failure(programs, test, result) {
            Ok(true) => Change::KnownFailure,
            Ok(false) => Change::NewFailure,
            Err(doubt) => {
                self.diagnostics.add(Diagnostic::warning(format!(
                    "{}the failures of {} at {} do not count as known: {doubt}",
                    problem_prefix(&result.problem),
                    result.solver,
                    self.name
                )));
                Change::NewFailure
            }
        }
    }

    pub fn earlier_result(&self, result: &TestResult) -> Option<&TestResult> {
        let (old, index) = self.find(result)?;
        Some(&old.results[index])
    }

    /// All the earlier results of this result's solver. There may be none.
    pub fn earlier_summary(&self, result: &TestResult) -> SolverSummary {
        let old = self.results.get(&result.key().solver_key());
        SolverSummary { results: old.map(|old| old.results.clone()).unwrap_or_default() }
    }

    /// The revision's cases that this result's solver passed.
    pub fn passed_cases(&self, result: &TestResult) -> Vec<&Case> {
        let Some(old) = self.results.get(&result.key().solver_key()) else { return Vec::new() };
        let cases = old.cases.iter().zip(old.results.iter());
        cases
            .filter(|(_, result)| result.verdict == Verdict::Accepted)
            .map(|(case, _)| case)
            .collect()
    }

    fn find(&self, result: &TestResult) -> Option<(&OldResults, usize)> {
        let old = self.results.get(&result.key().solver_key())?;
        let index = old.results.binary_search_by(|old| natural(&old.case, &result.case)).ok()?;
        Some((old, index))
    }

    /// Whether a test that fails on both sides is the same failure. It is an error if the old
    /// failure may come from running in a copy.
    fn is_same_failure(
        &self,
        programs: &BuiltPrograms,
        test: TestRun,
        now: &TestResult,
    ) -> Result<bool> {
        let Some((old, index)) = self.find(now) else { return Ok(false) };
        let before = &old.results[index];
        ensure!(
            !self.has_seen_deletions,
            "an old program looked in a folder of today's work tree that has lost files"
        );
        let today = match programs.solver(test.problem, test.solver) {
            Ok(today) if before.verdict != Verdict::CompileError => today,
            _ => return Ok(before.verdict == now.verdict && before.message == now.message),
        };
        let contents = |file| self.context.cache().contents_of(file).ok();
        if contents(&old.cases[index].input) != contents(&test.case.input) {
            return Ok(false);
        }
        let (Some(used_now), Some(used_then)) = (today.programs.solver.all_inputs(), &old.used)
        else {
            // A file that git lacks cannot be ruled out, so at least the verdict must be the same.
            return Ok(before.verdict == now.verdict);
        };
        self.checkout.ensure_nothing_was_missed(
            self.context.cache(),
            before.verdict,
            Some(used_then),
            &used_now,
        )?;
        Ok(true)
    }

    /// Reports the solvers that only one side has. `errors` are from reading the revision's problems.
    fn report_missing_solvers(&self, today: &[Problem], errors: &[String]) {
        let revision = &self.name;
        for (problem, solver) in runner::Plan::new(today).solvers() {
            if self.solvers.contains_key(&SolverKey::new(&problem.name, &solver.name)) {
                continue;
            }
            let name = problem_prefix(&problem.name) + &solver.name;
            self.diagnostics.add(match errors.first() {
                Some(error) if self.checkout.old_entry(solver).is_some() => Diagnostic::skipped(
                    format!("{name} cannot be compared with {revision}: {error}"),
                ),
                _ => Diagnostic::info(format!(
                    "{name} does not exist at {revision}, so it is judged as new and not timed"
                )),
            });
        }
        let deleted = listed(self.checkout.deleted_sources().map(slashed));
        if !deleted.is_empty() {
            self.diagnostics
                .add(Diagnostic::warning(format!("sources deleted since {revision}: {deleted}")));
        }
    }
}
