//! A solver at one commit, with its outcomes.

use crate::model::{Commit, Verdict};

/// A solver at a commit that changed it.
pub struct Version {
    pub commit: Commit,
    /// Its outcome on each case, or else why it could not be run.
    pub outcomes: Result<Vec<CaseOutcome>, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CaseOutcome {
    Passed,
    Failed(Verdict),
    /// It failed as it is expected to or only in some runs, or has no verdict.
    Other,
}

impl Version {
    /// Whether it can be timed on this case.
    pub fn has_finished(&self, case: usize) -> bool {
        self.outcomes.as_ref().is_ok_and(|outcomes| {
            matches!(outcomes[case], CaseOutcome::Passed | CaseOutcome::Failed(Verdict::Partial))
        })
    }

    pub fn finished_cases(&self) -> Vec<usize> {
        let count = self.outcomes.as_ref().map_or(0, Vec::len);
        (0..count).filter(|&case| self.has_finished(case)).collect()
    }

    /// The cases on which both versions can be timed.
    pub fn cases_in_common(&self, other: &Self) -> Vec<usize> {
        self.finished_cases().into_iter().filter(|&case| other.has_finished(case)).collect()
    }

    /// The number of cases that it fails, if it was built.
    pub fn failures(&self) -> Option<usize> {
        let outcomes = self.outcomes.as_ref().ok()?;
        Some(outcomes.iter().filter(|outcome| matches!(outcome, CaseOutcome::Failed(_))).count())
    }
}
