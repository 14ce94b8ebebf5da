//! Exit codes.

use std::process::ExitCode;

pub use crate::analysis::Status;
use crate::analysis::{Tolerated, gaps};
use crate::model::{Diagnostic, Problem, Report};
use crate::report::{Console, github, show_diagnostic};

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

/// Tells the CI system the result, says why the run is incomplete if it is, and returns the status.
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
            let text = format!("cannot write the step summary: {error}");
            show_diagnostic(&Diagnostic::warning(text));
        }
    }
    if let Some(signal) = signal {
        console.print_to_stderr("Interrupted. The rows that did not finish are SKIP.\n");
        return Status::Interrupted { signal };
    }
    let status = Status::of(report, tolerated);
    if status == Status::Incomplete {
        console.print_to_stderr(&format!(
            "Not done in full: {}.\n",
            gaps(report, tolerated).join("; ")
        ));
    }
    status
}
