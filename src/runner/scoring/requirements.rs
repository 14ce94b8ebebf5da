//! Checks the requirements that a package has of a solver beyond its expected verdicts.

use std::collections::HashMap;

use super::groups::{Score, is_accepted};
use crate::model::{
    Condition, Coverage, Objective, Problem, Requirement, Scoring, Solver, TestResult,
};
use crate::text::{escape, quoted};
use crate::units::{is_same_score, show_score};

/// The requirements that the solver has not met, in words. One that depends on missing results
/// counts as met.
pub fn unmet(
    problem: &Problem,
    solver: &Solver,
    results: &[TestResult],
    scores: &HashMap<&str, Score>,
    maxima: &HashMap<&str, f64>,
) -> Option<String> {
    let check = |requirement: &Requirement| match &requirement.condition {
        Condition::Permits(_) => None,
        Condition::Requires(verdicts) => {
            let cases =
                cases_without(requirement, results, |result| verdicts.contains(&result.verdict))?;
            let codes = Vec::from_iter(verdicts.iter().map(|verdict| verdict.code()));
            Some(format!("is expected to get {} on {cases}, and did not", codes.join(" or ")))
        }
        Condition::NeverPasses => {
            let passed = results
                .iter()
                .find(|result| requirement.covers(&result.case) && is_accepted(result.verdict))?;
            Some(format!("is expected to fail on case {}, and did not", passed.case))
        }
        Condition::Says(words) => {
            let cases = cases_without(requirement, results, |result| {
                result.message.contains(&escape(words))
            })?;
            let words = quoted(words.as_bytes());
            Some(format!("is expected to get the checker message {words} on {cases}, and did not"))
        }
        Condition::Scores { group, low, high } => {
            let name = group.as_ref().unwrap_or(&problem.scoring.as_ref()?.root.name);
            let points = scores.get(name.as_str())?.points;
            let range = range_if_outside(points, *low, *high)?;
            let place = group.as_ref().map(|group| format!(" in {group}")).unwrap_or_default();
            Some(format!("scored {}{place}, and is expected to score {range}", show_score(points)))
        }
        Condition::ScoresPart => unless_partial(problem.scoring.as_ref()?, scores, maxima),
    };
    let unmet: Vec<String> = solver.requirements.iter().filter_map(check).collect();
    (!unmet.is_empty()).then(|| unmet.join("; it "))
}

/// The requirement's cases in words, if all have a verdict and none has a result that `matches`.
fn cases_without(
    requirement: &Requirement,
    results: &[TestResult],
    matches: impl Fn(&TestResult) -> bool,
) -> Option<String> {
    let covered = Vec::from_iter(results.iter().filter(|result| requirement.covers(&result.case)));
    if covered.iter().any(|result| !result.verdict.is_decided() || matches(result)) {
        return None;
    }
    match &requirement.cases {
        Some((words, cases)) => {
            (covered.len() == cases.len()).then(|| format!("some case of {}", escape(words)))
        }
        None => results
            .iter()
            .all(|result| result.coverage == Coverage::All)
            .then(|| "some case".into()),
    }
}

/// The range in words, if the score is not in it.
fn range_if_outside(score: f64, low: f64, high: f64) -> Option<String> {
    let is_at = |bound: f64| bound.is_finite() && is_same_score(score, bound);
    if (low..=high).contains(&score) || is_at(low) || is_at(high) {
        return None;
    }
    let [low, high] = [low, high].map(show_score);
    Some(if low == high { low } else { format!("{low} to {high}") })
}

/// What the solver did instead of scoring a part of the points, if it did not.
fn unless_partial(
    scoring: &Scoring,
    scores: &HashMap<&str, Score>,
    maxima: &HashMap<&str, f64>,
) -> Option<String> {
    let root = &scoring.root;
    let Score { verdict, points } = *scores.get(root.name.as_str())?;
    let best = match scoring.objective {
        Some(Objective::Min) => root.least,
        _ => maxima.get(root.name.as_str()).copied(),
    };
    let instead = if !is_accepted(verdict) {
        format!("got {verdict} as a whole")
    } else if best.is_some_and(|best| is_same_score(points, best)) {
        "got the full score".into()
    } else {
        return None;
    };
    Some(format!("is expected to get a partial score, and {instead}"))
}
