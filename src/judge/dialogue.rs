//! A pass in which the solver talks to an interactor. The side that fails first gets the blame.

use std::ffi::OsString;
use std::fs::File;

use anyhow::{Context, Result};

use super::checker::{CheckerCall, CheckerDir, write};
use super::files::open_left_behind;
use super::protocol::{self, CheckResult, Paths};
use super::{Judge, Outcome, Pass, keep, verdict};
use crate::build::Runnable;
use crate::exec::{Fifos, Launch, Party, Transcript, anonymous_file, run_interactive};
use crate::model::{
    Checker, Detail, Diagnostic, Execution, Exit, Protocol, Stop, TestResult, Verdict,
};
use crate::text::escape_lines;

/// A CMS manager reads the case on standard input, reports on standard output, and is told where
/// the solver's two streams are.
const CMS_WIRING: &str = r#"exec 3<&0 4>&1 <"$1" >"$2"; shift 2; exec "$@""#;
const LINES_SHOWN: usize = 10;

impl Judge<'_> {
    pub(super) fn hold_dialogue(
        &mut self,
        pass: Pass,
        runnable: &Runnable,
        transcript: Option<&Transcript>,
    ) -> Result<Outcome> {
        let (interactor, desk) = pass
            .job
            .problem
            .interactor
            .as_ref()
            .zip(pass.desk)
            .context("there is no interactor")?;
        let (stage, mut launch) = self.set_stage(pass)?;
        let mut partner = self.interactor_launch(pass, desk, interactor, runnable)?;
        let fifos = interactor.uses_fifos.then(|| Fifos::create(&desk.folder)).transpose()?;
        if let Some(Fifos([up, down])) = &fifos {
            partner.words.extend([up, down].map(Into::into));
            launch.words.extend([down, up].map(Into::into));
            [up, down].into_iter().for_each(|fifo| launch.access.allow_writing(fifo));
        }
        let has_failed = |run: &Execution| verdict::failure(run, &stage.limits, false).is_some();
        let has_not_accepted = |run: &Execution| match (run.exit, interactor.protocol) {
            (Exit::Code(code), Protocol::Kattis) => code != 42,
            (Exit::Code(code), _) => !matches!(code, 0 | 7),
            (Exit::Signal(_), _) => true,
        };
        let parties = [
            Party { runner: &mut self.solvers, launch, is_decisive: &has_failed },
            Party { runner: &mut self.helpers, launch: partner, is_decisive: &has_not_accepted },
        ];
        let [solver, mut judge] = run_interactive(parties, transcript, fifos.as_ref())?;
        if interactor.protocol == Protocol::Cms {
            judge.output = open_left_behind(&desk.output()).unwrap_or(judge.output);
        }

        let mut errors = solver.error_text()?;
        let mut detail = Detail::default();
        let ruling = desk.ruling(pass.job, interactor, "interactor", &judge)?;
        // The end of a named pipe shows before the exit that caused it, so CMS does not ask who was first.
        let is_first = fifos.is_none() && judge.execution.ended_at < solver.execution.ended_at;
        let has_ruled =
            is_first && matches!(ruling.verdict, Verdict::WrongAnswer | Verdict::JudgeError);
        let is_excused = has_ruled || solver.execution.stopped == Some(Stop::Dismissed);
        let ruling = match stage.failure(pass, &solver, &errors).filter(|_| !is_excused) {
            Some((verdict, message)) => CheckResult::new(verdict, message),
            None if ruling.verdict == Verdict::JudgeError => {
                errors = judge.error_text()?;
                ruling
            }
            None if ruling.verdict == Verdict::Accepted
                && interactor.protocol == Protocol::Testlib =>
            {
                self.check_record(pass, desk, &mut detail)?.unwrap_or(ruling)
            }
            None => ruling,
        };
        Ok(Outcome {
            usage: (&solver.execution).into(),
            ruling,
            errors,
            detail,
            folder: stage.folder,
            output: open_left_behind(&desk.output()),
        })
    }

    fn interactor_launch(
        &self,
        pass: Pass,
        desk: &CheckerDir,
        interactor: &Checker,
        runnable: &Runnable,
    ) -> Result<Launch> {
        let CheckerCall { mut launch, input, answer } =
            self.call(pass, desk, interactor, runnable)?;
        let paths = Paths {
            input: &input,
            answer: &answer,
            output: &desk.output(),
            feedback: &desk.feedback(),
        };
        if interactor.protocol == Protocol::Cms {
            let shell = ["/bin/sh", "-c", CMS_WIRING, "sh"].map(OsString::from);
            launch
                .words
                .splice(..0, shell.into_iter().chain([paths.input, paths.output].map(Into::into)));
            launch.words.extend(
                ["/dev/fd/3", "/dev/fd/4"]
                    .iter()
                    .filter(|_| !interactor.uses_fifos)
                    .map(Into::into),
            );
            // Older managers open the case by this name.
            write(&desk.folder.join("input.txt"), File::open(&input)?)?;
        } else {
            launch.words.extend(protocol::arguments(interactor, &paths, pass.job.case));
        }

        Ok(launch)
    }

    /// A testlib interactor writes a file that stands for the solver's output.
    fn check_record(
        &mut self,
        pass: Pass,
        desk: &CheckerDir,
        detail: &mut Detail,
    ) -> Result<Option<CheckResult>> {
        let record = open_left_behind(&desk.output()).map_or_else(anonymous_file, Ok)?;
        let length = record.metadata()?.len();
        match self.check(pass, &record)? {
            Some((ruling, _)) => Ok(Some(ruling)),
            None if pass.answer.is_some()
                && (length > 0 || pass.job.problem.settings.standard_checker.is_some()) =>
            {
                let mut ruling = self.compare(pass, &record, length, detail)?;
                if ruling.verdict != Verdict::Accepted {
                    ruling.message.insert_str(0, "in the file that the interactor wrote, ");
                }
                Ok(Some(ruling))
            }
            None if length > 0 && !pass.job.problem.settings.declines_checker => {
                let text = "the interactor wrote a file, and there is no checker and no answer for it; \
                            `--no-checker` says that its verdict is enough";
                Ok(Some(CheckResult::new(Verdict::Unchecked, text)))
            }
            None => Ok(None),
        }
    }

    /// Holds the dialogue again through a relay, where it failed or is to be kept, and returns its
    /// end. A relay would slow the first run down, so that one's verdict stands.
    pub(super) fn replay(
        &mut self,
        pass: Pass,
        record: &mut TestResult,
        first: Verdict,
    ) -> Vec<String> {
        let root = self.court.keeping.dialogues;
        let is_unseen = pass.job.problem.interactor.as_ref().is_some_and(|it| it.uses_fifos);
        if is_unseen || (root.is_none() && (record.verdict.is_clean() || !self.court.explains)) {
            return Vec::new();
        }
        let mut replay = || {
            let transcript =
                Transcript::new(root.map(|it| keep::dialogue_file(it, pass.job)).transpose()?);
            let second = self
                .run_passes(pass, Some(&transcript))
                .map_or(Verdict::JudgeError, |it| it.ruling.verdict);
            anyhow::Ok((second, transcript.finish().context("cannot save a dialogue")?))
        };
        let (second, tail) = match replay() {
            Ok(replayed) => replayed,
            Err(error) => {
                self.notes.push(Diagnostic::error(&error));
                return Vec::new();
            }
        };
        if second != first && !self.court.host.cancel.is_requested() {
            record
                .append_message(&format!("the dialogue is from a second run, which got {second}"));
        }
        let mut lines = escape_lines(&tail, usize::MAX);
        if lines.len() > LINES_SHOWN {
            lines.splice(..lines.len() - LINES_SHOWN, ["…".into()]);
        }
        if lines.is_empty() { vec!["(nothing was said)".into()] } else { lines }
    }
}
