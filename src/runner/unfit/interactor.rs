//! A source called `interactor` in a problem that is not interactive. It may only drive a stress test.

use super::cause::Cause;
use crate::judge::TestPrograms;
use crate::model::{Problem, TestRun, Verdict};
use crate::runner::candidates::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// The cause of a failure with an interactor that was found by its name, if the solver passes without it.
pub fn cause(context: &RunContext, built: BuiltSolver, test: TestRun) -> Option<Cause> {
    if !test.problem.interactor.as_ref()?.discovered || !can_tell_solvers_apart(test.case) {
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
