//! The resolved arguments of `ojrun stress`.

use std::path::PathBuf;
use std::time::Duration;

use super::seeds::Seeds;
use crate::discover::Request;
use crate::model::Verdict;
use crate::runner::WorkerOptions;

pub struct StressOptions {
    pub request: Request,
    /// The flags that affect verdicts, as shell words, for the command that repeats a failure.
    pub rule_flags: Vec<String>,
    pub workers: WorkerOptions,
    pub seeds: Seeds,
    pub first_seed: u64,
    /// The most seeds to try.
    pub tries: Option<u64>,
    /// The most time to search.
    pub budget: Option<Duration>,
    /// The verdicts that end the search.
    pub wanted: Vec<Verdict>,
    /// Whether to search for the input that takes longest.
    pub slowest: bool,
    /// The most time to shrink a failing input, unless it is not to be shrunk.
    pub shrink_budget: Option<Duration>,
    /// The folder for the new case, unless that goes among the problem's cases.
    pub save: Option<PathBuf>,
}

impl StressOptions {
    /// Whether the command line names the reference solution.
    pub fn names_reference(&self) -> bool {
        self.request.stress_programs.as_ref().is_some_and(|named| named.reference.is_some())
    }
}
