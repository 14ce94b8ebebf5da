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
/// How often a failure must repeat warm before it is put down to the warm start.
const WARM_REPEATS: u32 = 10;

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
    let needs_cold_run = match spared.solver {
        Some(start_up) => needs_cold_run(&first, test, start_up, worker.context.warm),
        None => spared.helper.is_some() && first.verdict == Verdict::JudgeError,
    };
    if !needs_cold_run || worker.context.host.cancel.is_requested() {
        return first;
    }
    let mut second = run(worker);
    if first.verdict == second.verdict || first.verdict.is_clean() {
        return second;
    }
    // A solver that fails at random must not pass because it got a second try.
    let may_be_random = matches!(first.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    if may_be_random && second.verdict.is_clean() {
        for _ in 0..WARM_REPEATS {
            if attempt(worker, Some(test), &mut run).0.verdict != first.verdict {
                first.append_message("other runs of this case pass");
                return first;
            }
        }
    }
    second.append_message(&format!("run again cold after {} in a warm run", first.verdict));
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

/// Whether a cold run may give another verdict than this warm one.
fn needs_cold_run(result: &TestResult, test: TestRun, start_up: Duration, warm: WarmRuns) -> bool {
    let Some(usage) = &result.usage else { return true };
    let is_sample = warm == WarmRuns::Samples;
    if is_sample && result.verdict == Verdict::TimeLimit {
        return false;
    }
    if usage.cpu + usage.idle + start_up >= test.limits.time.mul_f64(NEAR)
        || (usage.memory + UNTOUCHED_MEMORY) as f64 >= test.limits.memory as f64 * NEAR
    {
        return true;
    }
    match result.verdict {
        Verdict::WrongAnswer => !is_sample,
        Verdict::RuntimeError if is_sample => {
            // The server's own frame may use a level of the recursion limit.
            let mut errors = result.detail.iter().flat_map(|detail| &detail.stderr);
            usage.exit != "1" || errors.any(|line| line.contains("RecursionError"))
        }
        verdict => !verdict.is_clean(),
    }
}
