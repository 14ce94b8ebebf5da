//! A source called `interactor` in a problem that is not interactive. It may be part of a stress test.

use super::cause::Cause;
use crate::diff::{DiffResult, compare_files};
use crate::judge::TestPrograms;
use crate::model::{Comparison, Problem, TestResult, TestRun, Verdict};
use crate::runner::brief_runs::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// The cause of a `TLE` with an interactor that was found by its name, if the solver passes without it.
pub fn cause(
    context: &RunContext,
    built: BuiltSolver,
    test: TestRun,
    result: &TestResult,
) -> Option<Cause> {
    if result.verdict != Verdict::TimeLimit
        || !test.problem.interactor.as_ref()?.discovered
        || !can_tell_solvers_apart(test.case)
    {
        return None;
    }
    // In a guessing game, both files may have the secret, and a solver that repeats it would pass.
    let answer = test.case.answer.as_deref()?;
    if let DiffResult::Same { .. } =
        compare_files(answer, &test.case.input, Comparison::default()).ok()?
    {
        return None;
    }
    let problem = &Problem { interactor: None, ..test.problem.clone() };
    let programs = TestPrograms { interactor: None, ..built.programs };
    let result = BuiltSolver { problem, programs, ..built }.run(&mut context.worker(), test.case);
    (result.verdict == Verdict::Accepted).then(|| {
        Cause::new(
            "it passes without the interactor, so the problem may not be interactive",
            "`--no-interactor` leaves that out",
        )
    })
}
