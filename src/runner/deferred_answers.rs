//! Makes an answer only if an output does not have the hash that the problem records for it.
//!
//! A library's tests nearly always print exactly what the reference solution does. That solution
//! takes as long as a test, and then need not be built or run.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::context::RunContext;
use super::generate::{check_hash, solve};
use crate::build::BuildRunners;
use crate::judge::{DeferredAnswers, TestPrograms};
use crate::model::{Case, Problem};

/// Replaces the answers that a library's problems would generate with their hashes.
pub fn defer_answers(problems: &mut [Problem]) {
    for problem in problems {
        let has_only_tests = problem.solvers.iter().all(|solver| solver.test_rules.is_some());
        // Only a package's own checker is known to accept its answers.
        let has_other_checker =
            problem.checker.as_ref().is_some_and(|checker| !checker.is_packaged);
        let is_plain = problem.interactor.is_none() && problem.settings.passes <= 1;
        if !has_only_tests || has_other_checker || !is_plain {
            continue;
        }
        for case in Arc::make_mut(&mut problem.cases) {
            if case.has_generated_answer()
                && let Some(recipe) = case.recipe.as_mut().map(Arc::make_mut)
                && let [_, answer_hash] = &mut recipe.digests
                && let Some(hash) = answer_hash.take()
            {
                recipe.answer = None;
                Arc::make_mut(&mut case.settings).answer_hash = Some(hash);
            }
        }
    }
}

impl DeferredAnswers for RunContext {
    fn make(&self, problem: &Problem, case: &Case) -> Result<PathBuf> {
        let reference = (problem.generation.as_ref())
            .and_then(|generation| generation.reference.as_ref())
            .context("there is no reference solution to make the answer")?;
        let shared =
            self.deferred_references.lock().entry(problem.name.clone()).or_default().clone();
        let built = shared.get_or_init(|| {
            self.builder.build(&mut BuildRunners::new(&self.host), &reference.program)
        });
        let solver = built
            .as_ref()
            .map_err(|error| anyhow!("{} cannot be built: {error}", reference.name))?;

        // Without the hash, the reference is not judged by it.
        let mut case = case.clone();
        let hash = Arc::make_mut(&mut case.settings).answer_hash.take();
        let programs = TestPrograms { solver, checker: None, interactor: None };
        let (answer, _) = solve(self, &mut self.worker(), problem, &case, reference, programs)?;
        check_hash(self, &answer, hash.as_deref(), "answer")?;
        Ok(answer)
    }
}
