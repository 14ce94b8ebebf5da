//! Runs a test again, with no other solver running, if its result is close to the time limit.
//!
//! Solvers slow each other down through shared caches and memory, and that shows in CPU time too.
//! A solver that was stopped at the limit may have been about to finish, so it counts as close.

use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};

use super::context::RunContext;
use crate::model::{TestResult, Verdict};
use crate::units::show_duration;

/// A result is close from this fraction of the limit on.
const CLOSE: f64 = 0.9;
/// From this many times the limit on, other solvers cannot be the cause.
const FAR: f64 = 1.5;
/// All reruns together may take this long, or a quarter of the run if that is more.
const FREE_TIME: Duration = Duration::from_secs(30);

pub struct Reruns<'a> {
    context: &'a RunContext,
    /// A lock that ordinary test runs share, and that a rerun holds alone.
    machine: RwLock<()>,
    budget: Mutex<Budget>,
}

struct Budget {
    started: Instant,
    spent: Duration,
    left_by_solver: Vec<u32>,
}

impl<'a> Reruns<'a> {
    pub fn new(context: &'a RunContext, solvers: usize) -> Self {
        let left_by_solver = vec![context.options.reruns; solvers];
        let budget = Budget { started: Instant::now(), spent: Duration::ZERO, left_by_solver };
        Self { context, machine: RwLock::new(()), budget: Mutex::new(budget) }
    }

    /// Calls `run`, and calls it again alone if the result is close and `is_final` does not accept it.
    pub fn run(
        &self,
        solver: usize,
        mut run: impl FnMut() -> TestResult,
        is_final: impl Fn(&TestResult) -> bool,
    ) -> TestResult {
        let mut first = self.with_others(&mut run);
        let Some(first_cpu) = close_time(&first) else { return first };
        if self.context.options.reruns == 0 {
            return first;
        }
        if !is_final(&first)
            && let Some(mut second) = self.run_alone(solver, run)
        {
            if second.verdict != Verdict::Skipped {
                second.append_message(&describe_rerun(first.verdict, first_cpu, second.verdict));
            }
            return second;
        }
        first.append_message(match first.verdict {
            Verdict::TimeLimit => "not confirmed by a second run",
            _ => "close to the time limit, and not confirmed by a second run",
        });
        first
    }

    /// Does work that runs programs, and so must not overlap with a rerun.
    pub fn with_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read();
        work()
    }

    /// The result of a rerun, unless the budget is spent or the run is cancelled.
    fn run_alone(&self, solver: usize, run: impl FnOnce() -> TestResult) -> Option<TestResult> {
        // The first check saves stopping the other workers for nothing.
        if !self.budget.lock().allows(solver) {
            return None;
        }
        let _alone = self.machine.write();
        if !self.budget.lock().allows(solver) {
            return None;
        }
        let started = Instant::now();
        let result = run();
        if result.verdict == Verdict::JudgeError && self.context.is_cancelled() {
            return None;
        }
        if result.verdict != Verdict::Skipped {
            self.budget.lock().charge(solver, started.elapsed(), result.verdict);
        }
        Some(result)
    }
}

impl Budget {
    fn allows(&self, solver: usize) -> bool {
        self.left_by_solver[solver] > 0 && self.spent < FREE_TIME.max(self.started.elapsed() / 4)
    }

    fn charge(&mut self, solver: usize, time: Duration, verdict: Verdict) {
        self.spent += time;
        self.left_by_solver[solver] -= 1;
        // The solver is now known to be too slow, and more reruns would not change that.
        if verdict == Verdict::TimeLimit {
            self.left_by_solver[solver] = 0;
        }
    }
}

fn describe_rerun(first: Verdict, first_cpu: Duration, second: Verdict) -> String {
    const ALONE: &str = "a second run with no other solver running";
    match (first, first == second) {
        (Verdict::TimeLimit, true) => format!("confirmed by {ALONE}"),
        (_, true) => format!("close to the time limit, and confirmed by {ALONE}"),
        _ => format!("this is {ALONE}; the first got {first} in {}", show_duration(first_cpu)),
    }
}

/// The CPU time of a result whose verdict timing noise could have changed.
fn close_time(result: &TestResult) -> Option<Duration> {
    let cpu = result.usage.as_ref()?.cpu;
    let depends_on_time = matches!(
        result.verdict,
        Verdict::Accepted | Verdict::Partial | Verdict::Unchecked | Verdict::TimeLimit
    );
    let limit = result.time_limit?;
    // Only `--overrun` lets a solver get this far, and stopping one takes a moment.
    let far = limit.mul_f64(FAR) + Duration::from_millis(250);
    (depends_on_time && (limit.mul_f64(CLOSE)..far).contains(&cpu)).then_some(cpu)
}
