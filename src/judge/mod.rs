//! One job to one record: run the solver, then judge how it ended and what it printed.

mod checker;
mod files;
mod hint;
mod keep;
mod protocol;
mod verdict;

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::build::{Cache, Runnable};
use crate::diff::{self, Outcome, Pair};
use crate::exec::{Finished, Host, Role, Runner, is_disk_full};
use crate::model::{Detail, Job, Limits, Match, Note, Problem, Record, Verdict};
use crate::text::{Mark, ReadFrom, clean_text, escape_lines, read_up_to, shown};
use crate::units::MIB;
use checker::Check;
use files::CaseFile;
pub use files::Conversions;
pub use keep::kept_output;

/// The programs that a job needs.
#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub solver: &'a Runnable,
    pub checker: Option<&'a Runnable>,
}

/// What all the judges of a run share.
pub struct Court<'a> {
    pub host: &'a Host,
    pub cache: &'a Cache,
    pub keep_outputs: Option<&'a Path>,
    pub conversions: Conversions,
}

/// What one worker judges with.
pub struct Judge<'a> {
    court: &'a Court<'a>,
    solvers: Runner<'a>,
    checkers: Runner<'a>,
    /// Faults that change no verdict.
    pub notes: Vec<Note>,
}

/// A run that has ended, with the files that it is judged by.
struct Trial<'a> {
    job: Job<'a>,
    input: CaseFile<'a>,
    answer: Option<CaseFile<'a>>,
    finished: Finished,
}

impl<'a> Judge<'a> {
    pub fn new(court: &'a Court<'a>) -> Self {
        let runner = || Runner::new(court.host, Role::Solver);
        Self { court, solvers: runner(), checkers: runner(), notes: Vec::new() }
    }

    pub fn judge(&mut self, job: Job, programs: Programs) -> Record {
        let mut record = Record::new(job, Verdict::Unchecked, "");
        if let Err(error) = self.fill(&mut record, job, programs) {
            (record.verdict, record.message) = (Verdict::JudgeError, format!("{error:#}"));
        }
        record
    }

    /// Whether the problem's checker passes an output that cannot be right.
    pub fn accepts_nonsense(&mut self, problem: &Problem, runnable: &Runnable) -> Result<bool> {
        let (Some(checker), Some(case)) = (&problem.checker, problem.cases.first()) else {
            return Ok(false);
        };
        let (input, answer) =
            (CaseFile::open(&case.input)?, case.answer.as_deref().map(CaseFile::open).transpose()?);
        let check = Check {
            cache: self.court.cache,
            checker,
            runnable,
            settings: &problem.settings,
            input: &input,
            answer: answer.as_ref(),
        };
        Ok(check.run(&mut self.checkers, &b"?nonsense?\n"[..])?.0.verdict == Verdict::Accepted)
    }

    fn fill(&mut self, record: &mut Record, job: Job, programs: Programs) -> Result<()> {
        let settings = &job.problem.settings;
        let input = CaseFile::open(&job.case.input)?;
        record.input_bytes = Some(input.length);
        let answer = job.case.answer.as_deref().map(CaseFile::open).transpose()?;
        let quirks = if settings.raw_input { None } else { input.quirks(self.court.cache)? };
        let cleaned = quirks
            .inspect(|&it| self.court.conversions.add_input(input.path, it))
            .map(|it| input.cleaned(it))
            .transpose()?;

        let roomy = (256 * MIB).max(answer.as_ref().map_or(0, |answer| 2 * answer.length));
        let limits = Limits::new(
            settings.time_limit,
            settings.memory_limit,
            settings.output_limit.unwrap_or(roomy),
        );
        let folder = self.solvers.empty_folder()?;
        let mut launch = programs.solver.launch(limits, &folder);
        // Some runtimes open `/dev/stdin`, which counts as opening the file.
        launch.access.allow_reading(input.path);
        let finished = self.solvers.run(&launch, Some(cleaned.as_ref().unwrap_or(&input.file)))?;
        record.usage = Some((&finished.execution).into());
        if let Some(Err(error)) =
            self.court.keep_outputs.map(|root| keep::keep_outputs(root, job, &finished))
        {
            self.notes.push(Note::error(&error));
        }

        let trial = Trial { job, input, answer, finished };
        let mut errors = trial.finished.error_text()?;
        let mut detail = Detail::default();
        if let Some(failure) = verdict::failure(
            &trial.finished.execution,
            &limits,
            programs.solver.reports_full_heap(&errors),
        ) {
            (record.verdict, record.message) = failure;
        } else if let (Some(checker), Some(runnable)) = (&job.problem.checker, programs.checker) {
            let check = Check {
                cache: self.court.cache,
                checker,
                runnable,
                settings,
                input: &trial.input,
                answer: trial.answer.as_ref(),
            };
            let (ruling, checker_errors) =
                check.run(&mut self.checkers, ReadFrom::new(&trial.finished.output, 0))?;
            (record.verdict, record.score, record.message) =
                (ruling.verdict, ruling.score, ruling.message);
            if record.verdict == Verdict::JudgeError {
                errors = checker_errors;
            }
            if trial.answer.is_none() && record.verdict != Verdict::Accepted {
                record.append_message("the case has no answer, so the checker got an empty one");
            }
        } else {
            self.compare(&trial, record, &mut detail)?;
        }

        if matches!(record.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && is_disk_full(&folder)
        {
            bail!(
                "the disk that holds {} is full, which may be why the solver failed",
                shown(&folder)
            );
        }
        if !record.verdict.is_clean() {
            let start =
                read_up_to(clean_text(&trial.input.file, quirks.and_then(|it| it.mark)), 1024)?;
            detail.input = escape_lines(&start, 4);
            detail.stderr = excerpt(&errors);
            detail.hint = hint::for_errors(&errors, self.court.host.sandbox).or(detail.hint);
            record.detail = Some(Box::new(detail));
        }
        Ok(())
    }

    fn compare(&self, trial: &Trial, record: &mut Record, detail: &mut Detail) -> Result<()> {
        let Some(answer) = &trial.answer else {
            record.message = "there is no answer and no checker".into();
            return Ok(());
        };
        let (comparison, mark) = (trial.job.problem.settings.comparison, answer.mark()?);
        if mark == Some(Mark::Utf16) && comparison.mode != Match::Exact {
            self.court.conversions.add_utf16_answer(answer.path);
        }
        let length = answer.length.max(trial.finished.execution.output_bytes);
        let fast_output = trial.finished.fast_output();
        let output = fast_output.as_deref().unwrap_or(&trial.finished.output);
        let pair = Pair { answer: &answer.file, output, length, mark };
        match diff::compare(pair, comparison).with_context(|| files::unreadable(answer.path))? {
            Outcome::Same { note } => {
                (record.verdict, record.message) = (Verdict::Accepted, note.unwrap_or_default())
            }
            Outcome::Different(difference) => {
                (record.verdict, record.message) = (Verdict::WrongAnswer, difference.message);
                (detail.diff, detail.hint) = (difference.diff, difference.hint);
            }
        }
        Ok(())
    }
}

/// The first and the last lines.
fn excerpt(errors: &[u8]) -> Vec<String> {
    const EACH_END: usize = 6;
    let mut lines = escape_lines(errors, usize::MAX);
    if lines.len() > 2 * EACH_END + 1 {
        lines.splice(EACH_END..lines.len() - EACH_END, ["…".into()]);
    }
    lines
}
