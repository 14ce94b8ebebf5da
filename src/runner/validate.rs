//! Runs a problem's validators on its inputs.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::context::RunContext;
use super::programs::BuiltPrograms;
use crate::build::{BuildError, Runnable};
use crate::fs::shown;
use crate::judge::{self, Worker};
use crate::model::{Case, Diagnostic, Problem, Validator};
use crate::text::{counted, problem_prefix};

/// Sets the error of each invalid case, and reports each of the `invalid_inputs` that passes.
pub fn validate(context: &RunContext, problem: &mut Problem, programs: &BuiltPrograms) {
    let validators = built_validators(context, problem, programs);
    if validators.is_empty() {
        return;
    }
    let check = |worker: &mut Worker, case: &Case| {
        context.show_activity(&format!(
            "{}validating case {}",
            problem_prefix(&problem.name),
            case.name
        ));
        first_rejection(worker, problem, case, &validators)
    };
    let errors = context.map(&problem.cases, |worker, case| {
        if case.error.is_some() {
            return None;
        }
        let rejection = check(worker, case).unwrap_or_else(|error| Some(format!("{error:#}")));
        if context.is_cancelled() { None } else { rejection }
    });
    let mut inputs = problem.cases.len();
    // A validator that could not be built may be the one that would reject an invalid input.
    if validators.len() == problem.validators.len() {
        inputs += problem.invalid_inputs.len();
        context.map(&problem.invalid_inputs, |worker, case| match check(worker, case) {
            Ok(Some(_)) => {}
            Ok(None) => context.add_error(&anyhow!("no validator rejects {}", shown(&case.input))),
            Err(error) => context.add_error(&error.context(shown(&case.input))),
        });
    }
    if !context.is_cancelled() {
        context.diagnostics.add(Diagnostic::info(format!(
            "{}checked {} with {}",
            problem_prefix(&problem.name),
            counted(inputs, "input"),
            counted(validators.len(), "validator")
        )));
    }
    for (index, error) in errors.into_iter().enumerate() {
        if error.is_some() {
            Arc::make_mut(&mut problem.cases)[index].error = error;
        }
    }
}

/// The validators that can be run. The others are reported.
fn built_validators<'a>(
    context: &RunContext,
    problem: &'a Problem,
    programs: &'a BuiltPrograms,
) -> Vec<(&'a Validator, &'a Runnable)> {
    let mut built = Vec::new();
    for validator in &problem.validators {
        match programs.get(&validator.program) {
            Ok(runnable) => built.push((validator, runnable)),
            Err(error) => {
                let prefix = problem_prefix(&problem.name);
                let text =
                    format!("{prefix}the validator {} cannot be run: {error}", validator.name);
                context.diagnostics.add(match error {
                    BuildError::Missing(_) => Diagnostic::skipped(text),
                    _ => Diagnostic::error(&anyhow!(text)),
                });
            }
        }
    }
    built
}

/// The reason of the first validator that rejects the input, if one does.
pub fn first_rejection(
    worker: &mut Worker,
    problem: &Problem,
    case: &Case,
    validators: &[(&Validator, &Runnable)],
) -> Result<Option<String>> {
    for (validator, runnable) in validators {
        if let Some(reason) = judge::run_validator(worker, problem, case, validator, runnable)? {
            return Ok(Some(reason));
        }
    }
    Ok(None)
}
