//! The programs that are judged, and those that validate inputs.

use std::time::Duration;

use super::{Condition, Expectation, Program, Requirement, Tolerance, Variables};

/// A program that is judged, with the verdicts that it should get.
#[derive(Clone, Debug)]
pub struct Solver {
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
    pub requirements: Vec<Requirement>,
    /// Its own environment variables, which override the problem's.
    pub env: Variables,
    /// Whether `expectation` allows `TLE` only because it is named like a brute force.
    pub is_presumed_slow: bool,
    /// Whether it was taken for a solver only because it lies near the cases. Nobody has named it.
    pub is_only_found: bool,
    /// Its own rules, if it is a library's test. Such a solver names its own problem.
    pub test_rules: Option<TestRules>,
}

/// The settings that a library's test has in its source. They replace the problem's.
#[derive(Clone, Copy, Debug, Default)]
pub struct TestRules {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<Tolerance>,
}

impl Solver {
    /// A solver that is expected to pass.
    pub fn new(name: String, program: Program) -> Self {
        Self {
            name,
            program,
            expectation: Expectation::default(),
            requirements: Vec::new(),
            env: Variables::new(),
            is_presumed_slow: false,
            is_only_found: false,
            test_rules: None,
        }
    }

    pub fn expectation_on(&self, case: &str) -> Expectation {
        let mut expectation = self.expectation;
        for requirement in &self.requirements {
            if let Condition::Permits(permitted) = requirement.condition
                && requirement.covers(case)
            {
                expectation = expectation.within(permitted);
            }
        }
        expectation
    }
}

/// A program that reads an input and says whether it is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub name: String,
    pub program: Program,
    /// The exit codes that mean "valid".
    pub accepting_codes: &'static [i32],
    /// Whether the input's path is its first argument.
    pub takes_path: bool,
    /// Whether it gets the input as it is stored, because its judge converts no line endings.
    pub takes_raw_input: bool,
}
