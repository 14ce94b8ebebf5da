//! The solvers as they were at one commit of the range.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::build::Runnable;
use crate::commands::revision::{Checkout, OldProblems, OldSolver, Revision};
use crate::discover::Request;
use crate::judge;
use crate::model::{Commit, Problem, Program, Solver, SolverKey, TestResult};
use crate::runner::{self, BuiltPrograms, BuiltSolver, NoProgress, Prepared, RunContext};

/// The commits of a history, and today's problems.
pub struct CommitRange<'a> {
    pub context: &'a RunContext,
    pub today: &'a Prepared,
    pub request: &'a Request,
    /// The oldest first.
    pub commits: Vec<(Commit, Revision)>,
}

pub struct Snapshot {
    /// The context that builds and runs programs in the commit's copy.
    pub context: RunContext,
    solvers: HashMap<SolverKey, OldSolver>,
    /// Why some of the commit's problems could not be read.
    errors: Vec<String>,
    checkout: Checkout,
}

impl CommitRange<'_> {
    /// Copies the commit with this number into the cache, for as long as the snapshot lasts.
    pub fn snapshot(&self, number: usize) -> Result<Snapshot> {
        let Self { context, request, .. } = *self;
        let (_, revision) = &self.commits[number];
        let today = &self.today.problems;
        let checkout = Checkout::temporary(revision, today, context)
            .with_context(|| format!("cannot check out {}", revision.name))?;
        let OldProblems { problems, solvers, errors, .. } =
            OldProblems::find(context, &checkout, today, request)?;
        // Under `strict`, old solvers must see the answers of neither side.
        let both_sides = [&problems[..], today].concat();
        let mut context = context.for_workspace(&both_sides, checkout.workspace(context)?)?;
        context.progress = Arc::new(NoProgress);
        Ok(Snapshot { context, solvers, errors, checkout })
    }
}

impl Snapshot {
    /// What one of today's solvers was. `Ok(None)` if it did not exist.
    pub fn program(&self, problem: &Problem, solver: &Solver) -> Result<Option<&Program>, String> {
        match self.solvers.get(&SolverKey::new(&problem.name, &solver.name)) {
            Some(old) => Ok(Some(&old.program)),
            None if self.checkout.old_entry(solver).is_none() => Ok(None),
            None => Err(self
                .errors
                .first()
                .map_or("it is not found as a solver", String::as_str)
                .into()),
        }
    }

    pub fn build_all(&self) -> BuiltPrograms {
        runner::build(&self.context, self.solvers.values().map(|solver| &solver.program))
    }

    /// Fails if one of these results may be a failure only because git does not track a file.
    /// Today's version runs on the first failed case, to show which files it needs.
    pub fn ensure_nothing_was_missed(
        &self,
        today: &RunContext,
        current: BuiltSolver,
        old: &Runnable,
        results: &[TestResult],
    ) -> Result<()> {
        let Some(case) = results.iter().position(TestResult::is_unexpected) else { return Ok(()) };
        let test = current.on(&current.problem.cases[case]);
        judge::run_test_observed(&mut today.worker(), test, current.programs);
        match (old.all_inputs(), current.programs.solver.all_inputs()) {
            (Some(then), Some(now)) => self.checkout.ensure_nothing_was_missed(
                today.cache(),
                results[case].verdict,
                Some(&then),
                &now,
            ),
            _ => Ok(()),
        }
    }

    /// Fails if an old program has used a file of the work tree that has changed since the commit.
    pub fn ensure_it_ran_as_it_was(&self, program: &Runnable) -> Result<()> {
        let used = program.all_inputs().map(|inputs| inputs.contents()).unwrap_or_default();
        self.checkout.ensure_unchanged(used.into_keys())
    }
}
