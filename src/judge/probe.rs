//! Shows a checker an output that did not come from a solver.

use std::io::Read;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use regex::bytes::Regex;

use super::checker::CheckerDir;
use super::files::CaseFile;
use super::protocol::{Award, CheckResult};
use super::{Judge, Pass, Programs, award};
use crate::model::{TestRun, Verdict};
use crate::text::last_line;

/// How a shell, Perl or Python reports an error in a script. The exit code is often 1 or 2, and a
/// shell script goes on after one, so this is no sign of a crash where a solver is being judged.
static SCRIPT_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let shell = r"^\S*(/\S+|\.sh): (line )?\d+: ";
    let perl = r" at \S*(/\S+|\.pl) line \d+[.,]";
    let python = r#"^  File ".*", line \d+"#;
    Regex::new(&format!("(?m-u){shell}|{perl}|{python}")).expect("the pattern is valid")
});

/// What a checker made of one output.
#[derive(Debug)]
pub struct CheckerResponse {
    /// `AC`, `PARTIAL` or `WA` as a row would have it, and `JE` for a crash of any kind.
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub message: String,
}

impl Judge<'_> {
    /// Runs the problem's checker on an output. If it asks for more passes, each gets that output.
    pub fn probe<R: Read>(
        &mut self,
        job: TestRun,
        programs: Programs,
        output: impl Fn() -> Result<R>,
    ) -> Result<CheckerResponse> {
        let answer = job.case.answer.as_deref().map(CaseFile::open).transpose()?;
        let desk = CheckerDir::new(&mut self.helpers)?;
        let mut input_path: PathBuf = job.case.input.clone();
        for number in 1..=job.problem.settings.passes.max(1) {
            let input = CaseFile::open(&input_path)?;
            let pass =
                Pass { job, programs, input: &input, answer: answer.as_ref(), desk: Some(&desk) };
            let Some((ruling, errors)) = self.check(pass, output()?)? else { break };
            match desk.take_next_input(number + 1)? {
                Some(next) if ruling.verdict == Verdict::Accepted => input_path = next,
                _ => return Ok(response(job, ruling, &errors)),
            }
        }
        let message = "the checker asked for more passes than the problem allows".into();
        Ok(CheckerResponse { verdict: Verdict::JudgeError, score: None, message })
    }
}

fn response(job: TestRun, ruling: CheckResult, errors: &[u8]) -> CheckerResponse {
    let score = ruling.award.map(|(Award::Points(score) | Award::Share(score))| score);
    let verdict = match ruling.verdict {
        Verdict::WrongAnswer if SCRIPT_ERROR.is_match(errors) => Verdict::JudgeError,
        Verdict::Partial => award::weigh(&ruling, job.case.settings.score)
            .map_or(Verdict::Partial, |(verdict, _)| verdict),
        verdict => verdict,
    };
    let mut message = ruling.message;
    if verdict == Verdict::JudgeError
        && let Some(cause) = last_line(errors).filter(|cause| !message.contains(cause))
    {
        message += &format!(" ({cause})");
    }
    CheckerResponse { verdict, score, message }
}
