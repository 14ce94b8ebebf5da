//! One job to one record: run the solver, then judge how it ended and what it printed.

mod alone;
mod award;
mod checker;
mod compare;
mod culprit;
mod dialogue;
mod files;
mod hint;
mod keep;
mod make;
mod observe;
mod probe;
mod protocol;
mod scorer;
mod stage;
mod validate;
mod verdict;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::build::Runnable;
use crate::cache::Cache;
use crate::exec::{Host, Role, Runner, Transcript, is_disk_full, ulimit_in_errors};
use crate::fs::shown;
use crate::model::{Detail, Diagnostic, TestResult, TestRun, Usage, Verdict};
use crate::text::{clean_text, escape_lines, read_up_to};
use checker::CheckerDir;
use files::CaseFile;
pub use files::Conversions;
pub use keep::{kept_output, solver_folder};
pub use make::{MAKING_BYTES, MAKING_TIME, PRINTED};
pub use probe::CheckerResponse;
use protocol::CheckResult;
pub use protocol::SAYS_WRONG;

/// The programs that a job needs.
#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub solver: &'a Runnable,
    pub checker: Option<&'a Runnable>,
    pub interactor: Option<&'a Runnable>,
}

/// The folders in which to save what solvers say.
#[derive(Clone, Copy, Default)]
pub struct Keeping<'a> {
    pub outputs: Option<&'a Path>,
    pub dialogues: Option<&'a Path>,
}

/// What all the judges of a run share.
pub struct JudgeContext<'a> {
    pub host: &'a Host,
    pub cache: &'a Cache,
    pub keeping: Keeping<'a>,
    /// Whether anybody will look at a failure, for which a dialogue is held again.
    pub explains: bool,
    pub conversions: Conversions,
}

/// What one worker judges with.
pub struct Judge<'a> {
    court: &'a JudgeContext<'a>,
    solvers: Runner<'a>,
    /// For the problem's own programs.
    helpers: Runner<'a>,
    /// Faults that change no verdict.
    pub notes: Vec<Diagnostic>,
}

/// One run of the solver on a job. Most jobs have a single one.
#[derive(Clone, Copy)]
struct Pass<'a> {
    job: TestRun<'a>,
    programs: Programs<'a>,
    input: &'a CaseFile<'a>,
    answer: Option<&'a CaseFile<'a>>,
    /// Where the checker or the interactor works, from pass to pass.
    desk: Option<&'a CheckerDir>,
}

impl Pass<'_> {
    /// Whether the input is taken as it is, as one that a checker has written always is.
    fn is_raw(&self) -> bool {
        self.job.problem.settings.raw_input || self.input.path != self.job.case.input
    }
}

/// What came of a pass.
struct Outcome {
    usage: Usage,
    ruling: CheckResult,
    /// The standard error of whoever failed.
    errors: Vec<u8>,
    detail: Detail,
    /// Where the solver ran.
    folder: PathBuf,
    /// What it printed, or the interactor wrote down.
    output: Option<File>,
}

impl<'a> Judge<'a> {
    pub fn new(court: &'a JudgeContext<'a>) -> Self {
        let runner = || Runner::new(court.host, Role::Solver);
        Self { court, solvers: runner(), helpers: runner(), notes: Vec::new() }
    }

    pub fn judge(&mut self, job: TestRun, programs: Programs) -> TestResult {
        const MOST_TRIES: usize = 10;
        let mut tries = 1;
        loop {
            let record = self.judge_once(job, programs);
            let may_be_unfair = self.solvers.take_call_failure() | self.helpers.take_call_failure();
            let may_be_from_it = matches!(
                record.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::JudgeError
            );
            if !(may_be_unfair && may_be_from_it) || tries == MOST_TRIES {
                return record;
            }
            tries += 1;
        }
    }

    fn judge_once(&mut self, job: TestRun, programs: Programs) -> TestResult {
        let mut record = TestResult::new(job, Verdict::Unchecked, "");
        if let Err(error) = self.fill(&mut record, job, programs) {
            (record.verdict, record.message) = (Verdict::JudgeError, format!("{error:#}"));
        }
        record
    }

