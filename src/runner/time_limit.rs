//! Infers the time limit of a problem that gives none, from the solvers that must finish in time.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::context::RunContext;
use super::programs::BuiltPrograms;
use super::progress::Event;
use super::reuse::Reuse;
use crate::cache::{self, Fingerprint, Inputs, test_fingerprint};
use crate::exec::host_name;
use crate::judge::{self, TestPrograms, Worker};
use crate::model::{
    Diagnostic, LimitInference, Problem, Solver, TestKey, TestResult, TestRun, Verdict, WarmRuns,
};
use crate::text::{counted, problem_prefix};
use crate::units::{show_duration, show_limit};

/// The time that a solver gets while there is no limit yet.
const CEILING: Duration = Duration::from_secs(60);

/// A test run that must finish in time.
struct Trial<'a> {
    test: TestRun<'a>,
    programs: TestPrograms<'a>,
    /// Its fingerprint, unless its case cannot be read.
    fingerprint: Option<Fingerprint>,
}

/// The slowest trial.
#[derive(Serialize, Deserialize)]
struct Slowest {
    cpu: Duration,
    solver: String,
    case: String,
    /// The number of solvers that could not be timed.
    untimed: usize,
}

/// Sets the problem's time limit, if it has to be inferred. Returns those results of its selected
/// solvers that need not be run a second time.
pub fn infer(
    context: &RunContext,
    problem: &mut Problem,
    programs: &BuiltPrograms,
) -> HashMap<TestKey, TestResult> {
    let mut measured = HashMap::new();
    let Some(rule) = problem.limit_rule.clone() else { return measured };
    let Some(inference) = &rule.inference else { return measured };
    let trials = trials(context, problem, inference, programs);
    let key = cache_key(&trials);
    // A run that would not otherwise judge all the trials uses what an earlier run found.
    let judges_all = problem.unselected.is_empty()
        && inference.solvers.iter().all(|solver| is_selected(problem, solver));
    let mut slowest =
        if judges_all { None } else { key.and_then(|key| cache::recall(context.cache(), key)) };
    if slowest.is_none() {
        context.progress.show(Event::Inferring { problem: &problem.name, tests: trials.len() });
        let results = run_trials(context, &trials);
        if context.is_cancelled() {
            return measured;
        }
        slowest = find_slowest(&results, inference);
        if let (Some(key), Some(slowest)) = (key, &slowest) {
            cache::remember(context.cache(), key, slowest, files_used(&trials));
        }
        for (test, result) in results {
            // With `--debug`, the selected solvers are other builds than those of the trials.
            if is_selected(problem, test.solver) && !problem.settings.is_debug {
                measured.insert(test.key().owned(), result);
            }
        }
    }

    let prefix = problem_prefix(&problem.name);
    let Some(Slowest { cpu, solver, case, untimed }) = slowest else {
        context.diagnostics.add(Diagnostic::warning(format!(
            "{prefix}no accepted solver could be timed, so the time limit is {}; use `-t` to set another",
            show_limit(problem.settings.time_limit)
        )));
        return measured;
    };
    problem.settings.time_limit = rounded_up(cpu.mul_f64(rule.ac_to_time_limit), inference.step);
    let mut text = format!(
        "{prefix}the time limit is {}, inferred from {} times the {} that {solver} took on {case}",
        show_limit(problem.settings.time_limit),
        rule.ac_to_time_limit,
        show_duration(cpu)
    );
    if untimed > 0 {
        text += &format!(", without {} that could not be timed", counted(untimed, "solver"));
    }
    context.diagnostics.add(Diagnostic::info(text));
    measured
}

