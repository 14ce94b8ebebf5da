//! What a package demands of a solver beyond its `Expectation`.

use std::collections::BTreeSet;

use super::{Expectation, Verdict};

/// A condition that a solver must meet on some cases.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// The group or pattern that selected the cases, and their names. `None` means all cases.
    pub cases: Option<(String, BTreeSet<String>)>,
    pub condition: Condition,
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// No case has a failure that this does not allow.
    Permits(Expectation),
    /// Some case has one of these verdicts.
    Requires(Vec<Verdict>),
    /// No case is accepted.
    NeverPasses,
    /// The checker's message on some case contains this.
    Says(String),
    /// The score lies in this range. With no group, it is the total.
    Scores { group: Option<String>, low: f64, high: f64 },
    /// The solver is accepted as a whole, with less than the best score.
    ScoresPart,
}

impl Requirement {
    pub fn on_all(condition: Condition) -> Self {
        Self { cases: None, condition }
    }

    pub fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|(_, cases)| cases.contains(case))
    }
}
