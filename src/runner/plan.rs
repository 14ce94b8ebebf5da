//! The jobs of a run, numbered in the report's order.

use crate::model::RunId;
use crate::model::{Problem, Solver, TestRun};
use crate::text::natural;

pub struct Plan<'a> {
    pub problems: &'a [Problem],
    solvers: Vec<Entry<'a>>,
    len: usize,
}

struct Entry<'a> {
    first_job: usize,
    problem_index: usize,
    problem: &'a Problem,
    solver: &'a Solver,
}

/// Which problem and which solver, each counted through the whole run.
#[derive(Clone, Copy)]
pub struct Place {
    pub problem: usize,
    pub solver: usize,
    /// Counted within its problem.
    pub case: usize,
}

impl<'a> Plan<'a> {
    pub fn new(problems: &'a [Problem]) -> Self {
        let mut plan = Self { problems, solvers: Vec::new(), len: 0 };
        for (problem_index, problem) in problems.iter().enumerate() {
            for solver in &problem.solvers {
                plan.solvers.push(Entry { first_job: plan.len, problem_index, problem, solver });
                plan.len += problem.cases.len();
            }
        }
        plan
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn solver_count(&self) -> usize {
        self.solvers.len()
    }

    pub fn job(&self, index: usize) -> (TestRun<'a>, Place) {
        let at = self.solvers.partition_point(|entry| entry.first_job <= index) - 1;
        let Entry { first_job, problem_index, problem, solver } = self.solvers[at];
        (
            TestRun { problem, solver, case: &problem.cases[index - first_job] },
            Place { problem: problem_index, solver: at, case: index - first_job },
        )
    }

    pub fn jobs(&self) -> impl Iterator<Item = TestRun<'a>> {
        (0..self.len).map(|index| self.job(index).0)
    }

    /// The number of the job with this key.
    pub fn index_of(&self, [problem, solver, case]: [&str; 3]) -> Option<usize> {
        let order = |it: &Entry| {
            natural(&it.problem.name, problem).then_with(|| natural(&it.solver.name, solver))
        };
        let entry = &self.solvers[self.solvers.binary_search_by(order).ok()?];
        Some(
            entry.first_job
                + entry.problem.cases.binary_search_by(|it| natural(&it.name, case)).ok()?,
        )
    }

    pub fn id(&self) -> RunId {
        let mut hasher = blake3::Hasher::new();
        for job in self.jobs() {
            for name in [&job.problem.name, &job.solver.name, &job.case.name] {
                hasher.update(name.as_bytes()).update(b"\n");
            }
        }
        RunId {
            keys: hasher.finalize().to_hex()[..12].into(),
            rows: self.len,
            share: None,
            is_incomplete: false,
        }
    }
}