    fn fill(&mut self, record: &mut TestResult, job: TestRun, programs: Programs) -> Result<()> {
        let input = CaseFile::open(&job.case.input)?;
        record.input_bytes = Some(input.length);
        let answer = job.case.answer.as_deref().map(CaseFile::open).transpose()?;
        let pass = Pass { job, programs, input: &input, answer: answer.as_ref(), desk: None };
        let outcome = self.run_passes(pass, None);
        if let Some(file) = job.case.files().find(|file| self.court.cache.tracker.has_changed(file))
        {
            bail!("{} changed during the run", shown(file));
        }
        let Outcome { usage, mut ruling, errors, mut detail, folder, .. } = outcome?;
        record.usage = Some(usage);
        if ruling.verdict == Verdict::RuntimeError
            && let Some(cause) = ulimit_in_errors(&errors)
        {
            bail!(cause);
        }
        if matches!(ruling.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && is_disk_full(&folder)
        {
            bail!(
                "the disk that holds {} is full, which may be why the solver failed",
                shown(&folder)
            );
        }
        record.message = ruling.message.clone();
        if job.problem.settings.is_debug {
            let print_to_stderr = match ruling.verdict {
                Verdict::RuntimeError => {
                    culprit::line(&errors, &job.solver.program).map(|it| format!("at {it}"))
                }
                Verdict::TimeLimit | Verdict::MemoryLimit => {
                    Some("in a debug build, which needs more".into())
                }
                _ => None,
            };
            print_to_stderr.inspect(|it| record.append_message(it));
        }
        if let Some(scale) = job.case.settings.points_scale {
            ruling.award = ruling.award.map(|award| award.out_of(scale));
        }
        match award::weigh(&ruling, job.case.settings.score) {
            Ok(weighed) => (record.verdict, record.score) = weighed,
            Err(fault) => bail!("the checker {fault}"),
        }
        if programs.interactor.is_some() {
            detail.dialogue = self.replay(pass, record, ruling.verdict);
        }
        if !record.verdict.is_clean() {
            let start = if job.problem.settings.raw_input {
                read_up_to(
                    crate::text::unix_lines(crate::text::ReadFrom::new(&input.file, 0)),
                    1024,
                )?
            } else {
                read_up_to(clean_text(&input.file), 1024)?
            };
            detail.input = escape_lines(&start, 4);
            detail.stderr = excerpt(&errors);
            detail.hint = hint::for_errors(&errors, self.court.host.sandbox).or(detail.hint);
            record.detail = Some(Box::new(detail));
        }
        Ok(())
    }

    /// Runs the solver again for as long as the checker hands it another input.
    fn run_passes(&mut self, first: Pass, transcript: Option<&Transcript>) -> Result<Outcome> {
        let has_judge = first.programs.checker.or(first.programs.interactor).is_some();
        let desk = has_judge.then(|| CheckerDir::new(&mut self.helpers)).transpose()?;
        let first = Pass { desk: desk.as_ref(), ..first };
        let mut outcome = self.run_pass(first, transcript)?;
        let most = first.job.problem.settings.passes.max(1);
        for number in 2.. {
            let next = desk.as_ref().map(|desk| desk.take_next_input(number)).transpose()?;
            let Some(path) = next.flatten().filter(|_| outcome.ruling.is_checkers) else { break };
            if outcome.ruling.verdict != Verdict::Accepted {
                bail!("the checker rejected the solver, yet wrote nextpass.in");
            } else if number > most {
                bail!("the checker asked for pass {number}, and the problem allows {most}");
            }
            let earlier = outcome.usage;
            outcome =
                self.run_pass(Pass { input: &CaseFile::open(&path)?, ..first }, transcript)?;
            outcome.usage.cpu = outcome.usage.cpu.max(earlier.cpu);
            outcome.usage.wall = outcome.usage.wall.max(earlier.wall);
            outcome.usage.idle = outcome.usage.idle.max(earlier.idle);
            outcome.usage.memory = outcome.usage.memory.max(earlier.memory);
            if outcome.ruling.verdict != Verdict::Accepted {
                let colon = if outcome.ruling.message.is_empty() { "" } else { ": " };
                outcome.ruling.message.insert_str(0, &format!("in pass {number}{colon}"));
            }
        }
        Ok(outcome)
    }

    fn run_pass(&mut self, pass: Pass, transcript: Option<&Transcript>) -> Result<Outcome> {
        match pass.programs.interactor {
            Some(interactor) => self.hold_dialogue(pass, interactor, transcript),
            None => self.run_alone(pass),
        }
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
