//! Which of a problem's cases catch its wrong solvers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::SolverSummary;
use crate::model::{Coverage, Results, SkipCause, TestResult, Verdict};

/// What the cases of one problem do against its wrong solvers.
pub struct Catches {
    /// The names of all the cases. The other fields refer to them by index.
    pub cases: Vec<String>,
    pub wrong_solvers: Vec<WrongSolver>,
    /// Few cases on which every wrong solver still fails as expected, and in each group in which it
    /// fails now. None of them is redundant, but a smaller set may exist.
    pub small_set: Vec<usize>,
    /// Whether a solver skipped cases after its first failure.
    pub has_stopped_early: bool,
}

/// A solver that is expected to fail, or that may fail and did.
pub struct WrongSolver {
    pub name: String,
    /// The cases that it fails, in order, each with the verdict.
    pub caught_by: Vec<(usize, Verdict)>,
    /// Whether it has a verdict on every case of the problem. If not, more cases may catch it.
    pub ran_all_cases: bool,
}

impl WrongSolver {
    /// The case that catches it, if no other does.
    pub fn only_case(&self) -> Option<usize> {
        match self.caught_by[..] {
            [(case, _)] if self.ran_all_cases => Some(case),
            _ => None,
        }
    }
}

impl Catches {
    /// Takes the results of one problem. Returns `None` unless it has a solver that is wrong on purpose.
    pub fn of(results: &Results) -> Option<Self> {
        if !SolverSummary::all(results).any(|summary| is_wrong_on_purpose(&summary)) {
            return None;
        }
        let mut cases = Vec::new();
        let mut sizes = Vec::new();
        let mut indexes = BTreeMap::new();
        let mut has_stopped_early = false;
        results.for_each(|result| {
            has_stopped_early |= result.skip_cause == Some(SkipCause::EarlierFailure);
            if !indexes.contains_key(&result.case) {
                indexes.insert(result.case.clone(), cases.len());
                cases.push(result.case.clone());
                sizes.push(result.input_bytes);
            }
            let size = &mut sizes[indexes[&result.case]];
            *size = size.or(result.input_bytes);
        });

        let mut wrong_solvers = Vec::new();
        let mut needs = Vec::new();
        for summary in SolverSummary::all(results) {
            let failed = Vec::from_iter(summary.results.iter().filter(|result| is_catch(result)));
            if !summary.must_fail() && !failed.iter().any(|result| is_allowed(result)) {
                continue;
            }
            needs.extend(needs_of(&summary, &failed, &indexes));
            let has_verdict = |result: &TestResult| {
                result.verdict.is_decided() && result.coverage == Coverage::All
            };
            wrong_solvers.push(WrongSolver {
                name: summary.first().solver.clone(),
                caught_by: failed.iter().map(|row| (indexes[&row.case], row.verdict)).collect(),
                ran_all_cases: summary.results.iter().all(has_verdict),
            });
        }
        Some(Self { cases, wrong_solvers, small_set: small_set(&needs, &sizes), has_stopped_early })
    }
}

/// A solver that may be too slow, as a contestant's brute force may, does not count.
fn is_wrong_on_purpose(summary: &SolverSummary) -> bool {
    let is_allowed_failure = |result: &TestResult| {
        is_catch(result) && is_allowed(result) && result.verdict != Verdict::TimeLimit
    };
    summary.must_fail() || summary.results.iter().any(is_allowed_failure)
}

fn is_allowed(result: &TestResult) -> bool {
    !result.expected.is_violated_by(result.verdict)
}

/// Whether the case itself made the solver fail, which a compile error does not show.
pub(super) fn is_catch(result: &TestResult) -> bool {
    result.verdict.is_failure() && result.verdict != Verdict::CompileError
}

