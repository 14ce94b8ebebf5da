//! The names that identify a solver or a result.

use serde::{Deserialize, Serialize};

/// The names of a problem, a solver and a case. `TestKey<&str>` borrows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestKey<S = String> {
    pub problem: S,
    pub solver: S,
    pub case: S,
}

impl TestKey {
    pub fn borrowed(&self) -> TestKey<&str> {
        TestKey { problem: &self.problem, solver: &self.solver, case: &self.case }
    }
}

impl TestKey<&str> {
    pub fn owned(self) -> TestKey {
        TestKey { problem: self.problem.into(), solver: self.solver.into(), case: self.case.into() }
    }

    pub fn solver_key(self) -> SolverKey {
        SolverKey::new(self.problem, self.solver)
    }
}

/// The names of a problem and one of its solvers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SolverKey {
    pub problem: String,
    pub solver: String,
}

impl SolverKey {
    pub fn new(problem: &str, solver: &str) -> Self {
        Self { problem: problem.into(), solver: solver.into() }
    }
}
