//! Runs a failed test again with one change.

use crate::build::Runnable;
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{Case, Problem, Settings, TestResult, TestRun, Verdict};
use crate::runner::context::RunContext;

/// Runs one test again with changes.
pub struct Trials<'a> {
    pub context: &'a RunContext,
    pub test: TestRun<'a>,
    pub programs: TestPrograms<'a>,
}

impl Trials<'_> {
    pub fn run(&self, test: TestRun, solver: &Runnable) -> TestResult {
        observed(self.context, test, TestPrograms { solver, ..self.programs })
    }

    pub fn with_settings(&self, change: impl FnOnce(&mut Settings)) -> TestResult {
        let mut problem = Problem {
            folder: self.test.problem.folder.clone(),
            cases: self.test.problem.cases.clone(),
            checker: self.test.problem.checker.clone(),
            settings: self.test.problem.settings.clone(),
            settings_files: self.test.problem.settings_files.clone(),
            ..Problem::default()
        };
        let settings = &mut problem.settings;
        change(settings);
        // As with the real flags. The solver would otherwise keep such files for its later runs.
        settings.supplies.input &= settings.input_file.is_none() && settings.arguments.is_empty();
        settings.supplies.output &= settings.output_file.is_none();
        self.run(TestRun { problem: &problem, ..self.test }, self.programs.solver)
    }

    pub fn passes_with(&self, change: impl FnOnce(&mut Settings)) -> bool {
        self.with_settings(change).verdict == Verdict::Accepted
    }

    pub fn passes_on(&self, case: &Case) -> bool {
        self.run(TestRun { case, ..self.test }, self.programs.solver).verdict == Verdict::Accepted
    }
}

/// Judges a test run so that its result has clues.
pub fn observed(context: &RunContext, test: TestRun, programs: TestPrograms) -> TestResult {
    let run = |worker: &mut Worker| judge::run_test(worker, test, programs);
    judge::with_inputs(&mut context.worker(), &[], run).0
}

/// The hint for flags that have been tried.
pub fn passes(flags: &str) -> String {
    format!("it passes this case with `{flags}`")
}
