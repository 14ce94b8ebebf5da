//! Exit codes.

use std::process::ExitCode;

use crate::analysis::{Standing, Tolerated};
use crate::model::{Note, Problem, Report, Rows, Severity, Verdict};
use crate::report::{Console, github};
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every solver did what is expected of it.
    Success,
    Failure,
    /// The job could not be done in full.
    Incomplete,
    Interrupted {
        signal: u8,
    },
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::Incomplete => 2,
            Status::Interrupted { signal } => 128 + signal,
        })
    }
}

/// Tells the CI system, says what was left undone, and settles the exit code.
pub fn conclude(
    report: &Report,
    problems: &[Problem],
    tolerated: Tolerated,
    console: &Console,
    signal: Option<u8>,
) -> Status {
    if github::is_active() {
        console.command(&github::annotations(report, problems));
        if let Err(error) = github::append_step_summary(report) {
            console.note(&Note::warning(format!("cannot write the step summary: {error}")));
        }
    }
    if let Some(signal) = signal {
        console.remark("Interrupted. The rows that did not finish are SKIP.\n");
        return Status::Interrupted { signal };
    }
    let gaps = gaps(&report.records, console, tolerated);
    if !gaps.is_empty() {
        console.remark(&format!("Not done in full: {}.\n", gaps.join("; ")));
        return Status::Incomplete;
    }
    let has_failed = Standing::all(&report.records).any(|it| it.outcome().is_failure())
        || report.findings.iter().any(|finding| finding.is_regression);
    if has_failed { Status::Failure } else { Status::Success }
}

/// What keeps the job from being done in full, each with the way out if there is one.
fn gaps(records: &Rows, console: &Console, tolerated: Tolerated) -> Vec<String> {
    let mut gaps = [0; Verdict::ALL.len()];
    records.for_each(|row| gaps[row.verdict as usize] += usize::from(tolerated.is_gap(row)));
    let rows = |verdict| gaps[verdict as usize];
    let left_out = if tolerated.skipped { 0 } else { console.count(Severity::Skipped) };
    let kinds = [
        (console.count(Severity::Error), "error", "above"),
        (rows(Verdict::JudgeError), "run", "could not be judged"),
        (rows(Verdict::Unchecked), "run", "had no answer (`--allow-unchecked` accepts that)"),
        (
            rows(Verdict::Skipped),
            "run",
            "did not take place (`--allow-skip` accepts a missing toolchain)",
        ),
        (left_out, "part", "above went unjudged (`--allow-skip` accepts that)"),
    ];
    let present = kinds.into_iter().filter(|&(count, ..)| count > 0);
    present.map(|(count, noun, rest)| format!("{} {rest}", counted(count, noun))).collect()
}
