//! Exit codes.

use std::process::ExitCode;

use crate::analysis::{Outcome, Standing, Tolerated};
use crate::model::{Record, Severity, Verdict};
use crate::report::Console;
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

impl Status {
    pub fn of(records: &[Record], gaps: &[String]) -> Self {
        if !gaps.is_empty() {
            Self::Incomplete
        } else if Standing::all(records)
            .any(|it| matches!(it.outcome(), Outcome::Failed | Outcome::Passed))
        {
            Self::Failure
        } else {
            Self::Success
        }
    }
}

/// What keeps the job from being done in full, each with the way out if there is one.
pub fn gaps(records: &[Record], console: &Console, tolerated: Tolerated) -> Vec<String> {
    let rows = |verdict| {
        records.iter().filter(|row| row.verdict == verdict && tolerated.is_gap(row)).count()
    };
    let left_out = if tolerated.skipped { 0 } else { console.count(Severity::Skipped) };
    let kinds = [
        (console.count(Severity::Error), "error", "above"),
        (rows(Verdict::JudgeError), "run", "could not be judged"),
        (rows(Verdict::Unchecked), "run", "had no answer (`--allow-unchecked` accepts that)"),
        (rows(Verdict::Skipped), "run", "lacked a toolchain (`--allow-skip` accepts that)"),
        (left_out, "part", "above went unjudged (`--allow-skip` accepts that)"),
    ];
    let present = kinds.into_iter().filter(|&(count, ..)| count > 0);
    present.map(|(count, noun, rest)| format!("{} {rest}", counted(count, noun))).collect()
}
