//! Runs a checker on an output that did not come from a solver, in order to test the checker.

use std::io::Read;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::case_file::CaseFile;
use super::checker::{self, Checked};
use super::pass::{CheckerDir, Pass, TestPrograms};
use super::protocol::CheckerScore;
use super::score;
use super::worker::Worker;
use crate::model::{TestRun, Verdict};
use crate::text::last_line;

/// How a shell, Perl or Python reports an error in a script. It counts as a crash only here: a shell
/// script continues after such an error, and may still judge a solver correctly.
static SCRIPT_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let shell = r"^\S*(/\S+|\.sh): (line )?\d+: ";
    let perl = r" at \S*(/\S+|\.pl) line \d+[.,]";
    let python = r#"^  File ".*", line \d+"#;
    Regex::new(&format!("(?m-u){shell}|{perl}|{python}")).expect("the pattern is valid")
});

/// What a checker said about one output.
#[derive(Debug)]
pub struct CheckerResponse {
    /// `AC`, `PARTIAL` or `WA`, or `JE` for a crash of any kind.
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub message: String,
}

/// Runs the problem's checker on an output. If it asks for more passes, each gets the same output.
pub fn probe_checker<R: Read>(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
    output: impl Fn() -> Result<R>,
) -> Result<CheckerResponse> {
    let answer = CaseFile::answer(test)?;
    let dir = CheckerDir::new(&mut worker.helper_runner)?;
    let mut next_input: Option<PathBuf> = None;
    for number in 1..=test.problem.settings.passes.max(1) {
        let input = match &next_input {
            Some(path) => CaseFile::next_input(path)?,
            None => CaseFile::input(test.problem, test.case)?,
        };
        let pass = Pass {
            test,
            programs,
            input: &input,
            answer: answer.as_ref(),
            checker_dir: Some(&dir),
        };
        let Some(checked) = checker::run(worker, pass, output()?)? else { break };
        next_input = dir.take_next_input(number + 1)?;
        if next_input.is_none() || checked.result.verdict != Verdict::Accepted {
            return Ok(response(test, checked));
        }
    }
    let message = "the checker asked for more passes than the problem allows".into();
    Ok(CheckerResponse { verdict: Verdict::JudgeError, score: None, message })
}

fn response(test: TestRun, Checked { result, stderr }: Checked) -> CheckerResponse {
    let verdict = match result.verdict {
        Verdict::WrongAnswer if SCRIPT_ERROR.is_match(&stderr) => Verdict::JudgeError,
        Verdict::Partial => score::verdict_and_score(&result, test.case.settings.score)
            .map_or(Verdict::Partial, |(verdict, _)| verdict),
        verdict => verdict,
    };
    let mut message = result.message;
    if verdict == Verdict::JudgeError
        && let Some(cause) = last_line(&stderr)
        && !message.contains(&cause)
    {
        message += &format!(" ({cause})");
    }
    CheckerResponse { verdict, score: result.score.map(CheckerScore::number), message }
}
