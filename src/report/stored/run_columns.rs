//! The CSV columns that are about the run and not about their own row.
//!
//! With them, a CSV gives the same exit code as the run that wrote it.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use crate::model::by_code;
use crate::model::{Diagnostic, Finding, Report, Severity, TestResult};
use crate::text::escape;

const SEPARATOR: &str = " | ";

/// The cells `regressions`, `incomplete` and `files_read` of one row.
#[derive(Default)]
pub struct RunCells {
    pub regressions: String,
    pub incomplete: String,
    pub files_read: String,
}

/// Hands out the cells of a report's rows, in their order.
pub struct RunColumns<'a> {
    /// By problem and solver, for its first row.
    regressions: HashMap<(String, String), Vec<&'a str>>,
    /// For the first row of all.
    incomplete: Vec<String>,
    /// Spread over all rows, to keep the cells short.
    files_read: Vec<String>,
    files_per_row: usize,
}

impl<'a> RunColumns<'a> {
    pub fn new(report: &'a Report) -> Self {
        let parts = report.results.parts();
        let solvers = Vec::from_iter(parts.iter().map(|part| (&*part.problem, &*part.solver)));
        let has_rows = HashSet::<_>::from_iter(&solvers);
        let mut regressions: HashMap<_, Vec<&str>> = HashMap::new();
        for finding in report.findings.iter().filter(|finding| finding.is_regression) {
            let own = (&*finding.problem, &*finding.solver);
            // A solver that has vanished has no row of its own.
            let key = if has_rows.contains(&own) { Some(own) } else { solvers.first().copied() };
            if let Some((problem, solver)) = key {
                regressions
                    .entry((problem.to_owned(), solver.to_owned()))
                    .or_default()
                    .push(&finding.message);
            }
        }
        let incomplete = report.incomplete.iter();
        let files_read = report.files_read.iter().rev();
        Self {
            regressions,
            incomplete: incomplete
                .map(|cause| format!("{}: {}", cause.severity.code(), cause.text))
                .collect(),
            files_read: files_read.map(|(path, contents)| format!("{path}={contents}")).collect(),
            files_per_row: report.files_read.len().div_ceil(report.results.len().max(1)),
        }
    }

    pub fn next(&mut self, record: &TestResult) -> RunCells {
        let regressions = self.regressions.remove(&(record.problem.clone(), record.solver.clone()));
        let rest = self.files_read.len().saturating_sub(self.files_per_row);
        RunCells {
            regressions: joined(regressions.unwrap_or_default()),
            incomplete: joined(self.incomplete.drain(..)),
            files_read: joined(self.files_read.drain(rest..).rev()),
        }
    }
}

impl RunCells {
    /// Adds what the cells of this row hold to the report.
    pub fn add_to(&self, report: &mut Report, record: &TestResult) -> Result<()> {
        for message in items(&self.regressions) {
            let finding = Finding::new(&record.problem, &record.solver, escape(message));
            report.findings.push(finding.failing_if(true));
        }
        for item in items(&self.incomplete) {
            let (kind, text) = item.split_once(": ").unwrap_or((Severity::Error.code(), item));
            let severity = by_code(kind, Severity::ALL, Severity::code)?;
            report.incomplete.push(Diagnostic { severity, text: escape(text) });
        }
        for item in items(&self.files_read) {
            let (path, contents) =
                item.rsplit_once('=').context("files_read is not a list of PATH=HASH")?;
            report.files_read.insert(escape(path), escape(contents));
        }
        Ok(())
    }
}

fn joined(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    let items = items.into_iter().map(|item| item.as_ref().replace(" |", r" \x7c"));
    Vec::from_iter(items).join(SEPARATOR)
}

fn items(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(SEPARATOR).filter(|item| !item.is_empty())
}
