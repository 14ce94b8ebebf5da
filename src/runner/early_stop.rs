//! A solver that is expected to fail stops at its first failure in case order.
//!
//! Runs finish in any order, so a later one may have started already. Its result is then dropped,
//! and the report is the same at any number of jobs.

use parking_lot::Mutex;
use std::collections::HashMap;

use super::Plan;
use crate::model::{
    Aggregation, CaseScore, Condition, Group, Member, Problem, SkipCause, TestResult, TestRun,
    Verdict,
};
use crate::text::natural;

/// A solver, and the cases that stop together: all, or those of one group.
type Stretch<'a> = (usize, &'a str);

pub struct EarlyStops<'a> {
    plan: &'a Plan<'a>,
    /// By problem and case, the groups in which stopping changes no score.
    groups: HashMap<(&'a str, &'a str), &'a str>,
    /// The number of the first job in each stretch that is known to have failed.
    failures: Mutex<HashMap<Stretch<'a>, usize>>,
}

impl<'a> EarlyStops<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let mut groups = HashMap::new();
        for problem in plan.problems.iter().filter(|it| it.settings.stop_early) {
            let all = problem.scoring.iter().flat_map(|scoring| scoring.root.groups());
            for group in all.filter(|group| can_stop(group, problem)) {
                groups.extend(
                    group.cases().map(|case| ((problem.name.as_str(), case), group.name.as_str())),
                );
            }
        }
        Self { plan, groups, failures: Mutex::default() }
    }

    /// The row of a job that comes after a failure.
    pub fn instead_of(&self, index: usize) -> Option<TestResult> {
        let stretch = self.stretch(index)?;
        let first = *self.failures.lock().get(&stretch)?;
        let message = || {
            format!(
                "it had failed on case {}; `--all-cases` goes on",
                self.plan.job(first).0.case.name
            )
        };
        (first < index).then(|| {
            TestResult::skipped(self.plan.job(index).0, SkipCause::EarlierFailure, message())
        })
    }

    /// Returns whether the row may yet be dropped.
    pub fn take_note(&self, index: usize, record: &TestResult) -> bool {
        let Some(stretch) = self.stretch(index) else { return false };
        if settles(self.plan.job(index).0, record) {
            let mut failures = self.failures.lock();
            failures.entry(stretch).and_modify(|first| *first = index.min(*first)).or_insert(index);
        }
        true
    }

    pub fn may_skip(&self, index: usize) -> bool {
        self.stretch(index).is_some()
    }

    /// Whether this is the very failure at which the solver is meant to stop.
    pub fn is_foreseen_end(&self, index: usize, record: &TestResult) -> bool {
        self.stretch(index).is_some()
            && record.verdict.is_failure()
            && !record.expected.is_violated_by(record.verdict)
    }

    fn stretch(&self, index: usize) -> Option<Stretch<'a>> {
        let (TestRun { problem, solver, case }, place) = self.plan.job(index);
        let is_about_cases = |condition: &Condition| {
            !matches!(condition, Condition::Scores { .. } | Condition::ScoresPart)
        };
        if !problem.settings.stop_early
            || !solver.expectation.allows_failure()
            || solver.requirements.iter().any(|demand| is_about_cases(&demand.condition))
        {
            return None;
        }
        let group = || self.groups.get(&(problem.name.as_str(), case.name.as_str())).copied();
        Some((place.solver, if problem.scoring.is_some() { group()? } else { "" }))
    }
}

fn settles(job: TestRun, record: &TestResult) -> bool {
    let Some(usage) = &record.usage else { return false };
    // To show how slow a solver is, it goes on until a case takes all the time that it is given.
    let could_be_slower = job.problem.settings.overrun.is_some_and(|factor| {
        let limit = job.time_limit();
        record.verdict == Verdict::TimeLimit && (limit..limit.mul_f64(factor)).contains(&usage.cpu)
    });
    record.expected.is_settled_by(record.verdict) && !could_be_slower
}

/// Whether the group's result is the same without the cases whose names follow a failed one's.
fn can_stop(group: &Group, problem: &Problem) -> bool {
    let is_in_order = group.cases().is_sorted_by(|a, b| natural(a, b).is_le());
    let worths = || {
        let case = |name| problem.cases.binary_search_by(|it| natural(&it.name, name)).ok();
        group.cases().filter_map(case).filter_map(|at| problem.cases[at].settings.score)
    };
    let is_least = |score| match score {
        CaseScore::Fixed { passed, failed } => failed <= passed,
        CaseScore::UpTo(_) | CaseScore::Nothing => true,
        CaseScore::Open { .. } => false,
    };
    let has_only_cases = group.members.iter().all(|member| matches!(member, Member::Case(_)));
    let one_failure_decides = match group.aggregation {
        Aggregation::AllOrNothing(_) => true,
        Aggregation::Min => worths().all(is_least),
        Aggregation::Scorer(_) => false,
        _ => worths().all(|it| {
            matches!(it, CaseScore::Nothing | CaseScore::Fixed { passed: 0.0, failed: 0.0 })
        }),
    };
    has_only_cases
        && ((group.ends_at_failure && is_in_order) || (one_failure_decides && !group.accepts_any))
}