/// The sets of cases of which one each must stay, so that this solver is caught as it is now.
fn needs_of(
    summary: &SolverSummary,
    failed: &[&TestResult],
    indexes: &BTreeMap<String, usize>,
) -> Vec<Vec<usize>> {
    let expected = summary.expected();
    let mut as_required = Vec::new();
    let mut by_group: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for result in failed {
        let case = indexes[&result.case];
        if expected.required().any(|verdict| verdict == result.verdict) {
            as_required.push(case);
        }
        let group = result.points.as_ref().map_or("", |points| &points.group);
        by_group.entry(group).or_default().push(case);
    }
    let mut needs = Vec::from_iter(by_group.into_values());
    if !as_required.is_empty() {
        needs.push(as_required);
    }
    needs
}

/// Some cases, in order, among which is one of each set. The greedy choice prefers small inputs.
fn small_set(needs: &[Vec<usize>], sizes: &[Option<u64>]) -> Vec<usize> {
    let mut needs_of_case = vec![Vec::new(); sizes.len()];
    for (need, cases) in needs.iter().enumerate() {
        for &case in cases {
            needs_of_case[case].push(need);
        }
    }
    // How many chosen cases meet each need, and how many unmet needs each case would meet.
    let mut meeting = vec![0; needs.len()];
    let mut gains = Vec::from_iter(needs_of_case.iter().map(Vec::len));
    let rank = |gain: usize, case: usize| (Reverse(gain), sizes[case], case);
    let mut candidates = BTreeSet::from_iter((0..sizes.len()).map(|case| rank(gains[case], case)));
    let mut chosen = Vec::new();
    while let Some((Reverse(gain @ 1..), _, case)) = candidates.pop_first() {
        if gain > gains[case] {
            candidates.insert(rank(gains[case], case));
            continue;
        }
        chosen.push(case);
        for &need in &needs_of_case[case] {
            meeting[need] += 1;
            if meeting[need] == 1 {
                for &other in &needs[need] {
                    gains[other] -= 1;
                }
            }
        }
    }
    // Later choices can make an earlier one redundant.
    let mut kept = Vec::new();
    for case in chosen {
        if needs_of_case[case].iter().any(|&need| meeting[need] == 1) {
            kept.push(case);
        } else {
            for &need in &needs_of_case[case] {
                meeting[need] -= 1;
            }
        }
    }
    kept.sort_unstable();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::results_of;

    fn catches(table: &str) -> Catches {
        Catches::of(&results_of(table)).unwrap()
    }

    #[test]
    fn each_wrong_solver_has_its_cases_and_one_that_stopped_early_has_no_only_case() {
        let catches = catches(
            "right AC: AC AC AC
             broken AC: WA AC AC
             once WA: AC WA AC
             twice WA: WA AC WA
             stopped WA: AC WA SKIP
             missed WA: AC AC AC
             part AC|PARTIAL?: AC AC PARTIAL
             lucky AC|TLE?: AC AC AC",
        );
        let found = Vec::from_iter(catches.wrong_solvers.iter().map(|solver| {
            let cases = Vec::from_iter(solver.caught_by.iter().map(|&(case, _)| case));
            (solver.name.as_str(), cases, solver.only_case())
        }));
        assert_eq!(
            found,
            [
                ("once", vec![1], Some(1)),
                ("twice", vec![0, 2], None),
                ("stopped", vec![1], None),
                ("missed", vec![], None),
                ("part", vec![2], Some(2))
            ]
        );
        assert!(Catches::of(&results_of("a AC: WA\nb AC|TLE?: TLE")).is_none());
    }

    #[test]
    fn the_small_set_keeps_the_expected_verdict() {
        let table = "a WA|TLE?: TLE AC WA\nb TLE: TLE TLE AC";
        assert_eq!(catches(table).small_set, [0, 2]);
    }

    #[test]
    fn the_small_set_has_no_redundant_case_and_prefers_small_inputs() {
        // Case 0 meets the most needs, but 1 and 2 are needed anyway and meet all of them.
        let needs = [vec![0, 1], vec![0, 1], vec![0, 2], vec![0, 2], vec![1], vec![2]];
        assert_eq!(small_set(&needs, &[None; 3]), [1, 2]);
        assert_eq!(small_set(&[vec![0, 1, 2]], &[Some(9), Some(4), Some(4)]), [1]);
    }
}
