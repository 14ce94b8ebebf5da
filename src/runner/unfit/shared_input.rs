//! An `input.txt` beside programs that may each solve another problem. It is the input of the one
//! that ran last.

use super::cause::Cause;
use crate::discover::{are_versions, has_scratch_name, may_be_of_own_problem};
use crate::fs::shell_path;
use crate::model::{Solver, TestResult, TestRun, Verdict};
use crate::runner::candidates::can_tell_solvers_apart;
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltPrograms;

/// Without an answer, fewer names than this may look like those of different problems by chance.
const FEWEST_PROBLEMS: usize = 3;
/// The most other programs that are tried on the input.
const MOST_OTHERS: usize = 5;

/// The cause of a failure on the only answer, if a program of another name gives it, or of a crash
/// where there is no answer.
pub fn cause(
    context: &RunContext,
    programs: &BuiltPrograms,
    test: TestRun,
    result: &TestResult,
) -> Option<Cause> {
    let TestRun { problem, solver, case, .. } = test;
    let has_own_name = |solver: &&Solver| may_be_of_own_problem(solver, problem);
    if !matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        || !has_scratch_name(&case.input)
        || case.input.parent() != solver.program.path()?.parent()
        || problem.has_judge()
        || !has_own_name(&solver)
    {
        return None;
    }
    let reason =
        "the programs here are named like different problems, so this input may be another's";
    let named = Vec::from_iter(problem.solvers.iter().filter(has_own_name));
    let answers = problem.cases.iter().filter(|case| case.has_answer()).count();
    if answers == 0 && named.len() >= FEWEST_PROBLEMS {
        return Some(Cause::new(reason, "name the program that it is for"));
    }
    if answers > 1 || !can_tell_solvers_apart(case) {
        return None;
    }
    let mut advice = None;
    for other in named.into_iter().filter(|other| other.name != solver.name).take(MOST_OTHERS) {
        let (Ok(built), Some(path)) = (programs.solver(problem, other), other.program.path())
        else {
            continue;
        };
        if built.run(&mut context.worker(), case).verdict == Verdict::Accepted {
            if are_versions([path, solver.program.path()?]) {
                return None;
            }
            advice.get_or_insert(format!("`ojrun {}` passes", shell_path(path)));
        }
    }
    Some(Cause::new(reason, advice?))
}
