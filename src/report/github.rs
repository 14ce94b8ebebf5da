//! What a run adds in GitHub Actions: annotations, and a summary of the step.

use std::borrow::Cow;
use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use anstream::adapter::strip_str;

use super::{failure, markdown};
use crate::analysis::SolverSummary;
use crate::fs::slashed;
use crate::model::{Finding, Problem, Report, TestResult};

pub fn is_active() -> bool {
    static IS_ACTIVE: LazyLock<bool> =
        LazyLock::new(|| env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"));
    *IS_ACTIVE
}

/// One workflow command for each solver's first failure, each regression and each error.
pub fn annotations(report: &Report, problems: &[Problem]) -> String {
    let mut lines = String::new();
    for summary in SolverSummary::all(&report.results) {
        let TestResult { problem, solver, .. } = summary.first();
        let first_failure = summary.results.iter().find(|result| failure::needs_attention(result));
        if let Some(message) =
            first_failure.map(failure::plain).or_else(|| summary.failing_shortfall())
        {
            lines += &annotation(problems, problem, solver, message.trim_end());
        }
    }
    for Finding { problem, solver, message, .. } in report.regressions() {
        lines += &annotation(problems, problem, solver, message);
    }
    for error in &report.incomplete {
        lines += &format!("::error title=ojrun::{}\n", escape_data(&error.text));
    }
    lines
}

fn annotation(problems: &[Problem], problem: &str, solver: &str, message: &str) -> String {
    let file = match path_in_workspace(problems, problem, solver) {
        Some(path) => format!("file={},", escape_property(&slashed(path))),
        None => String::new(),
    };
    let title = escape_property(&format!("ojrun {problem} {solver}"));
    format!("::error {file}title={title}::{}\n", escape_data(message))
}

/// The solver's file, relative to the repository that the workflow has checked out.
fn path_in_workspace<'a>(problems: &'a [Problem], problem: &str, solver: &str) -> Option<&'a Path> {
    let problem = problems.iter().find(|other| other.name == problem)?;
    let solver = problem.solvers.iter().find(|other| other.name == solver)?;
    let workspace = match env::var_os("GITHUB_WORKSPACE") {
        Some(folder) => folder.into(),
        None => env::current_dir().ok()?,
    };
    solver.program.path()?.strip_prefix(workspace).ok()
}

pub fn append_step_summary(report: &Report) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut file = File::options().create(true).append(true).open(path)?;
    // All commands of a step share the file, so each leaves half of the room to later ones.
    let room = markdown::GITHUB_BYTES.saturating_sub(file.metadata()?.len() as usize);
    file.write_all(&markdown::within(report, room / 2)?)
}

/// Escapes what GitHub would take for a command: any line that starts with `::` or contains `##[`.
pub fn escape_commands(text: &str) -> Cow<'_, str> {
    if !is_active() {
        return text.into();
    }
    let escape_line = |line: &str| {
        let is_command = strip_str(line).to_string().trim_start().starts_with("::");
        let line = line.replace("##[", r"#\x23[");
        if is_command { line.replacen(':', r"\x3a", 1) } else { line }
    };
    text.split_inclusive('\n').map(escape_line).collect()
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A").replace("##[", r"#\x23[")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
