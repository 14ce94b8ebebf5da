//! Cases with the same file name and input in two folders. A course may have each answer in two
//! languages, of which no program can give both.

use super::cause::Cause;
use crate::cache::Fingerprint;
use crate::fs::{shell_path, shown};
use crate::model::{Case, TestResult, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::BuiltSolver;

/// In a larger problem, it would take too long to compare each failed case with all the others.
const MOST_CASES: usize = 1000;

/// The cause of a `WA`, if the solver gives the answer of the case's twin.
pub fn cause(
    context: &RunContext,
    built: BuiltSolver,
    test: TestRun,
    result: &TestResult,
) -> Option<Cause> {
    let TestRun { problem, case, .. } = test;
    if result.verdict != Verdict::WrongAnswer
        || problem.has_judge()
        || problem.cases.len() > MOST_CASES
    {
        return None;
    }
    let contents = |case: &Case| context.cache().contents_of(&case.input).ok();
    let answer = |case: &Case| context.cache().contents_of(case.answer.as_deref()?).ok();
    let twin = problem.cases.iter().find(|other| {
        other.input != case.input
            && other.input.file_name() == case.input.file_name()
            && Fingerprint::of(&other.settings) == Fingerprint::of(&case.settings)
            && contents(other).is_some_and(|other| Some(other) == contents(case))
            && answer(other) != answer(case)
    })?;
    let with_twins_answer = Case { answer: twin.answer.clone(), ..case.clone() };
    if built.run(&mut context.worker(), &with_twins_answer).verdict != Verdict::Accepted {
        return None;
    }
    let reason = format!("it gives the answer to {}, which is the same input", shown(&twin.input));
    let advice = format!(
        "only one of the two answers can be right; `exclude` the other cases, or run `ojrun {}`",
        shell_path(twin.input.parent()?)
    );
    Some(Cause::new(reason, advice))
}
