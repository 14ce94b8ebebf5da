//! Whether a solver scores less than it did, which its verdicts need not show.

use super::paired_scores::PairedScores;
use super::relative_score::{paired, score};
use crate::model::{Finding, Objective, Points, Problem, TestResult, Verdict};
use crate::text::{counted, listed};
use crate::units::{is_same_score, show_score, tidy_score};

/// A solver's result on one case, in this run and in the earlier one.
struct ResultPair<'a> {
    now: &'a TestResult,
    then: &'a TestResult,
}

struct ScoreChange {
    is_worse: bool,
    /// The sentence, after the solver's name.
    text: String,
}

/// How one solver's score has changed, if it has. `before` has the earlier result of each case.
pub fn finding(
    problems: &[Problem],
    results: &[TestResult],
    before: &[Option<&TestResult>],
) -> Option<Finding> {
    let TestResult { problem, solver, .. } = results.first()?;
    let scoring = problems.iter().find(|other| other.name == *problem)?.scoring.as_ref();
    let objective = scoring.and_then(|scoring| scoring.objective);
    let mut pairs = Vec::new();
    for (now, then) in results.iter().zip(before) {
        if let Some(then) = then {
            pairs.push(ResultPair { now, then });
        }
    }
    let has_same_cases = pairs.len() == results.len();
    // In a problem without scores, a checker's number matters only for a partial answer.
    if scoring.is_none() {
        pairs.retain(|ResultPair { now, then }| {
            then.verdict == Verdict::Partial && now.verdict != Verdict::Accepted
        });
    }

    let totals = comparable_totals(&pairs, has_same_cases, objective);
    let mut changes = vec![totals.and_then(|(now, then)| total_change(now, then, objective))];
    // New cases can hide a loss on the old ones in the total.
    if totals.is_none() || !has_same_cases {
        changes.extend([lost_cases(&pairs), sum_change(&pairs, objective)]);
    }
    // The first change for the worse, or else the first change.
    let change = changes.into_iter().flatten().min_by_key(|change| !change.is_worse)?;
    let text = format!("{solver} {}", change.text);
    Some(Finding::new(problem, solver, text).failing_if(change.is_worse))
}

/// The cases on which a solver's score has changed, the largest change first. There are none if a
/// case has lost its score, since chance is no excuse for that.
pub fn changed_cases(results: &[TestResult], before: &[Option<&TestResult>]) -> Vec<usize> {
    let mut changed = Vec::new();
    for (case, (now, then)) in results.iter().zip(before).enumerate() {
        match (score(now), then.and_then(score)) {
            (None, Some(_)) => return Vec::new(),
            (Some(now), Some(then)) if !is_same_score(now, then) => {
                changed.push(((now - then).abs() / now.abs().max(then.abs()), case));
            }
            _ => {}
        }
    }
    changed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    changed.into_iter().map(|(_, case)| case).collect()
}

/// The scores now against the earlier ones, on the cases that have both.
pub fn paired_scores(
    results: &[TestResult],
    before: &[Option<&TestResult>],
    objective: Objective,
) -> PairedScores {
    let pairs = results
        .iter()
        .zip(before)
        .filter_map(|(now, then)| Some(ResultPair { now, then: (*then)? }));
    paired(&Vec::from_iter(pairs.filter_map(|pair| rescaled_scores(&pair))), objective)
}

/// The totals of this run and the earlier one, if both are known and can be compared.
fn comparable_totals<'a>(
    pairs: &[ResultPair<'a>],
    has_same_cases: bool,
    objective: Option<Objective>,
) -> Option<(&'a Points, &'a Points)> {
    let now = pairs.iter().find_map(|pair| pair.now.points.as_deref())?;
    let then = pairs.iter().find_map(|pair| pair.then.points.as_deref())?;
    let are_known = now.total_score.is_some() && then.total_score.is_some();
    let are_comparable = if objective.is_some() {
        // If lower is better, a failed case would improve the total.
        has_same_cases
            && pairs.iter().all(|pair| score(pair.now).is_some() == score(pair.then).is_some())
    } else {
        has_same_cases || (now.total_max > Some(0.0) && then.total_max > Some(0.0))
    };
    (are_known && are_comparable).then_some((now, then))
}

