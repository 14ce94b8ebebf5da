//! Makes the files of a case: an input by a generator, and an answer by the reference solution.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::checker::write;
use super::files::{CaseFile, open_left_behind};
use super::{Judge, Pass, Programs, verdict};
use crate::build::{Runnable, copy_files};
use crate::model::{Limits, TestRun, Verdict};
use crate::text::{ReadFrom, last_line};
use crate::units::GIB;

/// What a generator gets, and the least that the reference solution does.
pub const MAKING_TIME: Duration = Duration::from_secs(60);
pub const MAKING_BYTES: u64 = 4 * GIB;
/// The name under which a generator's standard output is kept.
pub const PRINTED: &str = ".printed";

impl Judge<'_> {
    /// Fills `folder` with what the generator prints, and with the files that it writes.
    pub fn generate(
        &mut self,
        generator: &Runnable,
        arguments: &[String],
        data: &[(PathBuf, PathBuf)],
        folder: &Path,
    ) -> Result<()> {
        let private = self.helpers.empty_folder()?;
        generator
            .copy_data_files(&private)
            .and_then(|()| copy_files(data, &private))
            .context("cannot copy the generator's files")?;
        let limits =
            Limits { wall: MAKING_TIME, ..Limits::new(MAKING_TIME, MAKING_BYTES, MAKING_BYTES) };
        let mut launch = generator.launch(limits, &private);
        launch.words.extend(arguments.iter().map(Into::into));
        let finished = self.helpers.run(&launch, None)?;
        if let Some((_, cause)) = verdict::failure(&finished.execution, &limits, false) {
            bail!(with_last_words(cause, &finished.error_text()?));
        }
        for entry in fs::read_dir(&private)?.flatten() {
            open_left_behind(&entry.path())
                .map(|file| write(&folder.join(entry.file_name()), file))
                .transpose()?;
        }
        write(&folder.join(PRINTED), ReadFrom::new(&finished.output, 0)).map(drop)
    }

    /// Saves what the solver prints for a case without an answer, if it ends cleanly.
    pub fn solve(&mut self, job: TestRun, programs: Programs, answer: &Path) -> Result<()> {
        self.solve_or_fail(job, programs, answer)?.map_or(Ok(()), |cause| Err(anyhow!(cause)))
    }

    /// The same, but the solver's failure is returned and only the harness's is an `Err`.
    pub fn solve_or_fail(
        &mut self,
        job: TestRun,
        programs: Programs,
        answer: &Path,
    ) -> Result<Option<String>> {
        let input = CaseFile::open(&job.case.input)?;
        // Only the checker can lead on to a later pass, but it has no answer to judge by.
        let checker = programs.checker.filter(|_| job.problem.settings.passes > 1);
        let programs = Programs { checker, ..programs };
        let outcome =
            self.run_passes(Pass { job, programs, input: &input, answer: None, desk: None }, None)?;
        let verdict = outcome.ruling.verdict;
        let is_moot =
            checker.is_some() && programs.interactor.is_none() && outcome.ruling.is_checkers;
        if !is_moot && !verdict.is_clean() && verdict != Verdict::Partial {
            let cause =
                with_last_words(format!("{verdict}, {}", outcome.ruling.message), &outcome.errors);
            return if verdict.is_failure() { Ok(Some(cause)) } else { Err(anyhow!(cause)) };
        }
        match outcome.output {
            Some(output) => write(answer, ReadFrom::new(&output, 0)),
            None => write(answer, std::io::empty()),
        }
        .map(|_| None)
    }
}

fn with_last_words(cause: String, errors: &[u8]) -> String {
    last_line(errors).map_or(cause.clone(), |words| format!("{cause} ({words})"))
}
