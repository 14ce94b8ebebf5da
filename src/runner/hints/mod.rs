//! Hints that have been tried. For a solver's first failure, other settings are tried on that one
//! case, and the hint names those that work. The verdict stays as it is.

mod alternative;
mod arguments;
mod builds;
mod modules;
mod runs;
mod trials;

use parking_lot::Mutex;

use super::context::RunContext;
use super::plan::{Plan, Position};
use super::prepare::Prepared;
use super::programs::BuiltSolver;
use crate::model::{TestResult, TestRun};
pub use arguments::{ARGUMENTS_ADVICE, UsualArguments, first_case, try_usual_arguments};
pub use builds::build_with_other_option;
pub use modules::flags_for_module;
pub use runs::{flags_that_pass, may_have_hint};

/// The earliest failure so far of each solver of a plan.
pub struct Hints(Vec<Mutex<Option<FirstFailure>>>);

struct FirstFailure {
    /// The number of its case.
    case: usize,
    hint: Option<String>,
}

impl Hints {
    /// Finds the hints for solvers that were not built. It may compile, so no solver may be running.
    pub fn new(context: &RunContext, prepared: &Prepared, plan: &Plan) -> Self {
        let mut hints = Vec::new();
        for hint in builds::hints(context, prepared, plan) {
            hints.push(Mutex::new(hint.map(|hint| FirstFailure { case: 0, hint: Some(hint) })));
        }
        Self(hints)
    }

    /// Looks for a hint for this result, unless an earlier case has failed.
    pub fn add(
        &self,
        context: &RunContext,
        built: BuiltSolver,
        test: TestRun,
        position: Position,
        result: &TestResult,
    ) {
        let may_have_hint = may_have_hint(result) && result.is_unexpected() && !result.is_reused;
        let first = &self.0[position.solver];
        let case = position.case;
        {
            let mut first = first.lock();
            if !may_have_hint || first.as_ref().is_some_and(|first| first.case < case) {
                return;
            }
            *first = Some(FirstFailure { case, hint: None });
        }
        let hint = runs::hint(context, built, test, result);
        if let Some(first) = first.lock().as_mut().filter(|first| first.case == case) {
            first.hint = hint;
        }
    }

    /// Gives the result its hint. All the solver's earlier results must have been added.
    pub fn attach(&self, position: Position, result: &mut TestResult) {
        if let Some(first) = &mut *self.0[position.solver].lock()
            && first.case == position.case
            && let Some(detail) = &mut result.detail
            && let Some(hint) = first.hint.take()
        {
            detail.hint = Some(hint);
        }
    }
}
