//! Runs a result that is close to the time limit again, with no other solver running.
//!
//! Neighbours slow a solver down through shared caches and memory, which CPU time does not leave
//! out. A solver that was stopped at the limit may have been about to finish, so it counts as close.

use parking_lot::{Mutex, RwLock};
use std::time::{Duration, Instant};

use crate::exec::Host;
use crate::model::{TestResult, Verdict};
use crate::units::show_duration;

/// A pass is close from this share of the limit on.
const CLOSE: f64 = 0.9;
/// From this many times the limit on, no neighbour is to blame.
const FAR: f64 = 1.5;
/// Reruns may always take this long in all, and beyond that a quarter of the run.
const FREE_TIME: Duration = Duration::from_secs(30);

pub struct Reruns {
    /// Runs share it, and a rerun takes it whole.
    floor: RwLock<()>,
    budget: Mutex<Budget>,
    is_on: bool,
}

struct Budget {
    started: Instant,
    spent: Duration,
    left_by_solver: Vec<u32>,
}

impl Reruns {
    pub fn new(each: u32, solvers: usize) -> Self {
        let budget = Budget {
            started: Instant::now(),
            spent: Duration::ZERO,
            left_by_solver: vec![each; solvers],
        };
        Self { floor: RwLock::new(()), budget: Mutex::new(budget), is_on: each > 0 }
    }

    /// A result that `is_enough` accepts is not worth holding up the others for.
    pub fn judge(
        &self,
        solver: usize,
        mut run: impl FnMut() -> TestResult,
        is_enough: impl Fn(&TestResult) -> bool,
        host: &Host,
    ) -> TestResult {
        let shared = self.floor.read();
        let mut first = run();
        drop(shared);
        let Some(first_cpu) = close_time(&first).filter(|_| self.is_on) else { return first };

        let budget = || self.budget.lock();
        let is_allowed = || !is_enough(&first) && budget().allows(solver);
        // Asked twice, so as not to hold up the others for nothing.
        let floor = is_allowed().then(|| self.floor.write());
        let asked = Instant::now();
        if floor.is_some() && is_allowed() {
            let mut second = run();
            if second.verdict == Verdict::Skipped {
                return second;
            }
            if !(second.verdict == Verdict::JudgeError && host.cancel.is_requested()) {
                budget().charge(solver, asked.elapsed(), second.verdict == Verdict::TimeLimit);
                second.append_message(&format!(
                    "run again alone after {} in {}",
                    first.verdict,
                    show_duration(first_cpu)
                ));
                return second;
            }
        }
        first.append_message(match first.verdict {
            Verdict::TimeLimit => "not run again alone",
            _ => "close to the time limit, and not run again alone",
        });
        first
    }
}

impl Budget {
    fn allows(&self, solver: usize) -> bool {
        self.left_by_solver[solver] > 0 && self.spent < FREE_TIME.max(self.started.elapsed() / 4)
    }

    /// Once a solver is known to be too slow, further reruns would change nothing about it.
    fn charge(&mut self, solver: usize, time: Duration, is_too_slow: bool) {
        self.spent += time;
        self.left_by_solver[solver] = if is_too_slow { 0 } else { self.left_by_solver[solver] - 1 };
    }
}

/// The CPU time of a verdict that timing noise could have turned. An idle solver's is not one.
fn close_time(record: &TestResult) -> Option<Duration> {
    let cpu = record.usage.as_ref()?.cpu;
    let hangs_on_time = matches!(
        record.verdict,
        Verdict::Accepted | Verdict::Partial | Verdict::Unchecked | Verdict::TimeLimit
    );
    let limit = record.time_limit?;
    // Only `--overrun` lets a solver get this far, and stopping one takes a moment.
    let far = limit.mul_f64(FAR) + Duration::from_millis(250);
    (hangs_on_time && (limit.mul_f64(CLOSE)..far).contains(&cpu)).then_some(cpu)
}
