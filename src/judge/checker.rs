//! Runs a checker on one output, and reads what it or an interactor leaves behind.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::{CaseFile, open_left_behind, write_all};
use super::protocol::{self, CheckResult, Paths, Reply};
use super::{Judge, Pass, verdict};
use crate::build::Runnable;
use crate::exec::{Finished, Launch, Runner};
use crate::fs::shown;
use crate::model::{Checker, Condition, Exit, Limits, Match, Protocol, TestRun, Verdict};
use crate::text::{ReadFrom, clean_text, escape, escape_lines, read_up_to};
use crate::units::MIB;

/// The private folder of a checker or an interactor.
pub struct CheckerDir {
    pub folder: PathBuf,
}

/// A checker or an interactor that is ready to start.
pub struct CheckerCall {
    pub launch: Launch,
    pub input: PathBuf,
    pub answer: PathBuf,
}

impl CheckerDir {
    pub fn new(runner: &mut Runner) -> Result<Self> {
        Ok(Self { folder: runner.empty_folder()? })
    }

    pub fn output(&self) -> PathBuf {
        self.folder.join("output")
    }

    pub fn feedback(&self) -> PathBuf {
        self.folder.join("feedback/")
    }

    /// Takes away the input that the checker has left for the pass with this number, if any.
    pub fn take_next_input(&self, number: u32) -> Result<Option<PathBuf>> {
        let left = self.feedback().join("nextpass.in");
        let Some(file) = open_left_behind(&left) else { return Ok(None) };
        fs::remove_file(left)?;
        write(&self.folder.join(format!("pass-{number}.in")), file).map(Some)
    }

    /// The start of a file in the feedback folder.
    fn read(&self, name: &str) -> Option<String> {
        let bytes = read_up_to(open_left_behind(&self.feedback().join(name))?, 64 << 10).ok()?;
        Some(String::from_utf8_lossy(&bytes).into())
    }

    /// What a checker or an interactor, called `role`, meant by ending so.
    pub fn ruling(
        &self,
        job: TestRun,
        checker: &Checker,
        role: &str,
        finished: &Finished,
    ) -> Result<CheckResult> {
        let run = finished.execution;
        let code = match (verdict::failure(&run, &limits(checker), false), run.exit) {
            (None | Some((Verdict::RuntimeError, _)), Exit::Code(code)) => code,
            (failure, _) => {
                let cause = failure.map(|it| it.1).unwrap_or_default();
                return Ok(CheckResult::new(
                    Verdict::JudgeError,
                    format!("the {role} failed: {cause}"),
                ));
            }
        };
        let is_kattis = checker.protocol == Protocol::Kattis;
        let [judge_message, team_message, score, multiplier] =
            ["judgemessage.txt", "teammessage.txt", "score.txt", "score_multiplier.txt"]
                .map(|name| is_kattis.then(|| self.read(name)).flatten());
        let judge_message = judge_message.or(team_message).unwrap_or_default();
        let (stdout, stderr) =
            (read_up_to(ReadFrom::new(&finished.output, 0), 4096)?, finished.error_text()?);
        let reply = Reply {
            code,
            stdout: &String::from_utf8_lossy(&stdout),
            stderr: &String::from_utf8_lossy(&stderr),
            judge_message: &judge_message,
            score: score.as_deref(),
            multiplier: multiplier.as_deref(),
        };
        let mut ruling = protocol::ruling(checker, &reply).unwrap_or_else(|fault| {
            CheckResult::new(Verdict::JudgeError, format!("the {role} {fault}"))
        });
        ruling.message =
            escape_lines(ruling.message.as_bytes(), 1).into_iter().next().unwrap_or_default();
        // Such a file is often a log, whose end has the cause.
        if let [_, .., last] = &escape_lines(judge_message.trim().as_bytes(), usize::MAX)[..]
            && ruling.verdict != Verdict::Accepted
        {
            ruling.message += &format!(" … {last}");
        }
        // The row keeps one line, and must show the words that the solver is expected to draw.
        for demand in &job.solver.requirements {
            if let Condition::Says(words) = &demand.condition
                && judge_message.contains(words)
                && !ruling.message.contains(&escape(words))
            {
                ruling.message += &format!(" … {}", escape(words));
            }
        }
        Ok(ruling)
    }
}

impl Judge<'_> {
    /// The ruling and the checker's standard error, or `None` where there is no checker.
    pub(super) fn check(
        &mut self,
        pass: Pass,
        output: impl Read,
    ) -> Result<Option<(CheckResult, Vec<u8>)>> {
        let (Some(checker), Some(runnable), Some(desk)) =
            (&pass.job.problem.checker, pass.programs.checker, pass.desk)
        else {
            return Ok(None);
        };
        let output = write(&desk.output(), output)?;
        let CheckerCall { mut launch, input, answer } = self.call(pass, desk, checker, runnable)?;
        let paths =
            Paths { input: &input, answer: &answer, output: &output, feedback: &desk.feedback() };
        launch.words.extend(protocol::arguments(checker, &paths, pass.job.case));

        let stdin =
            (checker.protocol == Protocol::Kattis).then(|| File::open(&output)).transpose()?;
        let finished = self.helpers.run(&launch, stdin.as_ref())?;
        let mut ruling = desk.ruling(pass.job, checker, "checker", &finished)?;
        if pass.answer.is_none() && ruling.verdict != Verdict::Accepted && ruling.award.is_none() {
            let joint = if ruling.message.is_empty() { "" } else { "; " };
            ruling.message +=
                &format!("{joint}the case has no answer, so the checker got an empty one");
        }
        Ok(Some((ruling, finished.error_text()?)))
    }

    /// Lays out the case's files, and leaves the arguments to the caller.
    pub(super) fn call(
        &self,
        pass: Pass,
        desk: &CheckerDir,
        checker: &Checker,
        runnable: &Runnable,
    ) -> Result<CheckerCall> {
        let is_exact = matches!(pass.job.comparison().mode, Match::Exact | Match::Spaces);
        let input = self.staged(pass.input, pass.is_raw(), &desk.folder.join("input"))?;
        let answer = match pass.answer {
            Some(answer) => self.staged(answer, is_exact, &desk.folder.join("answer"))?,
            None => write(&desk.folder.join("answer"), io::empty())?,
        };
        if checker.protocol == Protocol::Kattis {
            fs::create_dir_all(desk.feedback())?;
        }
        runnable.copy_data_files(&desk.folder).context("cannot copy the checker's files")?;
        let mut launch = runnable.launch(limits(checker), &desk.folder);
        launch.access.allow_reading(&input);
        launch.access.allow_reading(&answer);
        Ok(CheckerCall { launch, input, answer })
    }

    /// The file's own path, or that of a clean copy where it needs one.
    fn staged(&self, original: &CaseFile, is_raw: bool, copy: &Path) -> Result<PathBuf> {
        match if is_raw { None } else { original.quirks(self.court.cache)? } {
            Some(_) => write(copy, clean_text(&original.file)),
            None => Ok(original.path.into()),
        }
    }
}

fn limits(checker: &Checker) -> Limits {
    let time = checker.time_limit;
    Limits { wall: time, ..Limits::new(time, checker.memory_limit, 64 * MIB) }
}

/// Always a new file, since an earlier pass may have left a link in its place.
pub fn write(path: &Path, contents: impl Read) -> Result<PathBuf> {
    let create = || {
        File::create_new(path)
            .or_else(|_| fs::remove_file(path).and_then(|()| File::create_new(path)))
    };
    let written = create().and_then(|file| write_all(contents, &file));
    written.with_context(|| format!("cannot write {}", shown(path))).map(|()| path.into())
}
