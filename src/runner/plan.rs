//! The test runs of some problems, numbered in the report's order.

use crate::model::{Problem, Solver, TestKey, TestRun};
use crate::text::natural;

/// A numbering of test runs: by problem, then by solver, then by case.
pub struct Plan<'a> {
    pub problems: &'a [Problem],
    solvers: Vec<PlannedSolver<'a>>,
    len: usize,
}

struct PlannedSolver<'a> {
    /// The number of its first test run.
    first: usize,
    problem_index: usize,
    problem: &'a Problem,
    solver: &'a Solver,
}

/// The position of a test run in a plan.
#[derive(Clone, Copy)]
pub struct Position {
    /// The number of the test run itself.
    pub index: usize,
    pub problem: usize,
    /// The number of the solver, counted through all problems.
    pub solver: usize,
    /// The number of the case within its problem.
    pub case: usize,
}

impl<'a> Plan<'a> {
    pub fn new(problems: &'a [Problem]) -> Self {
        let mut solvers = Vec::new();
        let mut len = 0;
        for (problem_index, problem) in problems.iter().enumerate() {
            for solver in &problem.solvers {
                solvers.push(PlannedSolver { first: len, problem_index, problem, solver });
                len += problem.cases.len();
            }
        }
        Self { problems, solvers, len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn solver_count(&self) -> usize {
        self.solvers.len()
    }

    pub fn solvers(&self) -> impl Iterator<Item = (&'a Problem, &'a Solver)> {
        self.solvers.iter().map(|planned| (planned.problem, planned.solver))
    }

    /// The test run with this number.
    pub fn get(&self, index: usize) -> (TestRun<'a>, Position) {
        let solver_index = self.solvers.partition_point(|planned| planned.first <= index) - 1;
        let PlannedSolver { first, problem_index, problem, solver } = self.solvers[solver_index];
        let case = index - first;
        let position = Position { index, problem: problem_index, solver: solver_index, case };
        (TestRun::new(problem, solver, &problem.cases[case]), position)
    }

    pub fn tests(&self) -> impl Iterator<Item = TestRun<'a>> {
        (0..self.len).map(|index| self.get(index).0)
    }

    /// The number of the test run with this key.
    pub fn index_of(&self, key: TestKey<&str>) -> Option<usize> {
        let order = |planned: &PlannedSolver| {
            natural(&planned.problem.name, key.problem)
                .then_with(|| natural(&planned.solver.name, key.solver))
        };
        let planned = &self.solvers[self.solvers.binary_search_by(order).ok()?];
        Some(planned.first + planned.problem.case_index(key.case)?)
    }

    /// A short hash of all the keys.
    pub fn hash_of_keys(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for TestKey { problem, solver, case } in self.tests().map(|test| test.key()) {
            for name in [problem, solver, case] {
                hasher.update(name.as_bytes()).update(b"\n");
            }
        }
        hasher.finalize().to_hex()[..12].into()
    }
}
