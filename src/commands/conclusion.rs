//! The end of a command that has a report.

use super::terminal::Terminal;
use crate::analysis::{Allowed, Status, reasons_incomplete};
use crate::model::{Diagnostic, Problem, Report};
use crate::report::github;

/// Gives the result to GitHub Actions, says why the run is incomplete if it is, and returns its status.
pub fn conclude(
    report: &Report,
    problems: &[Problem],
    allowed: Allowed,
    terminal: &Terminal,
    signal: Option<u8>,
) -> Status {
    let console = &terminal.live.console;
    if github::is_active() {
        console.print_workflow_commands(&github::annotations(report, problems));
        if let Err(error) = github::append_step_summary(report) {
            terminal
                .diagnostics
                .add(Diagnostic::warning(format!("cannot write the step summary: {error}")));
        }
    }
    if let Some(signal) = signal {
        console.print_to_stderr(
            "Interrupted. Any test run that did not finish is reported as SKIP.\n",
        );
        return Status::Interrupted { signal };
    }
    let status = Status::of(report, allowed);
    if status == Status::Incomplete {
        console.print_to_stderr(&format!(
            "Incomplete: {}.\n",
            reasons_incomplete(report, allowed).join("; ")
        ));
    }
    status
}
