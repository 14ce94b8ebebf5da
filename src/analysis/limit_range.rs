//! The time limits that separate a problem's right solvers from its slow ones.

use std::time::Duration;

use super::SolverSummary;
use super::catches::is_catch;
use crate::model::{Coverage, Results, TestResult, Verdict};

/// The time limits under which every right solver finishes and every slow one does not.
pub struct LimitRange {
    /// The longest run that must not get `TLE`. It may be that of a solver which is wrong in another way.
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
    /// Takes the results of one problem. Returns `None` unless it has both kinds of solver, one
    /// limit for all of them, and no missing run that could change the range.
    pub fn of(results: &Results) -> Option<Self> {
        let mut right = Vec::new();
        let mut slow = Vec::new();
        let mut limit = None;
        for summary in SolverSummary::all(results) {
            for result in summary.results.iter() {
                let is_missing = result.coverage != Coverage::All
                    || result.verdict == Verdict::CompileError
                    || !(result.is_settled() || result.has_finished());
                let has_other_limit = *limit.get_or_insert(result.time_limit) != result.time_limit;
                if is_missing || has_other_limit || result.is_debug {
                    return None;
                }
            }
            let must_finish = |result: &&TestResult| {
                result.expected.is_violated_by(Verdict::TimeLimit) && result.usage.is_some()
            };
            right.extend(SlowestRun::of(summary.results.iter().filter(must_finish)));
            if is_slow(&summary) {
                slow.extend(SlowestRun::of(summary.results.iter()));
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
    fn of<'a>(results: impl Iterator<Item = &'a TestResult> + Clone) -> Option<Self> {
        let runs = results.clone().filter_map(|result| Some((result, result.usage.as_ref()?.cpu)));
        let (result, cpu) = runs.max_by_key(|&(_, cpu)| cpu)?;
        let was_cut_short = |result: &TestResult| match &result.usage {
            Some(usage) => result.verdict == Verdict::TimeLimit && usage.exit != "0",
            None => true,
        };
        let is_lower_bound = results.into_iter().any(was_cut_short);
        Some(Self { solver: result.solver.clone(), case: result.case.clone(), cpu, is_lower_bound })
    }
}

/// Whether it may be too slow, and nothing but the limit on CPU time can make it fail as it should.
fn is_slow(summary: &SolverSummary) -> bool {
    let expected = summary.expected();
    let fails_otherwise = summary.results.iter().any(|result| {
        is_catch(result) && result.verdict != Verdict::Partial && !is_over_cpu_limit(result)
    });
    let may_be_slow = !expected.is_violated_by(Verdict::TimeLimit);
    let was_slow = summary.results.iter().any(is_over_cpu_limit);
    (summary.must_be_slow() || (may_be_slow && was_slow)) && !fails_otherwise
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
    fn some_of_the_cases_give_no_range() {
        let mut rows = results_of("a AC: AC/10\ns TLE: AC/5").to_vec();
        assert!(LimitRange::of(&rows.iter().cloned().collect()).is_some());
        for row in &mut rows {
            row.coverage = Coverage::Some;
        }
        assert!(LimitRange::of(&rows.into_iter().collect()).is_none());
    }

    #[test]
    fn the_range_runs_from_the_slowest_right_solver_to_the_fastest_slow_one() {
        let right = "a AC: AC/10 AC/200\nb AC: AC/300 AC/5\nwrong WA|TLE?: WA/900 AC/1\n";
        for (slow, expected) in [
            ("s TLE: AC/1 TLE/1010", Some("b 300, s 1010+, true")),
            ("s TLE: AC/1 AC/700\nt TLE: TLE/1010 SKIP", Some("b 300, s 700, true")),
            ("s TLE: AC/1 AC/250", Some("b 300, s 250, false")),
            ("brute AC|TLE?: AC/1 TLE/1010", Some("b 300, brute 1010+, true")),
            ("late AC: AC/1 TLE/1005\ns TLE: AC/1 TLE/1010", Some("late 1005+, s 1010+, false")),
            ("brute AC|TLE?: AC/1 AC/500", None),
            ("unjudged AC: AC/1 JE\ns TLE: AC/1 AC/700", None),
            ("w WA: WA/400 SKIP\ns TLE: AC/1 AC/700", Some("w 400, s 700, true")),
            ("idle TLE: AC/1 TLE/3", None),
            ("also-wrong TLE|WA?: WA/1 TLE/1010", None),
        ] {
            assert_eq!(range(&(right.to_owned() + slow)).as_deref(), expected, "{slow}");
        }
    }
}
