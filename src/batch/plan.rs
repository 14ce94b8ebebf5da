//! The jobs of a run, numbered in the report's order.

use crate::model::{Job, Problem, Solver};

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

    pub fn job(&self, index: usize) -> (Job<'a>, Place) {
        let at = self.solvers.partition_point(|entry| entry.first_job <= index) - 1;
        let Entry { first_job, problem_index, problem, solver } = self.solvers[at];
        (
            Job { problem, solver, case: &problem.cases[index - first_job] },
            Place { problem: problem_index, solver: at },
        )
    }

    pub fn jobs(&self) -> impl Iterator<Item = Job<'a>> {
        (0..self.len).map(|index| self.job(index).0)
    }

    /// How many rows the plan with this id has.
    pub fn rows_in_id(id: &str) -> Option<usize> {
        id.split('-').nth(1)?.parse().ok()
    }

    /// Names the set of rows, and says how many there are: `j1f3a…-240`.
    pub fn id(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for job in self.jobs() {
            for name in [&job.problem.name, &job.solver.name, &job.case.name] {
                hasher.update(name.as_bytes()).update(b"\n");
            }
        }
        // The letter keeps spreadsheets from taking it for a number.
        format!("j{}-{}", &hasher.finalize().to_hex()[..12], self.len)
    }
}
