//! One solver's timings, taken in turns with others.

use std::time::Duration;

use super::{Metric, TestResult};
use crate::stats::{Estimate, median};

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    pub metric: Metric,
    /// The timed cases, as ascending indexes of the problem's cases.
    pub cases: Vec<usize>,
    /// The seconds or instructions of each round on each of `cases`.
    pub rounds: Vec<Vec<f64>>,
    /// The system time and the page faults of all the rounds together.
    pub system: Duration,
    pub page_faults: u64,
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

    /// The seconds or instructions of a typical round.
    pub fn typical_total(&self) -> f64 {
        median(self.totals()).unwrap_or_default()
    }

    /// The measurements on the problem's case with this index. There are none if it was not timed.
    pub fn on_case(&self, case: usize) -> impl Iterator<Item = f64> {
        let position = self.cases.binary_search(&case).ok();
        self.rounds.iter().filter_map(move |round| Some(round[position?]))
    }

    pub fn typical_on(&self, case: usize) -> Option<f64> {
        median(self.on_case(case))
    }

    /// This solver's measurement divided by `other`'s, estimated from the ratio in each round.
    pub fn over(&self, other: &Self, risk: f64) -> Option<Estimate> {
        Estimate::of(self.totals().zip(other.totals()).map(|(own, theirs)| own / theirs), risk)
    }
}
