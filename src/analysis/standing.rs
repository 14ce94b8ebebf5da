//! Whether each solver did what is expected of it, from its rows alone.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{Change, Record, SkipCause, Usage, Verdict};

/// One solver on one problem.
pub struct Standing<'a> {
    /// Never empty.
    pub rows: &'a [Record],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    AsExpected,
    /// It failed in a way that was not foreseen.
    Failed,
    /// It was expected to fail, and did not.
    Passed,
    /// It did not do as expected, but no worse than in the baseline.
    Known,
    /// Some rows have no verdict on it.
    Open,
}

impl Outcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Passed)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::AsExpected => "ok",
            Self::Failed => "failed",
            Self::Passed => "did-not-fail",
            Self::Known => "known-failure",
            Self::Open => "undecided",
        }
    }
}

/// The gaps in a run that the user has accepted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerated {
    pub unchecked: bool,
    pub skipped: bool,
}

impl Tolerated {
    /// Whether this row leaves the job undone.
    pub fn is_gap(self, row: &Record) -> bool {
        match (row.verdict, row.skip_cause) {
            (Verdict::JudgeError, _) => true,
            (Verdict::Unchecked, _) => !self.unchecked,
            (Verdict::Skipped, Some(SkipCause::Toolchain)) => !self.skipped,
            (Verdict::Skipped, cause) => cause != Some(SkipCause::FailFast),
            _ => false,
        }
    }
}

pub struct Totals<'a> {
    pub cpu: Duration,
    pub slowest: (&'a Record, &'a Usage),
    pub peak_memory: u64,
}

impl<'a> Standing<'a> {
    /// `records` must be in the report's order.
    pub fn all(records: &'a [Record]) -> impl Iterator<Item = Self> {
        records
            .chunk_by(|a, b| a.solver == b.solver && a.problem == b.problem)
            .map(|rows| Self { rows })
    }

    pub fn first(&self) -> &'a Record {
        &self.rows[0]
    }

    pub fn outcome(&self) -> Outcome {
        let mut required = self.first().expected.required().peekable();
        let must_fail = required.peek().is_some() && self.rows.iter().all(|row| row.all_cases);
        if self.rows.iter().any(Record::is_unexpected) {
            Outcome::Failed
        } else if !self.rows.iter().all(|row| row.verdict.is_decided()) {
            Outcome::Open
        } else if must_fail && !required.any(|it| self.rows.iter().any(|row| row.verdict == it)) {
            let is_as_before = self.rows.iter().all(|row| row.change == Some(Change::Same));
            if is_as_before { Outcome::Known } else { Outcome::Passed }
        } else if self.rows.iter().any(|row| row.change == Some(Change::KnownFailure)) {
            Outcome::Known
        } else {
            Outcome::AsExpected
        }
    }

    pub fn counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        self.rows.iter().for_each(|row| *counts.entry(row.verdict).or_default() += 1);
        counts
    }

    /// `None` for a solver that never ran.
    pub fn totals(&self) -> Option<Totals<'a>> {
        let runs = || self.rows.iter().filter_map(|row| Some((row, row.usage.as_ref()?)));
        Some(Totals {
            cpu: runs().map(|(_, usage)| usage.cpu).sum(),
            slowest: runs().max_by_key(|(_, usage)| usage.cpu)?,
            peak_memory: runs().map(|(_, usage)| usage.memory).max()?,
        })
    }
}
