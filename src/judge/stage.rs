//! The folder, the limits and the command line with which a solver runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Judge, Pass, verdict};
use crate::exec::{Finished, Launch};
use crate::fs::shown;
use crate::model::{Limits, Verdict};
use crate::units::MIB;

pub struct RunDir {
    pub folder: PathBuf,
    /// Those that it is judged by. It may be let run for longer.
    pub limits: Limits,
}

impl Judge<'_> {
    pub(super) fn set_stage(&mut self, pass: Pass) -> Result<(RunDir, Launch)> {
        let (problem, terms) = (pass.job.problem, &pass.job.case.settings);
        let settings = &problem.settings;
        let roomy = (256 * MIB).max(pass.answer.map_or(0, |answer| 2 * answer.length));
        let limits_for = |time| {
            Limits::new(
                time,
                terms.memory_limit.unwrap_or(settings.memory_limit),
                settings.output_limit.unwrap_or(roomy),
            )
        };
        let time = pass.job.time_limit();
        let allowed = settings.overrun.map_or(time, |factor| time.mul_f64(factor));

        let folder = self.solvers.empty_folder()?;
        pass.programs.solver.copy_data_files(&folder).context("cannot copy the solver's files")?;
        if let Some(attachments) = &terms.attachments {
            copy_contents(attachments, &folder)
                .with_context(|| format!("cannot copy {}", shown(attachments)))?;
        }
        let mut launch = pass.programs.solver.launch(limits_for(allowed), &folder);
        if settings.input_file.is_some()
            || settings.output_file.is_some()
            || terms.attachments.is_some()
        {
            pass.programs.solver.use_private_folder(&mut launch, &folder);
        }
        launch.words.extend(terms.solver_arguments.iter().map(Into::into));
        Ok((RunDir { folder, limits: limits_for(time) }, launch))
    }
}

impl RunDir {
    /// `None` for a run that ended cleanly within its limits.
    pub fn failure(
        &self,
        pass: Pass,
        finished: &Finished,
        errors: &[u8],
    ) -> Option<(Verdict, String)> {
        verdict::failure(
            &finished.execution,
            &self.limits,
            pass.programs.solver.reports_full_heap(errors),
        )
    }
}

pub fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
