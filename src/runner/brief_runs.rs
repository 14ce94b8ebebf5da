//! Short runs that show whether a solver and a case belong together.

use std::path::Path;
use std::time::Duration;

use super::programs::BuiltSolver;
use super::stored_cases::is_blank;
use crate::judge::{self, Worker};
use crate::model::{Case, TestResult, TestRun};

const LONGEST_RUN: Duration = Duration::from_secs(2);
/// After this long, no further solver of a problem is tried, and its failures stand.
pub const LONGEST_SEARCH: Duration = Duration::from_secs(60);

/// Whether a case has a stored answer with some text. Any program that prints nothing passes a blank one.
pub fn can_tell_solvers_apart(case: &Case) -> bool {
    let has_text = |answer: &Path| is_blank(answer).is_ok_and(|blank| !blank);
    case.recipe.is_none() && case.answer.as_deref().is_some_and(has_text)
}

/// Judges a solver that may be for another problem, and so may never end.
pub fn run_briefly(worker: &mut Worker, built: BuiltSolver, case: &Case) -> TestResult {
    judge::run_test(worker, brief_test(built, case), built.programs)
}

pub fn brief_test<'a>(built: BuiltSolver<'a>, case: &'a Case) -> TestRun<'a> {
    let test = built.on(case);
    test.with_time_limit(test.time_limit().min(LONGEST_RUN))
}
