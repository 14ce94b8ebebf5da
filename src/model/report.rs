use std::collections::BTreeMap;

use super::{Diagnostic, Results, TestResult};
use crate::stats::{Estimate, median};

/// All that a command found out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Sorted by problem, solver and case.
    pub results: Results,
    pub ratios: Vec<Ratio>,
    pub findings: Vec<Finding>,
    /// Why the job is incomplete, where no row shows that.
    pub incomplete: Vec<Diagnostic>,
    /// For a shard, the checkout's files that its programs read, each with a short fingerprint.
    pub files_read: BTreeMap<String, String>,
    /// It was read from a CSV without the column `regressions`.
    pub lacks_regressions: bool,
}

impl Report {
    /// The text of the error in `incomplete` after an interrupt.
    pub const INTERRUPTED: &str = "the run was interrupted";
}

/// One solver's CPU time over another's.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratio {
    pub problem: String,
    pub solver: String,
    pub reference: String,
    /// `None` where the two were not timed.
    pub estimate: Option<Estimate>,
    pub conclusion: Conclusion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Faster,
    Slower,
    /// Any difference is known to be small.
    Same,
    Unclear,
    Fails,
}

impl Conclusion {
    pub const ALL: [Self; 5] = [Self::Faster, Self::Slower, Self::Same, Self::Unclear, Self::Fails];

    pub fn code(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Same => "same",
            Self::Unclear => "unclear",
            Self::Fails => "fails",
        }
    }
}

/// A sentence about a solver as a whole.
#[derive(Clone, Debug, PartialEq)]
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
    /// The run that ended its part.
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

    /// This one's time over `other`'s, round by round.
    pub fn over(&self, other: &Self, risk: f64) -> Option<Estimate> {
        Estimate::of(self.totals().zip(other.totals()).map(|(own, theirs)| own / theirs), risk)
    }
}
