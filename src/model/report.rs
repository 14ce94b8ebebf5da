//! Everything that a command reports: results, ratios and findings.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::{ClassSheet, Diagnostic, HistoryRow, Metric, Objective, Results};
use crate::stats::Estimate;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Sorted by problem, solver and case.
    pub results: Results,
    /// The name of the folder whose problem has the key `.`. It is empty if that is not known.
    pub folder: String,
    /// The command that made it, in a form that can be shared. A merged report may have several.
    pub commands: Vec<String>,
    /// Which way is better, for each problem whose solvers compete by score.
    pub objectives: BTreeMap<String, Objective>,
    pub ratios: Vec<Ratio>,
    /// Empty unless it is the report of `ojrun compare`.
    pub timings: Vec<Timing>,
    /// `None` unless it is the report of `ojrun grade`.
    pub class: Option<ClassSheet>,
    /// Empty unless it is the report of `ojrun history`.
    pub history: Vec<HistoryRow>,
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

    /// What people are shown for the problem with this key.
    pub fn title_of<'a>(&'a self, problem: &'a str) -> &'a str {
        if problem == "." && !self.folder.is_empty() { &self.folder } else { problem }
    }

    /// The findings that fail the run.
    pub fn regressions(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_regression)
    }
}

/// One solver's CPU time, instructions or score divided by another's.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratio {
    pub problem: String,
    pub solver: String,
    pub reference: String,
    pub metric: Metric,
    /// `None` where the two were not compared.
    pub estimate: Option<Estimate>,
    pub conclusion: Conclusion,
}

/// One solver's typical seconds or instructions over the rounds of `ojrun compare`.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub problem: String,
    pub solver: String,
    /// The cost of all the timed cases together.
    pub total: f64,
    pub memory_bytes: u64,
    /// The power of the input's size by which the cost grows, if the cases show one.
    pub growth: Option<f64>,
    /// How it compares with the solver that is ranked just before it.
    pub against_previous: Option<Conclusion>,
    pub cases: Vec<CaseTiming>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseTiming {
    pub case: String,
    pub cost: f64,
}

/// How a solver's speed or score compares with the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Conclusion {
    Faster,
    Slower,
    Better,
    Worse,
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
    /// Whether it only describes a problem in which all is well. A run of several leaves those out
    /// of the terminal.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_routine: bool,
}

impl Finding {
    pub fn new(problem: &str, solver: &str, message: String) -> Self {
        let (problem, solver) = (problem.into(), solver.into());
        Self { problem, solver, is_regression: false, message, is_routine: false }
    }

    pub fn routine_if(self, is_routine: bool) -> Self {
        Self { is_routine, ..self }
    }

    pub fn failing_if(self, is_regression: bool) -> Self {
        Self { is_regression, ..self }
    }
}
