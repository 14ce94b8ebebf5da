//! Whether each solver did what is expected of it, from its results alone.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use strum::IntoStaticStr;

use crate::model::{Change, Coverage, Expectation, Results, TestResult, Usage, Verdict};

/// One solver's results on one problem.
pub struct SolverSummary {
    /// Empty only for a solver that an earlier run did not have.
    pub results: Arc<[TestResult]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum SolverOutcome {
    #[strum(serialize = "ok")]
    AsExpected,
    /// It failed in a way that was not expected.
    Failed,
    /// It was expected to fail, and did not.
    #[strum(serialize = "did-not-fail")]
    UnexpectedPass,
    /// It did not do as expected, but no worse than in the baseline.
    #[strum(serialize = "known-failure")]
    Known,
    /// Some of its cases were not judged.
    Undecided,
}

impl SolverOutcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::UnexpectedPass)
    }
}

/// A solver's measurements over all its cases.
pub struct Totals<'a> {
    pub cpu: Duration,
    pub slowest: (&'a TestResult, &'a Usage),
    pub peak_memory: u64,
}

impl SolverSummary {
    pub fn all(results: &Results) -> impl Iterator<Item = Self> {
        results.parts().iter().map(|part| Self { results: part.load() })
    }

    pub fn first(&self) -> &TestResult {
        &self.results[0]
    }

    /// The union of its expectations on all cases.
    pub fn expected(&self) -> Expectation {
        self.results
            .iter()
            .map(|result| result.expected)
            .fold(Expectation::default(), Expectation::or)
    }

    /// Whether it is expected to fail on some case.
    pub fn must_fail(&self) -> bool {
        self.expected().required().next().is_some()
    }

    /// Whether `TLE` is the one failure that it must get.
    pub fn must_be_slow(&self) -> bool {
        self.expected().required().eq([Verdict::TimeLimit])
    }

    /// Describes an unmet requirement, or an expected failure that did not occur.
    pub fn shortfall(&self) -> Option<String> {
        let solver = &self.first().solver;
        if let Some(unmet) = self.unmet() {
            return Some(format!("{solver} {unmet}"));
        }
        let expected = self.expected();
        // A case without an answer catches no solver.
        let is_final = |result: &TestResult| {
            result.coverage == Coverage::All
                && (result.is_settled() || result.verdict == Verdict::Unchecked)
        };
        let must_fail = self.must_fail()
            && self.results.iter().all(is_final)
            && self.results.iter().any(TestResult::is_settled);
        let has_verdict = |verdict| self.results.iter().any(|result| result.verdict == verdict);
        if !must_fail || expected.required().any(has_verdict) {
            return None;
        }
        let required = Vec::from_iter(expected.required().map(Verdict::code)).join(" or ");
        Some(format!("{solver} is expected to get {required} on some case, and did not"))
    }

    /// The requirements that it did not meet.
    pub fn unmet(&self) -> Option<&str> {
        self.results.iter().find_map(|result| result.unmet.as_deref())
    }

    pub fn outcome(&self) -> SolverOutcome {
        if self.results.iter().any(TestResult::is_unexpected) || self.unmet().is_some() {
            SolverOutcome::Failed
        } else if self.shortfall().is_some() {
            let is_unchanged =
                self.results.iter().all(|result| result.change == Some(Change::Same));
            if is_unchanged { SolverOutcome::Known } else { SolverOutcome::UnexpectedPass }
        } else if !self.results.iter().all(TestResult::is_settled) {
            SolverOutcome::Undecided
        } else if self.results.iter().any(|result| result.change == Some(Change::KnownFailure)) {
            SolverOutcome::Known
        } else {
            SolverOutcome::AsExpected
        }
    }

    /// The shortfall, if it is the only reason why the solver fails.
    pub fn failing_shortfall(&self) -> Option<String> {
        let shortfall = self.shortfall()?;
        let has_failed_case = self.results.iter().any(TestResult::is_unexpected);
        (self.outcome().is_failure() && !has_failed_case).then_some(shortfall)
    }

    pub fn counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        for result in self.results.iter() {
            *counts.entry(result.verdict).or_default() += 1;
        }
        counts
    }

    /// Its measurements, or `None` if it never ran.
    pub fn totals(&self) -> Option<Totals<'_>> {
        let runs =
            || self.results.iter().filter_map(|result| Some((result, result.usage.as_ref()?)));
        Some(Totals {
            cpu: runs().map(|(_, usage)| usage.cpu).sum(),
            slowest: runs().max_by_key(|(_, usage)| usage.cpu)?,
            peak_memory: runs().map(|(_, usage)| usage.memory).max()?,
        })
    }
}
