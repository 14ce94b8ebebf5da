//! Chooses which Python programs start warm, and confirms doubtful results with a cold run.

use std::time::Duration;

use super::worker::Worker;
use crate::exec::WarmPolicy;
use crate::model::{TestResult, TestRun, Verdict, WarmRuns};
use crate::units::MIB;

/// From this fraction of a limit on, a warm result is near it.
const NEAR: f64 = 0.75;
/// A fork's resident memory lacks the interpreter's pages that it never touches.
const UNTOUCHED_MEMORY: u64 = 12 * MIB;

/// Runs a test, and runs it again cold if a warm start may have decided its verdict.
pub fn judge(
    worker: &mut Worker,
    test: TestRun,
    mut run: impl FnMut(&mut Worker) -> TestResult,
) -> TestResult {
    let (mut first, spared) = attempt(worker, Some(test), &mut run);
    if let Some(usage) = &mut first.usage {
        usage.is_warm = spared.solver.is_some();
    }
    let is_doubtful = match spared.solver {
        Some(start_up) => is_doubtful(&first, test, start_up, worker.context.warm),
        None => spared.helper.is_some() && first.verdict == Verdict::JudgeError,
    };
    if !is_doubtful || worker.context.host.cancel.is_requested() {
        return first;
    }
    let mut second = run(worker);
    if first.verdict != second.verdict && !first.verdict.is_clean() {
        second.append_message(&format!("run again cold after {} in a warm run", first.verdict));
    }
    second
}

/// Does work that gives no `TestResult`, and does it again cold if it fails after a warm start.
/// `test` is the run of a solver that the work has, if any.
pub fn confirm_failure<T>(
    worker: &mut Worker,
    test: Option<TestRun>,
    mut work: impl FnMut(&mut Worker) -> T,
    has_failed: impl FnOnce(&T) -> bool,
) -> T {
    let (result, spared) = attempt(worker, test, &mut work);
    let was_warm = spared.solver.or(spared.helper).is_some();
    if was_warm && has_failed(&result) && !worker.context.host.cancel.is_requested() {
        return work(worker);
    }
    result
}

/// The start-up times that warm starts have spared the solver and the helper programs.
struct Spared {
    solver: Option<Duration>,
    helper: Option<Duration>,
}

/// Does some work with the warm starts that the worker allows. At other times, it starts none.
fn attempt<T>(
    worker: &mut Worker,
    test: Option<TestRun>,
    work: &mut impl FnMut(&mut Worker) -> T,
) -> (T, Spared) {
    let warm = worker.context.warm;
    if test.is_some_and(|test| warm.includes(&test.solver.program)) {
        worker.solver_runner.warm.policy = WarmPolicy::Always;
    }
    if warm >= WarmRuns::Helpers {
        worker.helper_runner.warm.policy = WarmPolicy::WhenRepeated;
    }
    let result = work(worker);
    let [solver, helper] = [&mut worker.solver_runner, &mut worker.helper_runner].map(|runner| {
        runner.warm.policy = WarmPolicy::Never;
        runner.warm.take_spared_time()
    });
    (result, Spared { solver, helper })
}

fn is_doubtful(result: &TestResult, test: TestRun, start_up: Duration, warm: WarmRuns) -> bool {
    let Some(usage) = &result.usage else { return true };
    if warm == WarmRuns::Samples && result.verdict == Verdict::TimeLimit {
        return false;
    }
    let is_near_a_limit = usage.cpu + usage.idle + start_up >= test.limits.time.mul_f64(NEAR)
        || (usage.memory + UNTOUCHED_MEMORY) as f64 >= test.limits.memory as f64 * NEAR;
    let is_plain_failure = match result.verdict {
        Verdict::WrongAnswer => true,
        // The server's own frames use a little of the recursion limit.
        Verdict::RuntimeError => {
            let mut errors = result.detail.iter().flat_map(|detail| &detail.stderr);
            usage.exit == "1" && !errors.any(|line| line.contains("RecursionError"))
        }
        _ => false,
    };
    let is_certain = result.verdict.is_clean() || (warm == WarmRuns::Samples && is_plain_failure);
    is_near_a_limit || !is_certain
}
