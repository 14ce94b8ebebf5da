//! Everything that a command reports: results, time ratios and findings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::{Diagnostic, Results, TestResult};
use crate::stats::{Estimate, median};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Sorted by problem, solver and case.
    pub results: Results,
    pub ratios: Vec<Ratio>,
    pub findings: Vec<Finding>,
    /// Why the run is incomplete, where no result shows that.
    pub incomplete: Vec<Diagnostic>,
    /// For a shard, the checkout's files that its programs read, each with a short fingerprint.
    pub files_read: BTreeMap<String, String>,
    /// Whether it was read from a CSV without the column `regressions`.
    pub lacks_regressions: bool,
}

impl Report {
    /// The text of the error in `incomplete` after an interrupt.
    pub const INTERRUPTED: &str = "the run was interrupted";

    /// The findings that fail the run.
    pub fn regressions(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_regression)
    }
}

/// One solver's CPU time divided by another's.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratio {
    pub problem: String,
    pub solver: String,
    pub reference: String,
    /// `None` where the two were not timed.
    pub estimate: Option<Estimate>,
    pub conclusion: Conclusion,
}

/// How a solver's speed compares with the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Conclusion {
    Faster,
    Slower,
    /// Any difference is known to be small.
    Same,
    Unclear,
    Fails,
}

impl Conclusion {
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// A sentence about a solver as a whole. The JSON report stores it with these field names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub problem: String,
    pub solver: String,
    /// Whether it fails the run.
    pub is_regression: bool,
    pub message: String,
}

impl Finding {
    pub fn new(problem: &str, solver: &str, message: String) -> Self {
        Self { problem: problem.into(), solver: solver.into(), is_regression: false, message }
    }

    pub fn failing_if(self, is_regression: bool) -> Self {
        Self { is_regression, ..self }
    }
}

/// One solver's timings, taken in turns with others.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    /// The CPU seconds of each round on each case.
    pub rounds: Vec<Vec<f64>>,
    pub peak_memory: u64,
    /// Whether its runs started warm.
    pub is_warm: bool,
    /// The failed test run after which it was no longer timed.
    pub failure: Option<TestResult>,
}

impl Series {
    pub fn totals(&self) -> impl Iterator<Item = f64> {
        self.rounds.iter().map(|round| round.iter().sum())
    }

    /// The CPU seconds of a typical round.
    pub fn typical_total(&self) -> f64 {
        median(self.totals()).unwrap_or_default()
    }

    pub fn on_case(&self, case: usize) -> impl Iterator<Item = f64> {
        self.rounds.iter().map(move |round| round[case])
    }

    /// This solver's time divided by `other`'s, estimated from the ratio in each round.
    pub fn over(&self, other: &Self, risk: f64) -> Option<Estimate> {
        Estimate::of(self.totals().zip(other.totals()).map(|(own, theirs)| own / theirs), risk)
    }
}
