//! The time limits that separate a problem's right solvers from its slow ones.

use std::time::Duration;

use super::SolverSummary;
use super::catches::is_catch;
use crate::model::{Results, TestResult, Verdict};

/// The time limits under which every right solver finishes and every slow one does not.
pub struct LimitRange {
    /// The longest run of any right solver.
    pub right: SlowestRun,
    /// The longest run of the slow solver that comes closest to passing.
    pub slow: SlowestRun,
    /// Whether the limit of this run is in the range.
    pub has_the_limit: bool,
}

#[derive(Clone)]
pub struct SlowestRun {
    pub solver: String,
    pub case: String,
    pub cpu: Duration,
    /// Whether the solver was stopped or has cases without a run, so that it may need longer.
    pub is_lower_bound: bool,
}

impl LimitRange {
    /// Takes the results of one problem. Returns `None` unless it has both kinds of solver, and
    /// one limit for all of them.
    pub fn of(results: &Results) -> Option<Self> {
        let mut right = Vec::new();
        let mut slow = Vec::new();
        let mut limit = None;
        for summary in SolverSummary::all(results) {
            for result in summary.results.iter() {
                if result.is_debug || *limit.get_or_insert(result.time_limit) != result.time_limit {
                    return None;
                }
            }
            let Some(slowest) = SlowestRun::of(&summary) else { continue };
            if is_right(&summary) {
                right.push(slowest);
            } else if is_slow(&summary) {
                slow.push(slowest);
            }
        }
        let right = right.into_iter().max_by_key(|run| run.cpu)?;
        let slow = slow.into_iter().min_by_key(|run| run.cpu)?;
        let has_the_limit = (right.cpu..slow.cpu).contains(&limit??);
        Some(Self { right, slow, has_the_limit })
    }

    /// Whether some limit is known to separate the solvers.
    pub fn exists(&self) -> bool {
        !self.right.is_lower_bound && self.right.cpu < self.slow.cpu
    }
}

impl SlowestRun {
    fn of(summary: &SolverSummary) -> Option<Self> {
        let (result, usage) = summary.totals()?.slowest;
        let was_cut_short = |result: &TestResult| match &result.usage {
            Some(usage) => result.verdict == Verdict::TimeLimit && usage.exit != "0",
            None => true,
        };
        Some(Self {
            solver: result.solver.clone(),
            case: result.case.clone(),
            cpu: usage.cpu,
            is_lower_bound: summary.results.iter().any(was_cut_short),
        })
    }
}

/// Whether it must pass, and fails at most by using too much CPU time.
fn is_right(summary: &SolverSummary) -> bool {
    let is_fine = |result: &TestResult| result.has_finished() || is_over_cpu_limit(result);
    !summary.expected().allows_failure() && summary.results.iter().all(is_fine)
}

/// Whether it may be too slow, and nothing but the limit on CPU time can make it fail as it should.
fn is_slow(summary: &SolverSummary) -> bool {
    let expected = summary.expected();
    let fails_otherwise = summary.results.iter().any(|result| {
        is_catch(result) && result.verdict != Verdict::Partial && !is_over_cpu_limit(result)
    });
    let should_be_slow = expected.required().eq([Verdict::TimeLimit]);
    let may_be_slow = !expected.is_violated_by(Verdict::TimeLimit);
    let was_slow = summary.results.iter().any(is_over_cpu_limit);
    (should_be_slow || (may_be_slow && was_slow)) && !fails_otherwise
}

/// A solver that is idle or deadlocked gets `TLE` under any limit, so that does not count.
fn is_over_cpu_limit(result: &TestResult) -> bool {
    let cpu = result.usage.as_ref().map(|usage| usage.cpu);
    result.verdict == Verdict::TimeLimit && cpu >= result.time_limit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::results_of;

    /// Each end's solver, milliseconds and whether they are a lower bound, and whether a limit exists.
    fn range(table: &str) -> Option<String> {
        let range = LimitRange::of(&results_of(table))?;
        let show = |run: &SlowestRun| {
            let more = if run.is_lower_bound { "+" } else { "" };
            format!("{} {}{more}", run.solver, run.cpu.as_millis())
        };
        Some(format!("{}, {}, {}", show(&range.right), show(&range.slow), range.exists()))
    }

    #[test]
    fn the_range_runs_from_the_slowest_right_solver_to_the_fastest_slow_one() {
        let right = "a AC: AC/10 AC/200\nb AC: AC/300 AC/5\nwrong WA: WA/900 AC/1\n";
        for (slow, expected) in [
            ("s TLE: AC/1 TLE/1010", Some("b 300, s 1010+, true")),
            ("s TLE: AC/1 AC/700\nt TLE: TLE/1010 SKIP", Some("b 300, s 700, true")),
            ("s TLE: AC/1 AC/250", Some("b 300, s 250, false")),
            ("brute AC|TLE?: AC/1 TLE/1010", Some("b 300, brute 1010+, true")),
            ("late AC: AC/1 TLE/1005\ns TLE: AC/1 TLE/1010", Some("late 1005+, s 1010+, false")),
            ("brute AC|TLE?: AC/1 AC/500", None),
            ("idle TLE: AC/1 TLE/3", None),
            ("also-wrong TLE|WA?: WA/1 TLE/1010", None),
        ] {
            assert_eq!(range(&(right.to_owned() + slow)).as_deref(), expected, "{slow}");
        }
    }
}
