//! Runs a checker on one output.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::files::{CaseFile, write_all};
use super::protocol::{self, Paths, Reply, Ruling};
use super::verdict;
use crate::build::{Cache, Runnable};
use crate::exec::Runner;
use crate::model::{Checker, Exit, Limits, Match, Protocol, Settings, Verdict};
use crate::text::{clean_text, escape_lines, read_up_to, shown};
use crate::units::{GIB, MIB};

pub struct Check<'a> {
    pub cache: &'a Cache,
    pub checker: &'a Checker,
    pub runnable: &'a Runnable,
    pub settings: &'a Settings,
    pub input: &'a CaseFile<'a>,
    pub answer: Option<&'a CaseFile<'a>>,
}

impl Check<'_> {
    /// Also returns the checker's standard error, where the checker itself failed.
    pub fn run(&self, runner: &mut Runner, output: impl Read) -> Result<(Ruling, Vec<u8>)> {
        let folder = runner.empty_folder()?;
        let input = self.staged(self.input, self.settings.raw_input, &folder.join("input"))?;
        let answer = match self.answer {
            Some(answer) => self.staged(
                answer,
                self.settings.comparison.mode == Match::Exact,
                &folder.join("answer"),
            )?,
            None => write(&folder.join("answer"), std::io::empty())?,
        };
        let output = write(&folder.join("output"), output)?;
        let feedback = folder.join("feedback/");
        let is_kattis = self.checker.protocol == Protocol::Kattis;
        if is_kattis {
            fs::create_dir(&feedback)?;
        }

        let time = self.checker.time_limit;
        let limits = Limits {
            wall: time,
            ..Limits::new(time, self.settings.memory_limit.max(2 * GIB), 64 * MIB)
        };
        let mut launch = self.runnable.launch(limits, &folder);
        let paths = Paths { input: &input, answer: &answer, output: &output, feedback: &feedback };
        launch.words.extend(protocol::arguments(self.checker.protocol, &paths).map(Into::into));
        launch.access.allow_reading(&input);
        launch.access.allow_reading(&answer);
        let stdin = is_kattis.then(|| File::open(&output)).transpose()?;
        let finished = runner.run(&launch, stdin.as_ref())?;

        let (run, errors) = (finished.execution, finished.error_text()?);
        let ruling = match (verdict::failure(&run, &limits, false), run.exit) {
            (None | Some((Verdict::RuntimeError, _)), Exit::Code(code)) => {
                let judge_message = File::open(feedback.join("judgemessage.txt"))
                    .and_then(|it| read_up_to(it, 4096));
                let texts = [
                    finished.output_head(4096)?,
                    errors.clone(),
                    judge_message.unwrap_or_default(),
                ];
                let [stdout, stderr, judge_message] =
                    texts.each_ref().map(|text| String::from_utf8_lossy(text));
                let reply =
                    Reply { code, stdout: &stdout, stderr: &stderr, judge_message: &judge_message };
                protocol::interpret(self.checker.protocol, &reply)
                    .map_err(|fault| format!("the checker {fault}"))
            }
            (failure, _) => {
                Err(format!("the checker failed: {}", failure.map(|it| it.1).unwrap_or_default()))
            }
        };
        let ruling = ruling.unwrap_or_else(|message| Ruling {
            verdict: Verdict::JudgeError,
            score: None,
            message,
        });
        let message =
            escape_lines(ruling.message.as_bytes(), 1).into_iter().next().unwrap_or_default();
        Ok((Ruling { message, ..ruling }, errors))
    }

    /// The file's own path, or that of a clean copy where it needs one.
    fn staged(&self, original: &CaseFile, is_raw: bool, copy: &Path) -> Result<PathBuf> {
        match if is_raw { None } else { original.quirks(self.cache)? } {
            Some(quirks) => write(copy, clean_text(&original.file, quirks.mark)),
            None => Ok(original.path.into()),
        }
    }
}

fn write(path: &Path, contents: impl Read) -> Result<PathBuf> {
    let written = File::create(path).and_then(|file| write_all(contents, &file));
    written.with_context(|| format!("cannot write {}", shown(path))).map(|()| path.into())
}
