//! The folder, the limits and the command line with which a solver runs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::copy_contents;
use super::pass::Pass;
use super::verdict::{self, Failure};
use super::worker::Worker;
use crate::cache::Cache;
use crate::exec::Launch;
use crate::fs::{absolute, file_stem, shown};
use crate::model::{
    Execution, Exit, INPUT_PLACEHOLDER, Limits, STEM_PLACEHOLDER, TestLimits, Verdict,
};
use crate::units::MIB;

/// The solver's private folder for one pass.
pub struct RunDir {
    pub folder: PathBuf,
    /// The limits that the solver is judged by. With `--overrun`, it may run for longer.
    pub limits: Limits,
}

impl RunDir {
    /// Fills a new folder with the files that the solver needs, and returns how to start it there.
    pub fn prepare(worker: &mut Worker, pass: Pass) -> Result<(Self, Launch)> {
        let TestLimits { time, overrun, memory, output } = pass.test.limits;
        let answer_length = pass.answer.map_or(0, |answer| answer.length);
        let output = output.unwrap_or((256 * MIB).max(2 * answer_length));
        let allowed_time = overrun.map_or(time, |factor| time.mul_f64(factor));

        let solver = pass.programs.solver;
        let case = &pass.test.case.settings;
        let folder = worker.solver_runner.empty_folder()?;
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
        for (name, value) in problem.env.iter().chain(&pass.test.solver.env) {
            launch.env.retain(|(other, _)| other != name);
            launch.env.push((name.clone(), value.into()));
        }
        let dir = Self { folder, limits: Limits::new(time, memory, output) };
        dir.add_arguments(worker.context.cache, pass, &mut launch)?;
        Ok((dir, launch))
    }

    fn add_arguments(&self, cache: &Cache, pass: Pass, launch: &mut Launch) -> Result<()> {
        let of_case = &pass.test.case.settings.solver_arguments;
        let stem = file_stem(&pass.test.case.input);
        for argument in pass.test.problem.settings.arguments.iter().chain(of_case) {
            let mut word = OsString::new();
            for (index, text) in argument.split(INPUT_PLACEHOLDER).enumerate() {
                if index > 0 {
                    let copy = self.folder.join(pass.input.path.file_name().unwrap_or_default());
                    let input = pass.input.path_for_program(cache, &copy)?;
                    launch.access.allow_reading(&input);
                    word.push(input);
                }
                word.push(text.replace(STEM_PLACEHOLDER, &stem));
            }
            launch.words.push(word);
        }
        Ok(())
    }

    /// The private file that the solver gets when it opens `name`. A name that leads out of the
    /// folder is redirected to a file in it.
    pub fn place(&self, name: &Path, launch: &mut Launch) -> Result<PathBuf> {
        let wanted = absolute(&self.folder.join(name))?;
        if wanted.starts_with(&self.folder) {
            fs::create_dir_all(wanted.with_file_name(""))?;
            return Ok(wanted);
        }
        let private = self.folder.join(format!(".redirected-{}", launch.redirections.len()));
        launch.redirections.push((wanted.into(), private.clone().into()));
        Ok(private)
    }

    /// How the solver failed, unless it ended as it should within its limits.
    pub fn failure(&self, pass: Pass, execution: &Execution, stderr: &[u8]) -> Option<Failure> {
        let heap_is_full = pass.programs.solver.reports_full_heap(stderr);
        let failure =
            |exit| verdict::failure(&Execution { exit, ..*execution }, &self.limits, heap_is_full);
        let expected = pass.test.case.settings.exit_code.unwrap_or(0);
        let Exit::Code(code) = execution.exit else { return failure(execution.exit) };
        if heap_is_full && code != 0 {
            return failure(execution.exit);
        }
        let over_limit = failure(Exit::SUCCESS);
        if over_limit.is_some() || code == expected || pass.test.problem.settings.ignores_exit_code
        {
            return over_limit;
        }
        let mut message = format!("exited with code {code}");
        if expected != 0 {
            message += &format!(" instead of {expected}");
        }
        Some(Failure { verdict: Verdict::RuntimeError, message })
    }
}
