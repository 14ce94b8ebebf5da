//! The JSON report, and how it is read back.

mod class;
mod timings;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::{fmt, iter};

use anyhow::{Result, ensure};
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shareable::without_variables;
use crate::analysis::SolverSummary;
use crate::model::{
    ClassSheet, Commit, Diagnostic, Finding, HistoryRow, Metric, Objective, Ratio, Report, Results,
    Severity, StoredRow, TestResult, parse_code,
};
use crate::stats::Estimate;
use crate::text::escape;
use timings::StoredTiming;

/// The version of the format. Adding a key does not change it.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Document<Rows> {
    version: u64,
    rows: Rows,
    /// Each solver's outcome. It follows from the rows, so it is not read back.
    #[serde(skip_deserializing)]
    solvers: Vec<StoredOutcome>,
    #[serde(default)]
    ratios: Vec<StoredRatio>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    history: Vec<StoredVersion>,
    #[serde(default)]
    findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone: Vec<String>,
    /// The severity of each entry of `undone`. An entry without one was skipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone_kinds: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files_read: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    commands: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    folder: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    objectives: BTreeMap<String, Objective>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timings: Vec<StoredTiming>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    class: Option<ClassSheet>,
}

/// Serializes results without having all of them in memory.
struct RowWriter<'a>(&'a Results);

impl Serialize for RowWriter<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.map(stored_row))
    }
}

fn stored_row(result: &TestResult) -> StoredRow {
    let mut row = StoredRow::from(result);
    if let Some(detail) = &mut row.detail {
        detail.repeat = detail.repeat.as_deref().map(without_variables);
    }
    row
}

fn stored_finding(finding: &Finding) -> Finding {
    Finding { message: without_variables(&finding.message), ..finding.clone() }
}

/// Deserializes results without having all of them in memory.
#[derive(Default)]
struct RowReader(Results);

impl<'de> Deserialize<'de> for RowReader {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for RowReader {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Self, A::Error> {
        let convert = |(row, number): (Result<StoredRow, A::Error>, usize)| {
            row?.into_result().map_err(|error| A::Error::custom(format!("row {number}: {error:#}")))
        };
        let rows = iter::from_fn(|| rows.next_element().transpose());
        rows.zip(1..).map(convert).collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Serialize)]
struct StoredOutcome {
    problem: String,
    solver: String,
    outcome: &'static str,
}

#[derive(Serialize, Deserialize)]
struct StoredEstimate {
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    high: Option<f64>,
}

impl StoredEstimate {
    fn new(estimate: Option<Estimate>) -> Self {
        let (low, high) = estimate.and_then(|estimate| estimate.bounds).unzip();
        Self { ratio: estimate.map(|estimate| estimate.median), low, high }
    }

