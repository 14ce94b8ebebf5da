//! What a run adds in GitHub Actions: annotations, and a summary of the step.

use std::borrow::Cow;
use std::env;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anstream::adapter::strip_str;

use super::{failure, markdown};
use crate::analysis::SolverSummary;
use crate::fs::slashed;
use crate::model::{Problem, Report, Verdict};

pub fn is_active() -> bool {
    static IS_ACTIVE: LazyLock<bool> =
        LazyLock::new(|| env::var_os("GITHUB_ACTIONS").is_some_and(|it| it == "true"));
    *IS_ACTIVE
}

/// One workflow command for each solver's first trouble, each regression and each error.
pub fn annotations(report: &Report, problems: &[Problem]) -> String {
    let annotation = |problem: &str, solver: &str, message: &str| {
        let solvers = problems.iter().filter(|it| it.name == problem).flat_map(|it| &it.solvers);
        let path =
            solvers.filter(|it| it.name == solver).find_map(|it| in_workspace(it.program.path()?));
        let file =
            path.map_or_else(String::new, |path| format!("file={},", property(&slashed(&path))));
        format!(
            "::error {file}title={}::{}\n",
            property(&format!("ojrun {problem} {solver}")),
            data(message)
        )
    };
    let of_solver = |standing: SolverSummary| {
        let first = standing.first();
        let message = match standing
            .rows
            .iter()
            .find(|row| row.is_unexpected() || row.verdict == Verdict::JudgeError)
        {
            Some(row) => strip_str(&(failure::headline(row) + &failure::body(row))).to_string(),
            None => standing.failing_shortfall()?,
        };
        Some(annotation(&first.problem, &first.solver, message.trim_end()))
    };
    let regressions = report.findings.iter().filter(|finding| finding.is_regression);
    let regressions = regressions.map(|it| annotation(&it.problem, &it.solver, &it.message));
    let errors = report.incomplete.iter();
    let errors = errors.map(|error| format!("::error title=ojrun::{}\n", data(&error.text)));
    SolverSummary::all(&report.results)
        .filter_map(of_solver)
        .chain(regressions)
        .chain(errors)
        .collect()
}

pub fn append_step_summary(report: &Report) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut sink = BufWriter::new(File::options().create(true).append(true).open(path)?);
    markdown::write(report, &mut sink).and_then(|()| sink.flush())
}

/// The runner obeys any line that starts with `::` or holds `##[`, whoever wrote it.
pub fn defused(text: &str) -> Cow<'_, str> {
    if !is_active() {
        return text.into();
    }
    let line = |line: &str| {
        let is_command = strip_str(line).to_string().trim_start().starts_with("::");
        let line = line.replace("##[", r"#\x23[");
        if is_command { line.replacen(':', r"\x3a", 1) } else { line }
    };
    text.split_inclusive('\n').map(line).collect::<String>().into()
}

fn in_workspace(path: &Path) -> Option<PathBuf> {
    let workspace =
        env::var_os("GITHUB_WORKSPACE").map_or_else(env::current_dir, |it| Ok(it.into())).ok()?;
    Some(path.strip_prefix(workspace).ok()?.into())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A").replace("##[", r"#\x23[")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
