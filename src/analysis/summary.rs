//! Whether each solver did what is expected of it, from its rows alone.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::model::{Change, Coverage, Expectation, Results, TestResult, Usage, Verdict};

/// One solver on one problem.
pub struct SolverSummary {
    /// Empty only for a solver that an earlier run did not have.
    pub rows: Arc<[TestResult]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverOutcome {
    AsExpected,
    /// It failed in a way that was not foreseen.
    Failed,
    /// It was expected to fail, and did not.
    UnexpectedPass,
    /// It did not do as expected, but no worse than in the baseline.
    Known,
    /// Some rows have no verdict on it.
    Undecided,
}

impl SolverOutcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::UnexpectedPass)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::AsExpected => "ok",
            Self::Failed => "failed",
            Self::UnexpectedPass => "did-not-fail",
            Self::Known => "known-failure",
            Self::Undecided => "undecided",
        }
    }
}

pub struct Totals<'a> {
    pub cpu: Duration,
    pub slowest: (&'a TestResult, &'a Usage),
    pub peak_memory: u64,
}

impl SolverSummary {
    pub fn all(results: &Results) -> impl Iterator<Item = Self> {
        results.parts().iter().map(|part| Self { rows: part.load() })
    }

    pub fn first(&self) -> &TestResult {
        &self.rows[0]
    }

    /// What is expected of it on some case or other.
    pub fn expected(&self) -> Expectation {
        self.rows.iter().map(|row| row.expected).fold(Expectation::default(), Expectation::or)
    }

    /// How it fell short, apart from any single row.
    pub fn shortfall(&self) -> Option<String> {
        let (expected, solver) = (self.expected(), &self.first().solver);
        let must_fail = expected.required().next().is_some()
            && self.rows.iter().all(|row| row.coverage == Coverage::All && row.is_settled());
        let has_failed =
            expected.required().any(|it| self.rows.iter().any(|row| row.verdict == it));
        match self.rows.iter().find_map(|row| row.unmet.as_ref()) {
            Some(unmet) => Some(format!("{solver} {unmet}")),
            None => (must_fail && !has_failed).then(|| {
                format!("{solver} is expected to get {expected} on some case, and did not")
            }),
        }
    }

    pub fn outcome(&self) -> SolverOutcome {
        if self.rows.iter().any(TestResult::is_unexpected) {
            SolverOutcome::Failed
        } else if !self.rows.iter().all(TestResult::is_settled) {
            SolverOutcome::Undecided
        } else if self.shortfall().is_some() {
            match self.rows.iter().any(|row| row.unmet.is_some()) {
                true => SolverOutcome::Failed,
                false if self.rows.iter().all(|row| row.change == Some(Change::Same)) => {
                    SolverOutcome::Known
                }
                false => SolverOutcome::UnexpectedPass,
            }
        } else if self.rows.iter().any(|row| row.change == Some(Change::KnownFailure)) {
            SolverOutcome::Known
        } else {
            SolverOutcome::AsExpected
        }
    }

    /// The shortfall, where it is what fails the solver.
    pub fn failing_shortfall(&self) -> Option<String> {
        self.shortfall().filter(|_| {
            self.outcome().is_failure() && !self.rows.iter().any(TestResult::is_unexpected)
        })
    }

    pub fn counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        self.rows.iter().for_each(|row| *counts.entry(row.verdict).or_default() += 1);
        counts
    }

    /// `None` for a solver that never ran.
    pub fn totals(&self) -> Option<Totals<'_>> {
        let runs = || self.rows.iter().filter_map(|row| Some((row, row.usage.as_ref()?)));
        Some(Totals {
            cpu: runs().map(|(_, usage)| usage.cpu).sum(),
            slowest: runs().max_by_key(|(_, usage)| usage.cpu)?,
            peak_memory: runs().map(|(_, usage)| usage.memory).max()?,
        })
    }
}