/// The maxima of this run and the earlier one, if they differ so that scores must be rescaled.
fn changed_maxima(now: Option<f64>, then: Option<f64>) -> Option<(f64, f64)> {
    Some((now?, then?)).filter(|&(now, then)| now.min(then) > 0.0 && !is_same_score(now, then))
}

fn total_change(now: &Points, then: &Points, objective: Option<Objective>) -> Option<ScoreChange> {
    let total = now.total_score?;
    let earlier = then.total_score?;
    let mut rescaled = earlier;
    let mut suffixes = [String::new(), String::new()];
    if let Some((max_now, max_then)) = changed_maxima(now.total_max, then.total_max) {
        rescaled = earlier / max_then * max_now;
        suffixes = [max_now, max_then].map(|max| format!(" out of {}", show_score(max)));
    }
    if is_same_score(total, rescaled) {
        return None;
    }
    Some(describe([total, earlier], suffixes, total < rescaled, objective))
}

fn lost_cases(pairs: &[ResultPair]) -> Option<ScoreChange> {
    let mut lost = Vec::new();
    for ResultPair { now, then } in pairs {
        if now.verdict.is_failure() && score(now).is_none() && score(then).is_some() {
            lost.push(&now.case);
        }
    }
    let text = format!("no longer scores on {}: {}", counted(lost.len(), "case"), listed(&lost));
    (!lost.is_empty()).then_some(ScoreChange { is_worse: true, text })
}

/// The maxima of the case in both runs, if they differ. A case is worth less when its group has grown.
fn changed_case_maxima(pair: &ResultPair) -> Option<(f64, f64)> {
    let maximum = |result: &TestResult| result.points.as_ref()?.score_max;
    changed_maxima(maximum(pair.now), maximum(pair.then))
}

/// The score now, and the earlier one as it would count now.
fn rescaled_scores(pair: &ResultPair) -> Option<(f64, f64)> {
    let then = score(pair.then)?;
    let maxima = changed_case_maxima(pair);
    Some((score(pair.now)?, maxima.map_or(then, |(max_now, max_then)| then / max_then * max_now)))
}

/// Compares the sums over the cases that have a score in both runs.
fn sum_change(pairs: &[ResultPair], objective: Option<Objective>) -> Option<ScoreChange> {
    let (now, then): (Vec<f64>, Vec<f64>) = pairs.iter().filter_map(rescaled_scores).unzip();
    let scope = format!(" on the {} with a score both times", counted(now.len(), "case"));
    let is_rescaled = pairs.iter().any(|pair| changed_case_maxima(pair).is_some());
    let unit = if is_rescaled { " (rescaled to the new maximum)" } else { "" };
    let now = tidy_score(now.iter().sum());
    let then = tidy_score(then.iter().sum());
    if is_same_score(now, then) {
        return None;
    }
    Some(describe([now, then], [scope, unit.into()], now < then, objective))
}

/// Puts a new and an earlier score into a sentence, each followed by its suffix.
fn describe(
    [now, then]: [f64; 2],
    [now_suffix, then_suffix]: [String; 2],
    is_lower: bool,
    objective: Option<Objective>,
) -> ScoreChange {
    let is_worse = if objective == Some(Objective::Min) { !is_lower } else { is_lower };
    let way = if is_worse { "worse" } else { "better" };
    let look_alike = show_score(now) == show_score(then);
    let show = |score: f64| if look_alike { score.to_string() } else { show_score(score) };
    let now = show(now) + &now_suffix;
    let then = show(then) + &then_suffix;
    ScoreChange { is_worse, text: format!("scores {now}, which is {way} than the earlier {then}") }
}
