//! The stage between building and judging, which makes sure of everything that verdicts depend on.

use std::collections::HashMap;

use super::context::RunContext;
use super::programs::BuiltPrograms;
use super::{checker_test, generate, time_limit, validate};
use crate::model::{Case, Problem, TestKey, TestResult};

/// Problems that are ready to be judged.
pub struct Prepared {
    /// The problems, with their cases' files and their final time limits.
    pub problems: Vec<Problem>,
    pub programs: BuiltPrograms,
    /// The reason why a checker or an interactor is not trusted, by the problem's name.
    pub checker_errors: HashMap<String, String>,
    /// The results that inferring time limits has already given.
    pub(super) measured: HashMap<TestKey, TestResult>,
    /// The results that a sweep has given, with those of the tests that it has skipped.
    pub decided: HashMap<TestKey, TestResult>,
}

/// Generates cases, and then does all that `prepare_stored_cases` does.
pub fn prepare(
    context: &RunContext,
    mut problems: Vec<Problem>,
    programs: BuiltPrograms,
) -> Prepared {
    generate::generate(context, &mut problems, &programs);
    prepare_stored_cases(context, problems, programs, false)
}

/// Tests checkers, validates inputs and infers time limits. `makes_answers` says whether a case
/// without an answer will get one before it is checked.
pub fn prepare_stored_cases(
    context: &RunContext,
    mut problems: Vec<Problem>,
    programs: BuiltPrograms,
    makes_answers: bool,
) -> Prepared {
    let checker_errors = checker_test::test_all(context, &problems, &programs, makes_answers);
    for problem in &mut problems {
        validate::validate(context, problem, &programs);
    }
    let mut measured = HashMap::new();
    for problem in &mut problems {
        measured.extend(time_limit::infer(context, problem, &programs));
    }
    Prepared { problems, programs, checker_errors, measured, decided: HashMap::new() }
}

impl Prepared {
    /// The same programs for copies of some of its problems, which have other solvers or fewer cases.
    pub fn for_problems(&self, problems: Vec<Problem>) -> Self {
        Self {
            problems,
            programs: self.programs.clone(),
            checker_errors: self.checker_errors.clone(),
            measured: HashMap::new(),
            decided: HashMap::new(),
        }
    }

    /// Why this case cannot be judged, if it cannot.
    pub fn case_error<'a>(&'a self, problem: &Problem, case: &'a Case) -> Option<&'a String> {
        case.error.as_ref().or_else(|| self.checker_errors.get(&problem.name))
    }
}
