//! Stops a solver that is expected to fail at its first failure, in the order of the cases.
//!
//! Test runs finish in any order, so a later one may have started already. Its result is then
//! dropped, and the report is the same with any number of workers.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;

use super::plan::{Plan, Position};
use crate::model::{
    Aggregation, CaseScore, Condition, Group, Member, Problem, SkipCause, TestResult, TestRun,
    Verdict,
};
use crate::text::natural;

/// The test runs that stop together: those of one solver, or in a problem with scores those of one
/// solver in one group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StopGroup<'a> {
    solver: usize,
    group: &'a str,
}

pub struct EarlyStops<'a> {
    plan: &'a Plan<'a>,
    /// For each problem, the group of each case whose group can stop without changing a score.
    groups: Vec<HashMap<&'a str, &'a str>>,
    /// The number of the first test run that is known to have failed.
    first_failures: Mutex<HashMap<StopGroup<'a>, usize>>,
}

impl<'a> EarlyStops<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let groups = plan.problems.iter().map(stoppable_groups).collect();
        Self { plan, groups, first_failures: Mutex::default() }
    }

    /// Whether an earlier failure could make this test run unnecessary.
    pub fn may_skip(&self, test: TestRun, position: Position) -> bool {
        self.stop_group(test, position).is_some()
    }

    /// The result `SKIP`, if this test run comes after a failure.
    pub fn skipped_result(&self, test: TestRun, position: Position) -> Option<TestResult> {
        let group = self.stop_group(test, position)?;
        let first = *self.first_failures.lock().get(&group)?;
        if first >= position.index {
            return None;
        }
        let (failed, _) = self.plan.get(first);
        let message = format!(
            "the solver had already failed on case {}; `--all-cases` runs the rest",
            failed.case.name
        );
        Some(TestResult::skipped(test, SkipCause::EarlierFailure, message))
    }

    pub fn add_result(&self, test: TestRun, position: Position, result: &TestResult) {
        if let Some(group) = self.stop_group(test, position)
            && ends_the_solver(test, result)
        {
            let mut first_failures = self.first_failures.lock();
            let first = first_failures.entry(group).or_insert(position.index);
            *first = position.index.min(*first);
        }
    }

    fn stop_group(
        &self,
        TestRun { problem, solver, case, .. }: TestRun,
        position: Position,
    ) -> Option<StopGroup<'a>> {
        let needs_all_cases = solver.requirements.iter().any(|requirement| {
            !matches!(requirement.condition, Condition::Scores { .. } | Condition::ScoresPart)
        });
        if !problem.settings.stop_early || !solver.expectation.allows_failure() || needs_all_cases {
            return None;
        }
        let group = match problem.scoring {
            Some(_) => self.groups[position.problem].get(case.name.as_str())?,
            None => "",
        };
        Some(StopGroup { solver: position.solver, group })
    }
}

/// Whether no later result is needed to know if the solver did as expected.
fn ends_the_solver(test: TestRun, result: &TestResult) -> bool {
    let Some(usage) = &result.usage else { return false };
    // With `--overrun`, a slow solver continues until a case takes all the time that it is given.
    let limit = test.limits.time;
    let could_be_slower = test.limits.overrun.is_some_and(|factor| {
        result.verdict == Verdict::TimeLimit && (limit..limit.mul_f64(factor)).contains(&usage.cpu)
    });
    result.expected.is_settled_by(result.verdict) && !could_be_slower
}

/// The name of each case's group, for the groups that can stop.
fn stoppable_groups(problem: &Problem) -> HashMap<&str, &str> {
    let mut groups = HashMap::new();
    if let Some(scoring) = &problem.scoring
        && problem.settings.stop_early
    {
        for group in scoring.root.groups().into_iter().filter(|group| can_stop(group, problem)) {
            groups.extend(group.cases().map(|case| (case, group.name.as_str())));
        }
        let needed = needed_in_full(&scoring.root);
        groups.retain(|_, group| !needed.contains(group));
    }
    groups
}

/// The groups whose cases must all run, because another group's score would change without them.
fn needed_in_full(root: &Group) -> HashSet<&str> {
    let groups = root.groups();
    let mut owners = HashMap::new();
    for &group in &groups {
        owners.extend(group.cases().map(|case| (case, group)));
    }
    let mut needed = HashSet::new();
    for group in &groups {
        let shared = HashSet::<&str>::from_iter(group.shared.iter().map(String::as_str));
        let mut seen = HashSet::new();
        for owner in shared.iter().filter_map(|case| owners.get(case)) {
            // A failure decides this group too, if it has all of the owner's cases.
            if seen.insert(&owner.name)
                && !(group.aggregation == Aggregation::Min
                    && owner.cases().all(|case| shared.contains(case)))
            {
                needed.insert(owner.name.as_str());
            }
        }
    }
    needed
}

/// Whether the group's score is the same without the cases that follow a failed one.
fn can_stop(group: &Group, problem: &Problem) -> bool {
    if group.members.iter().any(|member| matches!(member, Member::Group(_))) {
        return false;
    }
    if group.ends_at_failure && group.cases().is_sorted_by(|a, b| natural(a, b).is_le()) {
        return true;
    }
    let mut rules =
        group.cases().filter_map(|name| problem.cases[problem.case_index(name)?].settings.score);
    let one_failure_decides = match group.aggregation {
        Aggregation::AllOrNothing(_) => true,
        Aggregation::Scorer(_) => false,
        // A failure must give the lowest score that a case can get.
        Aggregation::Min => rules.all(|rule| match rule {
            CaseScore::Fixed { passed, failed } => failed <= passed,
            CaseScore::UpTo(_) | CaseScore::Nothing => true,
            CaseScore::Open { .. } | CaseScore::Given => false,
        }),
        _ => rules.all(|rule| {
            matches!(rule, CaseScore::Nothing | CaseScore::Fixed { passed: 0.0, failed: 0.0 })
        }),
    };
    one_failure_decides && !group.accepts_any
}
