//! Links from one part of the page to another.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::TestResult;

/// A view of the page: a problem, the rows of a solver or a verdict, or one row.
#[derive(Clone, Default, Serialize)]
pub struct Link(BTreeMap<&'static str, String>);

impl Link {
    pub fn to_problem(problem: &str) -> Self {
        Self::default().with("problem", problem)
    }

    pub fn to_solver(problem: &str, solver: &str) -> Self {
        Self::to_problem(problem).with("solver", solver)
    }

    pub fn to_row(result: &TestResult) -> Self {
        Self::to_solver(&result.problem, &result.solver).with("case", &result.case)
    }

    pub fn with(mut self, key: &'static str, value: &str) -> Self {
        self.0.insert(key, value.into());
        self
    }
}
