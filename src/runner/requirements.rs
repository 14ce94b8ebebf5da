//! Whether a solver has met the demands that no single row can show.

use std::collections::HashMap;

use super::tally::{Mark, is_accepted};
use crate::model::{
    Condition, Coverage, Objective, Problem, Requirement, Scoring, Solver, TestResult,
};
use crate::text::{escape, quoted};
use crate::units::{is_same_score, show_score};

/// What it has fallen short of, in words. Where cases are missing, it gets the benefit of the doubt.
pub fn unmet(
    problem: &Problem,
    solver: &Solver,
    rows: &[TestResult],
    marks: &HashMap<&str, Mark>,
    best: &HashMap<&str, f64>,
) -> Option<String> {
    let shortfall = |demand: &Requirement| match &demand.condition {
        Condition::Permits(_) => None,
        Condition::Requires(verdicts) => lacks(demand, rows, |row| verdicts.contains(&row.verdict))
            .map(|place| {
                let codes: Vec<&str> = verdicts.iter().map(|it| it.code()).collect();
                format!("is expected to get {} on {place}, and did not", codes.join(" or "))
            }),
        Condition::NeverPasses => {
            let passed =
                rows.iter().find(|row| demand.covers(&row.case) && is_accepted(row.verdict))?;
            Some(format!("is expected to fail on case {}, and did not", passed.case))
        }
        Condition::Says(words) => lacks(demand, rows, |row| row.message.contains(&escape(words)))
            .map(|place| {
                format!(
                    "is expected to draw the message {} on {place}, and did not",
                    quoted(words.as_bytes())
                )
            }),
        &Condition::Scores { ref group, low, high } => {
            let (_, score) = *marks
                .get(group.as_ref().unwrap_or(&problem.scoring.as_ref()?.root.name).as_str())?;
            outside(score, low, high).map(|range| {
                let place = group.as_ref().map_or_else(String::new, |group| format!(" in {group}"));
                format!("scored {}{place}, and is expected to score {range}", show_score(score))
            })
        }
        Condition::ScoresPart => not_part(problem.scoring.as_ref()?, marks, best),
    };
    let shortfalls: Vec<String> = solver.requirements.iter().filter_map(shortfall).collect();
    (!shortfalls.is_empty()).then(|| shortfalls.join("; it "))
}

/// Where no row passes the test, though all are in, the words for those rows.
fn lacks(
    demand: &Requirement,
    rows: &[TestResult],
    test: impl Fn(&TestResult) -> bool,
) -> Option<String> {
    let covered: Vec<&TestResult> = rows.iter().filter(|row| demand.covers(&row.case)).collect();
    let (is_whole, place) = match &demand.cases {
        Some((words, cases)) => {
            (covered.len() == cases.len(), format!("some case of {}", escape(words)))
        }
        None => (rows.iter().all(|row| row.coverage == Coverage::All), "some case".into()),
    };
    (is_whole && covered.iter().all(|row| row.verdict.is_decided() && !test(row))).then_some(place)
}

/// The range in words, where the score is not in it.
fn outside(score: f64, low: f64, high: f64) -> Option<String> {
    let is_inside = (low..=high).contains(&score)
        || [low, high].iter().any(|&it| it.is_finite() && is_same_score(score, it));
    let (low, high) = (show_score(low), show_score(high));
    (!is_inside).then(|| if low == high { low } else { format!("{low} to {high}") })
}

fn not_part(
    scoring: &Scoring,
    marks: &HashMap<&str, Mark>,
    best: &HashMap<&str, f64>,
) -> Option<String> {
    let root = &scoring.root;
    let (verdict, score) = *marks.get(root.name.as_str())?;
    let best = if scoring.objective == Some(Objective::Min) {
        root.least
    } else {
        best.get(root.name.as_str()).copied()
    };
    let instead = if !is_accepted(verdict) {
        format!("got {verdict} as a whole")
    } else if best.is_some_and(|best| is_same_score(score, best)) {
        "earned all of it".into()
    } else {
        return None;
    };
    Some(format!("is expected to earn part of the score, and {instead}"))
}