/// Each solver that could be built, on each case that it must finish.
fn trials<'a>(
    context: &RunContext,
    problem: &'a Problem,
    inference: &'a LimitInference,
    programs: &'a BuiltPrograms,
) -> Vec<Trial<'a>> {
    let mut trials = Vec::new();
    for built in inference.solvers.iter().flat_map(|solver| programs.solver(problem, solver)) {
        for case in &inference.cases {
            if built.solver.expectation_on(&case.name).is_violated_by(Verdict::TimeLimit) {
                let mut test = built.on(case).with_time_limit(CEILING);
                test.limits.overrun = None;
                let fingerprint = test_fingerprint::of_trial(
                    context.cache(),
                    test,
                    built.programs.fingerprints(),
                );
                trials.push(Trial {
                    test,
                    programs: built.programs,
                    fingerprint: fingerprint.ok(),
                });
            }
        }
    }
    trials
}

/// The results of the trials that finished. A solver stops once it has reached the ceiling.
fn run_trials<'a>(context: &RunContext, trials: &[Trial<'a>]) -> Vec<(TestRun<'a>, TestResult)> {
    let reuse = Reuse::new(context);
    let too_slow = Mutex::new(HashSet::new());
    let results = context.map(trials, |worker, &Trial { test, programs, fingerprint }| {
        if context.is_cancelled() || too_slow.lock().contains(&test.solver.name) {
            return None;
        }
        // The limit must leave time for the interpreter to start.
        let run = |worker: &mut Worker| judge::run_test_observed(worker, test, programs);
        let (result, input_sets) = reuse
            .earlier_result(fingerprint, test, programs)
            .unwrap_or_else(|| worker.with_warm_runs(WarmRuns::Helpers, run));
        reuse.store(fingerprint, &result, &input_sets);
        context.progress.show(Event::Finished { result: &result, is_urgent: false });
        if result.verdict == Verdict::TimeLimit {
            too_slow.lock().insert(&test.solver.name);
            return None;
        }
        result.verdict.is_decided().then_some((test, result))
    });
    results.into_iter().flatten().collect()
}

fn find_slowest(results: &[(TestRun, TestResult)], inference: &LimitInference) -> Option<Slowest> {
    let mut timed = Vec::new();
    for (_, result) in results {
        // A solver that fails unexpectedly says nothing about how long the problem takes.
        if let Some(usage) = &result.usage
            && !result.is_unexpected()
        {
            timed.push((result, usage.cpu));
        }
    }
    let &(result, cpu) = timed.iter().max_by_key(|(_, cpu)| cpu)?;
    let timed_solvers: HashSet<_> = timed.iter().map(|(result, _)| &result.solver).collect();
    Some(Slowest {
        cpu,
        solver: result.solver.clone(),
        case: result.case.clone(),
        untimed: inference.solvers.len() - timed_solvers.len(),
    })
}

fn is_selected(problem: &Problem, solver: &Solver) -> bool {
    let mut selected = problem.solvers.iter();
    selected.any(|other| other.name == solver.name && other.program.path() == solver.program.path())
}

/// The fingerprint of all the trials, on this machine.
fn cache_key(trials: &[Trial]) -> Option<Fingerprint> {
    let fingerprints: Option<Vec<_>> = trials.iter().map(|trial| trial.fingerprint).collect();
    Some(Fingerprint::of((host_name(), fingerprints?)))
}

/// All the files that the trials' programs have used, if that is known.
fn files_used(trials: &[Trial]) -> Option<Inputs> {
    let mut inputs = Inputs::default();
    for same_solver in trials.chunk_by(|one, next| one.test.solver.name == next.test.solver.name) {
        for program in same_solver[0].programs.iter() {
            inputs.extend(&program.run_inputs.all()?);
        }
    }
    Some(inputs)
}

fn rounded_up(time: Duration, step: Duration) -> Duration {
    let steps = time.as_nanos().div_ceil(step.as_nanos().max(1));
    step * steps.clamp(1, u32::MAX.into()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_at_least_one_whole_step() {
        let rounded =
            |ms| rounded_up(Duration::from_millis(ms), Duration::from_millis(250)).as_millis();
        assert_eq!([0, 250, 251, 1000].map(rounded), [250, 250, 500, 1000]);
    }
}
