//! Runs a problem's input validators on its cases.

use parking_lot::Mutex;
use std::collections::HashMap;

use anyhow::{Result, anyhow};

use super::{Batch, Prepared};
use crate::build::{BuildError, Runnable};
use crate::fs::shown;
use crate::judge::Judge;
use crate::model::{Case, Diagnostic, Problem, Validator};
use crate::text::{counted, problem_prefix};

/// By the problem's number and the case's name, why a case cannot be judged.
pub type Faults = HashMap<(usize, String), String>;

impl Batch<'_> {
    pub(super) fn validate(&self, prepared: &Prepared) -> Faults {
        let faults = Mutex::new(Faults::new());
        let court = self.quiet_court();
        for (index, problem) in prepared.problems.iter().enumerate() {
            let validators = self.usable(problem, prepared.validators(index));
            if validators.is_empty() {
                continue;
            }
            let is_whole = validators.len() == problem.validators.len();
            let cases: Vec<&Case> = problem
                .cases
                .iter()
                .chain(problem.invalid_inputs.iter().filter(|_| is_whole))
                .collect();
            self.pool.for_each(
                cases.len(),
                || Judge::new(&court),
                |judge, at| {
                    let (case, should_pass) = (cases[at], at < problem.cases.len());
                    let fault = match objection(judge, problem, case, &validators) {
                        _ if case.error.is_some() => return,
                        _ if self.host.cancel.is_requested() => return,
                        Ok(objection) if should_pass => objection,
                        Err(error) if should_pass => Some(format!("{error:#}")),
                        Ok(Some(_)) => None,
                        Ok(None) => {
                            return self.note(&Diagnostic::error(&anyhow!(
                                "no validator rejects {}",
                                shown(&case.input)
                            )));
                        }
                        Err(error) => {
                            return self
                                .note(&Diagnostic::error(&error.context(shown(&case.input))));
                        }
                    };
                    let fault = fault.map(|it| ((index, case.name.clone()), it));
                    faults.lock().extend(fault);
                },
            );
            let (inputs, count) =
                (counted(cases.len(), "input"), counted(validators.len(), "validator"));
            self.note(&Diagnostic::info(format!(
                "{}{inputs} went through {count}",
                problem_prefix(&problem.name)
            )));
        }
        faults.into_inner()
    }

    fn usable<'a>(
        &self,
        problem: &'a Problem,
        built: &'a [Result<Runnable, BuildError>],
    ) -> Vec<(&'a Validator, &'a Runnable)> {
        let mut usable = Vec::new();
        for (validator, built) in problem.validators.iter().zip(built) {
            let text = |failure| {
                format!(
                    "{}the validator {} cannot be run: {failure}",
                    problem_prefix(&problem.name),
                    validator.name
                )
            };
            match built {
                Ok(runnable) => usable.push((validator, runnable)),
                Err(failure @ BuildError::Missing(_)) => {
                    self.note(&Diagnostic::skipped(text(failure)))
                }
                Err(failure) => self.note(&Diagnostic::error(&anyhow!(text(failure)))),
            }
        }
        usable
    }
}

impl Prepared<'_> {
    /// Whether all validators of the problem with this number could be built.
    pub fn can_validate(&self, problem: usize) -> bool {
        self.validators(problem).iter().all(Result::is_ok)
    }
}

pub fn objection(
    judge: &mut Judge,
    problem: &Problem,
    case: &Case,
    validators: &[(&Validator, &Runnable)],
) -> Result<Option<String>> {
    validators
        .iter()
        .find_map(|(validator, runnable)| {
            judge.objection(problem, case, validator, runnable).transpose()
        })
        .transpose()
}
