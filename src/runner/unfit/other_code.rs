//! A solver beside the cases of problems that have none: `uva272.c` with `272.in` and `458.in`.

use super::cause::Cause;
use crate::discover::{case_in_own_folder, case_with_own_code};
use crate::fs::shell_path;
use crate::model::{TestRun, Verdict};
use crate::runner::brief_runs::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// The cause of a failure on a case with another code or name, if the only solver passes one with its own.
pub fn cause(context: &RunContext, built: BuiltSolver, test: TestRun) -> Option<Cause> {
    if test.problem.solvers.len() > 1 {
        return None;
    }
    let own = case_with_own_code(test)
        .or_else(|| case_in_own_folder(test))
        .filter(|case| can_tell_solvers_apart(case))?;
    if built.run(&mut context.worker(), own).verdict != Verdict::Accepted {
        return None;
    }
    let (source, input) = (shell_path(test.solver.program.path()?), shell_path(&own.input));
    let reason = "this case is named like a different problem";
    Some(Cause::new(reason, format!("`ojrun {source} {input}` passes")))
}
