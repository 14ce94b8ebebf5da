//! An `input.txt` without an answer, beside programs that may each solve another problem.

use super::cause::Cause;
use crate::discover::{has_scratch_name, may_be_of_own_problem};
use crate::model::{Solver, TestResult, TestRun, Verdict};

/// Fewer names than this may look like those of different problems by chance.
const FEWEST_PROBLEMS: usize = 3;

/// The cause of a crash on such an input, which is probably for the program that ran last.
pub fn cause(test: TestRun, result: &TestResult) -> Option<Cause> {
    let TestRun { problem, solver, case, .. } = test;
    let has_own_name = |solver: &&Solver| may_be_of_own_problem(solver, problem);
    let is_shared = result.verdict == Verdict::RuntimeError
        && has_scratch_name(&case.input)
        && !problem.has_judge()
        && !problem.cases.iter().any(|case| case.has_answer())
        && has_own_name(&solver)
        && problem.solvers.iter().filter(has_own_name).count() >= FEWEST_PROBLEMS;
    is_shared.then(|| {
        Cause::new(
            "the programs here are named like different problems, so this input may be another's",
            "name the program that it is for",
        )
    })
}
