//! The folder, the limits and the command line with which a solver runs.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::files::copy_contents;
use super::pass::Pass;
use super::verdict::{self, Failure};
use crate::exec::{Launch, Runner};
use crate::fs::shown;
use crate::model::{Execution, Limits, TestLimits};
use crate::units::MIB;

/// The solver's private folder for one pass.
pub struct RunDir {
    pub folder: PathBuf,
    /// The limits that the solver is judged by. With `--overrun`, it may run for longer.
    pub limits: Limits,
}

impl RunDir {
    /// Fills a new folder with the files that the solver needs, and returns how to start it there.
    pub fn prepare(runner: &mut Runner, pass: Pass) -> Result<(Self, Launch)> {
        let TestLimits { time, overrun, memory, output } = pass.test.limits;
        let answer_length = pass.answer.map_or(0, |answer| answer.length);
        let output = output.unwrap_or((256 * MIB).max(2 * answer_length));
        let allowed_time = overrun.map_or(time, |factor| time.mul_f64(factor));

        let solver = pass.programs.solver;
        let case = &pass.test.case.settings;
        let folder = runner.empty_folder()?;
        solver.copy_data_files(&folder).context("cannot copy the solver's files")?;
        if let Some(attachments) = &case.attachments {
            copy_contents(attachments, &folder)
                .with_context(|| format!("cannot copy {}", shown(attachments)))?;
        }

        let mut launch = solver.launch(Limits::new(allowed_time, memory, output), &folder);
        let problem = &pass.test.problem.settings;
        let uses_files = problem.input_file.is_some() || problem.output_file.is_some();
        if uses_files || case.attachments.is_some() {
            solver.use_private_folder(&mut launch, &folder);
        }
        launch.words.extend(case.solver_arguments.iter().map(Into::into));
        Ok((Self { folder, limits: Limits::new(time, memory, output) }, launch))
    }

    /// How the solver failed, unless it ended cleanly within its limits.
    pub fn failure(&self, pass: Pass, execution: &Execution, stderr: &[u8]) -> Option<Failure> {
        verdict::failure(execution, &self.limits, pass.programs.solver.reports_full_heap(stderr))
    }
}
