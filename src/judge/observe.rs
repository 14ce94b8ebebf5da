//! Runs programs while recording the files that they use, so that their results can be cached.

use std::mem;
use std::path::Path;

use anyhow::Result;

use super::case_file::CaseFile;
use super::named_files;
use super::pass::{Pass, TestPrograms};
use super::test_run::run_test;
use super::worker::Worker;
use crate::build::Runnable;
use crate::cache::{self, Fingerprint, Inputs, LookUps};
use crate::exec::Observation;
use crate::fs::file_name;
use crate::model::{TestResult, TestRun};

/// The files that the solver used, and those that the helper programs used.
struct Observations {
    solver: Observation,
    helpers: Observation,
}

/// Runs a test. Also returns the keys of the stored sets of files that it used, or no keys if those
/// files are not known.
pub fn run_test_observed(
    worker: &mut Worker,
    test: TestRun,
    programs: TestPrograms,
) -> (TestResult, Vec<Fingerprint>) {
    let run = |worker: &mut Worker| run_test(worker, test, programs);
    let (result, seen) = observe(worker, run, |result| result.verdict.is_clean());
    let cache = worker.context.cache;
    let known = Vec::from_iter(programs.own_folders().chain(test.case.files()));
    let inputs = |observation| Inputs::record(cache, observation, &known, LookUps::UseContents);
    let solver_keys = programs.solver.run_inputs.add(cache, inputs(seen.solver));
    let helper_keys = match programs.checker.or(programs.interactor) {
        Some(helper) => helper.run_inputs.add(cache, inputs(seen.helpers)),
        None => Some(Vec::new()),
    };
    let (Some(mut keys), Some(helper_keys)) = (solver_keys, helper_keys) else {
        return (result, Vec::new());
    };
    keys.extend(helper_keys);
    (result, keys)
}

/// The name of the file from which a solver reads its input, if that is not standard input.
pub fn opened_input(
    worker: &mut Worker,
    test: TestRun,
    solver: &Runnable,
) -> Result<Option<String>> {
    let cache = worker.context.cache;
    let names = Vec::from_iter(test.problem.all_cases().map(|case| case.input.file_name()));
    let key = Fingerprint::of((
        "opened input",
        solver.fingerprint(),
        &test.solver.env,
        &test.problem.settings.env,
        names,
    ));
    if let Some(name) = cache::recall(cache, key) {
        return Ok(name);
    }
    let input = CaseFile::input(test.problem, test.case)?;
    let programs = TestPrograms { solver, checker: None, interactor: None };
    let pass = Pass { test, programs, input: &input, answer: None, checker_dir: None };
    let known = Vec::from_iter(solver.own_folders());
    let mut name = Ok((None, false));
    // A second run, which would not be observed, cannot say more.
    let mut is_first = true;
    let ((), inputs) = with_inputs(worker, &known, |worker| {
        if mem::take(&mut is_first) {
            name = named_files::input_name(worker, pass);
        }
    });
    let (name, is_certain) = name?;
    let name = name.map(|name| file_name(&name));
    cache::remember(cache, key, &name, inputs.filter(|_| is_certain));
    Ok(name)
}

/// Does some work, and also returns the files that it used apart from the `known` ones.
pub fn with_inputs<T>(
    worker: &mut Worker,
    known: &[&Path],
    work: impl FnMut(&mut Worker) -> T,
) -> (T, Option<Inputs>) {
    // There is no way to know here whether the work's output is right.
    let (result, Observations { mut solver, helpers }) = observe(worker, work, |_| false);
    solver.merge(helpers);
    (result, Inputs::record(worker.context.cache, solver, known, LookUps::UseContents))
}

/// Observes some work. If observing may have changed its result, it is done again unobserved.
fn observe<T>(
    worker: &mut Worker,
    mut work: impl FnMut(&mut Worker) -> T,
    is_success: impl Fn(&T) -> bool,
) -> (T, Observations) {
    worker.solver_runner.start_observing();
    worker.helper_runner.start_observing();
    let mut result = work(worker);
    let mut solver = worker.solver_runner.stop_observing();
    let helpers = worker.helper_runner.stop_observing();
    let may_have_failed_a_call = solver.may_have_failed_a_call || helpers.may_have_failed_a_call;
    if solver.was_slowed || (may_have_failed_a_call && !is_success(&result)) {
        result = work(worker);
        solver.is_partial = true;
    }
    (result, Observations { solver, helpers })
}
