//! What `ojrun history` has found out about the commits of a range.

use strum::{EnumString, IntoStaticStr, VariantNames};

use super::Metric;
use crate::stats::Estimate;

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub hash: String,
    /// The number of commits from the start of the range to this one.
    pub number: usize,
    /// When it was committed, in ISO 8601.
    pub date: String,
    pub subject: String,
}

impl Commit {
    pub fn short_hash(&self) -> String {
        self.hash.chars().take(7).collect()
    }

    /// The name of a solver's version at this commit, such as `main.c #12 3fa2c1d`.
    pub fn version_name(&self, solver: &str) -> String {
        format!("{solver} #{} {}", self.number, self.short_hash())
    }

    /// Its short hash and its subject, for a sentence.
    pub fn title(&self) -> String {
        format!("{} \"{}\"", self.short_hash(), self.subject)
    }
}

/// One solver at a commit that was timed, changed a verdict, or did not build.
#[derive(Clone, Debug, PartialEq)]
pub struct HistoryRow {
    pub problem: String,
    pub solver: String,
    pub commit: Commit,
    pub metric: Metric,
    /// The ratio to the solver's first version, if this one was timed.
    pub estimate: Option<Estimate>,
    /// `None` for the first version.
    pub step: Option<Step>,
    /// The number of cases that it fails, if it was built.
    pub failures: Option<usize>,
}

/// How a version of a solver compares with the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Step {
    Same,
    Slower,
    Faster,
    Unclear,
    Breaks,
    Fixes,
}

impl Step {
    pub fn code(self) -> &'static str {
        self.into()
    }
}
