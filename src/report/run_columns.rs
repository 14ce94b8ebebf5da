//! The CSV columns that are about the run and not about their own row.
//!
//! With them, a CSV gives the same exit code as the run that wrote it.

use std::collections::{HashMap, HashSet, btree_map};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::csv_cell::text;
use crate::model::{Diagnostic, Finding, Report, Severity, TestResult, parse_code};
use crate::text::escape;

const SEPARATOR: &str = " | ";

/// The last cells of a row. Each is a list.
#[derive(Default, Serialize, Deserialize)]
pub struct RunCells {
    #[serde(serialize_with = "text")]
    regressions: String,
    #[serde(serialize_with = "text")]
    incomplete: String,
    #[serde(serialize_with = "text")]
    files_read: String,
}

/// What remains to be written in these columns.
pub struct RunColumns<'a> {
    /// The regressions by problem and solver, for that solver's first row.
    regressions: HashMap<(String, String), Vec<&'a str>>,
    /// The diagnostics, for the first row of all.
    incomplete: Vec<String>,
    /// The files, which are spread over all rows to keep the cells short.
    files_read: btree_map::Iter<'a, String, String>,
    files_per_row: usize,
}

impl<'a> RunColumns<'a> {
    pub fn new(report: &'a Report) -> Self {
        let parts = report.results.parts();
        let solvers: HashSet<_> = parts.iter().map(|part| (&part.problem, &part.solver)).collect();
        let mut regressions: HashMap<_, Vec<&str>> = HashMap::new();
        for finding in report.regressions() {
            let key = match parts.first() {
                // A solver that has vanished has no row of its own.
                Some(first) if !solvers.contains(&(&finding.problem, &finding.solver)) => {
                    (first.problem.clone(), first.solver.clone())
                }
                _ => (finding.problem.clone(), finding.solver.clone()),
            };
            regressions.entry(key).or_default().push(&finding.message);
        }
        let labelled = |cause: &Diagnostic| format!("{}: {}", cause.severity.code(), cause.text);
        Self {
            regressions,
            incomplete: report.incomplete.iter().map(labelled).collect(),
            files_read: report.files_read.iter(),
            files_per_row: report.files_read.len().div_ceil(report.results.len().max(1)),
        }
    }

    /// The cells of the next row, which shows this result.
    pub fn next(&mut self, result: &TestResult) -> RunCells {
        let regressions = self.regressions.remove(&(result.problem.clone(), result.solver.clone()));
        let files = self.files_read.by_ref().take(self.files_per_row);
        RunCells {
            regressions: joined(regressions.unwrap_or_default()),
            incomplete: joined(self.incomplete.drain(..)),
            files_read: joined(files.map(|(path, hash)| format!("{path}={hash}"))),
        }
    }
}

impl RunCells {
    /// Adds the cells of this result's row to the report.
    pub fn add_to(&self, report: &mut Report, result: &TestResult) -> Result<()> {
        for message in items(&self.regressions) {
            let finding = Finding::new(&result.problem, &result.solver, escape(message));
            report.findings.push(finding.failing_if(true));
        }
        for item in items(&self.incomplete) {
            let (kind, text) = item.split_once(": ").unwrap_or((Severity::Error.code(), item));
            let severity = parse_code(kind)?;
            report.incomplete.push(Diagnostic { severity, text: escape(text) });
        }
        for item in items(&self.files_read) {
            let (path, hash) =
                item.rsplit_once('=').context("files_read is not a list of PATH=HASH")?;
            report.files_read.insert(escape(path), escape(hash));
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