    fn into_estimate(self) -> Option<Estimate> {
        Some(Estimate { median: self.ratio?, bounds: self.low.zip(self.high) })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredRatio {
    problem: String,
    solver: String,
    reference: String,
    #[serde(flatten)]
    estimate: StoredEstimate,
    conclusion: String,
    #[serde(default, skip_serializing_if = "is_cpu")]
    metric: Metric,
}

fn is_cpu(metric: &Metric) -> bool {
    *metric == Metric::Cpu
}

impl StoredRatio {
    fn new(ratio: Ratio) -> Self {
        let Ratio { problem, solver, reference, metric, estimate, conclusion } = ratio;
        let estimate = StoredEstimate::new(estimate);
        Self { problem, solver, reference, estimate, conclusion: conclusion.code().into(), metric }
    }

    fn into_ratio(self) -> Result<Ratio> {
        Ok(Ratio {
            problem: escape(self.problem),
            solver: escape(self.solver),
            reference: escape(self.reference),
            metric: self.metric,
            estimate: self.estimate.into_estimate(),
            conclusion: parse_code(&self.conclusion)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredVersion {
    problem: String,
    solver: String,
    commit: String,
    number: usize,
    date: String,
    subject: String,
    metric: Metric,
    #[serde(flatten)]
    estimate: StoredEstimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<usize>,
}

impl StoredVersion {
    fn new(row: HistoryRow) -> Self {
        let HistoryRow { problem, solver, commit, metric, estimate, step, failures } = row;
        let Commit { hash, number, date, subject } = commit;
        let estimate = StoredEstimate::new(estimate);
        let step = step.map(|step| step.code().into());
        Self {
            problem,
            solver,
            commit: hash,
            number,
            date,
            subject,
            metric,
            estimate,
            step,
            failures,
        }
    }

    fn into_row(self) -> Result<HistoryRow> {
        let [hash, date, subject] = [self.commit, self.date, self.subject].map(escape);
        Ok(HistoryRow {
            problem: escape(self.problem),
            solver: escape(self.solver),
            commit: Commit { hash, number: self.number, date, subject },
            metric: self.metric,
            estimate: self.estimate.into_estimate(),
            step: self.step.as_deref().map(parse_code).transpose()?,
            failures: self.failures,
        })
    }
}

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let outcome = |summary: SolverSummary| StoredOutcome {
        problem: summary.first().problem.clone(),
        solver: summary.first().solver.clone(),
        outcome: summary.outcome().into(),
    };
    let document = Document {
        version: VERSION,
        rows: RowWriter(&report.results),
        solvers: SolverSummary::all(&report.results).map(outcome).collect(),
        ratios: report.ratios.iter().cloned().map(StoredRatio::new).collect(),
        history: report.history.iter().cloned().map(StoredVersion::new).collect(),
        findings: report.findings.iter().map(stored_finding).collect(),
        undone: report.incomplete.iter().map(|cause| cause.text.clone()).collect(),
        undone_kinds: report.incomplete.iter().map(|cause| cause.severity.code().into()).collect(),
        files_read: report.files_read.clone(),
        commands: report.commands.clone(),
        folder: report.folder.clone(),
        objectives: report.objectives.clone(),
        timings: report.timings.iter().cloned().map(StoredTiming::new).collect(),
        class: report.class.clone(),
    };
    serde_json::to_writer(&mut *sink, &document)?;
    writeln!(sink)
}

pub fn matches(start: &str) -> bool {
    let Some(rows) = start.strip_prefix(r#"{"version":1,"rows":["#) else { return false };
    rows.starts_with(r#"],"solvers":"#)
        || (rows.starts_with(r#"{"problem":"#) && rows.contains(r#","verdict":"#))
}

pub fn read(text: &str) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Versioned { version } = serde_json::from_str(text)?;
    ensure!(
        version <= VERSION,
        "its format has version {version}, but this ojrun only reads up to {VERSION}; upgrade ojrun"
    );
    let document: Document<RowReader> = serde_json::from_str(text)?;
    let mut report = Report { results: document.rows.0, ..Report::default() };
    for (index, text) in document.undone.iter().enumerate() {
        let severity = match document.undone_kinds.get(index) {
            Some(kind) => parse_code(kind)?,
            None => Severity::Skipped,
        };
        report.incomplete.push(Diagnostic { severity, text: escape(text) });
    }
    for ratio in document.ratios {
        report.ratios.push(ratio.into_ratio()?);
    }
    for version in document.history {
        report.history.push(version.into_row()?);
    }
    for Finding { problem, solver, is_regression, message, is_routine } in document.findings {
        let finding = Finding::new(&escape(problem), &escape(solver), escape(message));
        report.findings.push(finding.failing_if(is_regression).routine_if(is_routine));
    }
    for (path, hash) in document.files_read {
        report.files_read.insert(escape(path), escape(hash));
    }
    report.commands = document.commands.iter().map(escape).collect();
    report.folder = escape(document.folder);
    for (problem, objective) in document.objectives {
        report.objectives.insert(escape(problem), objective);
    }
    for timing in document.timings {
        report.timings.push(timing.into_timing()?);
    }
    report.class = document.class.map(class::checked).transpose()?;
    Ok(report)
}
