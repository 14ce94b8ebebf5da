//! The JSON report.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::{fmt, iter};

use anyhow::{Result, ensure};
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::analysis::SolverSummary;
use crate::model::{Conclusion, Diagnostic, Finding, Ratio, Report, Results, Severity};
use crate::model::{StoredRow, by_code};
use crate::stats::Estimate;
use crate::text::escape;

/// Adding a key does not change it.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Document<R> {
    version: u64,
    rows: R,
    /// Follows from the rows, so it is not read back.
    #[serde(skip_deserializing)]
    solvers: Vec<StoredOutcome>,
    #[serde(default)]
    ratios: Vec<StoredRatio>,
    #[serde(default)]
    findings: Vec<StoredFinding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone: Vec<String>,
    /// The severity of each entry of `undone`. An entry without one was skipped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone_kinds: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files_read: BTreeMap<String, String>,
}

/// Written as they are read from the disk.
struct Streamed<'a>(&'a Results);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.map(|record| StoredRow::from(record)))
    }
}

/// Moved to the disk as they are read.
#[derive(Default)]
struct Gathered(Results);

impl<'de> Deserialize<'de> for Gathered {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Gathered {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Self, A::Error> {
        let record = |(row, number): (Result<StoredRow, A::Error>, usize)| {
            row?.into_record().map_err(|it| A::Error::custom(format!("row {number}: {it:#}")))
        };
        let rows = iter::from_fn(|| rows.next_element().transpose());
        rows.zip(1..).map(record).collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Serialize)]
struct StoredOutcome {
    problem: String,
    solver: String,
    outcome: &'static str,
}

#[derive(Serialize, Deserialize)]
struct StoredRatio {
    problem: String,
    solver: String,
    reference: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    high: Option<f64>,
    conclusion: String,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    problem: String,
    solver: String,
    is_regression: bool,
    message: String,
}

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let outcome = |standing: SolverSummary| {
        let first = standing.first();
        StoredOutcome {
            problem: first.problem.clone(),
            solver: first.solver.clone(),
            outcome: standing.outcome().code(),
        }
    };
    let ratio = |Ratio { problem, solver, reference, estimate, conclusion }| {
        let (low, high) = estimate.and_then(|it: Estimate| it.bounds).unzip();
        StoredRatio {
            problem,
            solver,
            reference,
            ratio: estimate.map(|it| it.median),
            low,
            high,
            conclusion: conclusion.code().into(),
        }
    };
    let finding = |Finding { problem, solver, is_regression, message }| StoredFinding {
        problem,
        solver,
        is_regression,
        message,
    };
    let document = Document {
        version: VERSION,
        rows: Streamed(&report.results),
        solvers: SolverSummary::all(&report.results).map(outcome).collect(),
        ratios: report.ratios.iter().cloned().map(ratio).collect(),
        findings: report.findings.iter().cloned().map(finding).collect(),
        undone: report.incomplete.iter().map(|cause| cause.text.clone()).collect(),
        undone_kinds: report.incomplete.iter().map(|cause| cause.severity.code().into()).collect(),
        files_read: report.files_read.clone(),
    };
    serde_json::to_writer(&mut *sink, &document)?;
    writeln!(sink)
}

pub fn read(text: &str) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Versioned { version } = serde_json::from_str(text)?;
    ensure!(
        version <= VERSION,
        "its format has version {version}, and this ojrun reads up to {VERSION}"
    );
    let document: Document<Gathered> = serde_json::from_str(text)?;
    let ratio = |it: StoredRatio| {
        Ok(Ratio {
            estimate: it.ratio.map(|median| Estimate { median, bounds: it.low.zip(it.high) }),
            conclusion: by_code(&it.conclusion, Conclusion::ALL, Conclusion::code)?,
            problem: escape(it.problem),
            solver: escape(it.solver),
            reference: escape(it.reference),
        })
    };
    let finding = |it: StoredFinding| {
        Finding::new(&escape(it.problem), &escape(it.solver), escape(it.message))
            .failing_if(it.is_regression)
    };
    let mut incomplete = Vec::new();
    for (index, text) in document.undone.iter().enumerate() {
        let severity = match document.undone_kinds.get(index) {
            Some(kind) => by_code(kind, Severity::ALL, Severity::code)?,
            None => Severity::Skipped,
        };
        incomplete.push(Diagnostic { severity, text: escape(text) });
    }
    Ok(Report {
        results: document.rows.0,
        ratios: document.ratios.into_iter().map(ratio).collect::<Result<_>>()?,
        findings: document.findings.into_iter().map(finding).collect(),
        incomplete,
        files_read: document
            .files_read
            .iter()
            .map(|(path, contents)| (escape(path), escape(contents)))
            .collect(),
        lacks_regressions: false,
    })
}
