//! Histories with exact times.

use super::*;
use crate::analysis::speed::Criteria;
use crate::model::{Case, Commit, HistoryRow, Metric, Step, Verdict};
use crate::stats::Estimate;

const PASSES: [CaseOutcome; 2] = [CaseOutcome::Passed; 2];
const FAILS_ONE: [CaseOutcome; 2] =
    [CaseOutcome::Passed, CaseOutcome::Failed(Verdict::WrongAnswer)];

/// The rows and all the sentences for versions with these times and outcomes.
fn history(
    count: usize,
    time: impl Fn(usize) -> f64,
    outcomes: impl Fn(usize) -> Option<[CaseOutcome; 2]>,
) -> (Vec<HistoryRow>, String) {
    let version = |number: usize| Version {
        commit: Commit {
            hash: format!("c{number}"),
            number,
            date: String::new(),
            subject: "s".into(),
        },
        outcomes: outcomes(number).map(Vec::from).ok_or("CE".into()),
    };
    let versions = Vec::from_iter((0..count).map(version));
    let compare = |&(old, new): &Pair| {
        let median = time(new) / time(old);
        let ratio = Some(Estimate { median, bounds: Some((median * 0.997, median * 1.003)) });
        ((old, new), Comparison { ratio, case: None })
    };
    let criteria = Criteria::new(1, Metric::Cpu, None);
    let timings = search(&versions, criteria, |pairs| pairs.iter().map(compare).collect());
    assert!(timings.comparisons.len() <= most_comparisons(count));
    let cases = ["x", "y"].map(|name| Case { name: name.into(), ..Case::default() });
    let history = SolverHistory {
        problem: "p",
        solver: "a",
        cases: &cases,
        versions: &versions,
        timings: &timings,
    };
    let mut sentences = Vec::from_iter((0..count).flat_map(|index| history.sentences_on(index)));
    sentences.extend(history.conclusions());
    sentences.push(history.summary());
    (history.rows(), sentences.join("\n"))
}

fn steps(rows: &[HistoryRow]) -> Vec<(usize, Step)> {
    let steps = rows.iter().filter_map(|row| Some((row.commit.number, row.step?)));
    steps.filter(|(_, step)| !matches!(step, Step::Same | Step::Unclear)).collect()
}

#[test]
fn a_step_is_pinned_wherever_it_is_with_few_timings() {
    for planted in 1..=200 {
        let (rows, text) =
            history(201, |n| if n < planted { 1.0 } else { 1.049 }, |_| Some(PASSES));
        assert_eq!(steps(&rows), [(planted, Step::Slower)]);
        assert!(rows.len() <= 14 && !text.contains("creep"), "{text}");
    }
}

#[test]
fn a_slowdown_that_was_undone_is_found() {
    let (rows, _) =
        history(201, |n| if (60..110).contains(&n) { 1.3 } else { 1.0 }, |_| Some(PASSES));
    assert_eq!(steps(&rows), [(60, Step::Slower), (110, Step::Faster)]);
}

#[test]
fn small_steps_add_up_to_creep_beside_a_large_step() {
    let (_, text) = history(5, |n| 1.021f64.powi(n as i32), |_| Some(PASSES));
    assert!(text.contains("slow creep from c0 to c4: a takes 8.7% more CPU time"), "{text}");
    let time = |n: usize| 1.002f64.powi(n as i32) * if n < 7 { 2.0 } else { 1.0 };
    let (rows, text) = history(300, time, |_| Some(PASSES));
    assert_eq!(steps(&rows), [(7, Step::Faster)]);
    assert!(rows.len() <= 40 && text.contains("slow creep from c7 to c299"), "{text}");
}

#[test]
fn a_step_is_found_among_versions_that_fail_a_case_or_do_not_build() {
    let outcomes = |n| match n {
        29 | 99 => None,
        30..150 => Some(FAILS_ONE),
        _ => Some(PASSES),
    };
    let (rows, text) = history(201, |n| if n < 99 { 1.0 } else { 1.1 }, outcomes);
    assert_eq!(steps(&rows), [(30, Step::Breaks), (100, Step::Slower), (150, Step::Fixes)]);
    for words in [
        "c30 \"s\" breaks a on case y (WA); the cause may also be in c29, which could not be judged",
        "on 1 of 2 cases; the cause may also be in c99, which could not be timed",
        "c150 \"s\" fixes a on case y\n",
        "does not build there: c29, c99 (CE)",
    ] {
        assert!(text.contains(words), "{words} is not in {text}");
    }
}

#[test]
fn a_range_without_two_working_versions_says_so() {
    assert_eq!(
        history(1, |_| 1.0, |_| Some(FAILS_ONE)).1,
        "a already fails case y (WA) at c0 \"s\"\nno commit after c0 changed a"
    );
    assert!(history(3, |_| 1.0, |_| None).1.ends_with("none of them was timed"));
}

#[test]
fn steps_beyond_the_limit_of_the_search_are_not_called_creep() {
    let (_, text) = history(201, |n| 1.1f64.powi((n as i32 + 4) / 13), |_| Some(PASSES));
    assert!(
        text.contains("give that range to find the cause") && !text.contains("creep"),
        "{text}"
    );
}

#[test]
fn a_difference_that_failing_versions_hide_is_not_called_creep() {
    let outcomes = |n| Some(if n == 1 { FAILS_ONE } else { PASSES });
    let (_, text) = history(3, |n| 1.0 + 0.015 * n as f64, outcomes);
    assert!(text.contains("after the commits c0..c2; the versions in between fail"), "{text}");
}
