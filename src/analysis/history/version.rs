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
    Finished,
    Failed(Verdict),
    /// It failed as it is expected to, or has no verdict.
    Other,
}

impl Version {
    pub fn has_finished(&self, case: usize) -> bool {
        self.outcomes.as_ref().is_ok_and(|outcomes| outcomes[case] == CaseOutcome::Finished)
    }

    /// The cases on which both versions can be timed.
    pub fn cases_in_common(&self, other: &Self) -> Vec<usize> {
        let count = self.outcomes.as_ref().map_or(0, Vec::len);
        (0..count).filter(|&case| self.has_finished(case) && other.has_finished(case)).collect()
    }
}
