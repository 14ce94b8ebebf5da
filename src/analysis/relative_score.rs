//! Ranks the solvers of an optimisation problem. Each case counts relative to the best score on it.

use super::SolverSummary;
use crate::model::{Finding, Objective, TestResult, Verdict};
use crate::text::counted;
use crate::units::is_same_score;

#[derive(Default)]
pub struct RelativeScore<'a> {
    pub solver: &'a str,
    /// The mean over the cases, from 0 to 1.
    pub relative: f64,
    /// The number of cases on which no solver is better.
    pub best_on: usize,
    /// The number of cases on which it has no score, which counts as 0.
    pub failed_on: usize,
    pub sum: f64,
}

/// Each solver's score on the cases with these indexes, the best first.
pub fn relative_scores<'a>(
    summaries: &'a [SolverSummary],
    cases: &[usize],
    objective: Objective,
) -> Vec<RelativeScore<'a>> {
    let mut entries = Vec::new();
    for summary in summaries {
        entries.push(RelativeScore { solver: &summary.first().solver, ..Default::default() });
    }
    for &case in cases {
        let scores = summaries.iter().map(|summary| score(&summary.results[case]));
        let low = scores.clone().flatten().fold(f64::INFINITY, f64::min);
        let high = scores.clone().flatten().fold(f64::NEG_INFINITY, f64::max);
        for (entry, score) in entries.iter_mut().zip(scores) {
            let Some(score) = score else {
                entry.failed_on += 1;
                continue;
            };
            let fraction = relative(score, (low, high), objective);
            entry.relative += fraction / cases.len() as f64;
            entry.sum += score;
            if fraction == 1.0 {
                entry.best_on += 1;
            }
        }
    }
    entries.sort_by(|a, b| b.relative.total_cmp(&a.relative));
    entries
}

/// A sentence on each solver, for the reports.
pub fn findings(problem: &str, entries: &[RelativeScore], cases: usize) -> Vec<Finding> {
    let cases = counted(cases, "case");
    let finding = |entry: &RelativeScore| {
        let RelativeScore { solver, best_on, .. } = entry;
        let rank = rank(entry, entries);
        let percent = entry.relative * 100.0;
        let text = format!(
            "{solver} has rank {rank}, with {percent:.2}% of the best scores, and is the best on {best_on} of {cases}"
        );
        Finding::new(problem, solver, text)
    };
    entries.iter().map(finding).collect()
}

/// A solver's rank, from 1. Equal scores have the same rank.
pub fn rank(entry: &RelativeScore, all: &[RelativeScore]) -> usize {
    let is_better = |other: f64| other > entry.relative && !is_same_score(other, entry.relative);
    1 + all.iter().filter(|other| is_better(other.relative)).count()
}

/// The score of a result, unless the solver failed.
pub fn score(result: &TestResult) -> Option<f64> {
    match result.verdict {
        Verdict::Accepted | Verdict::Partial => result.score,
        _ => None,
    }
}

/// A score as a fraction from 0 to 1, given the lowest and the highest score on its case.
fn relative(score: f64, (low, high): (f64, f64), objective: Objective) -> f64 {
    let (best, worst) = if objective == Objective::Max { (high, low) } else { (low, high) };
    match objective {
        _ if score == best => 1.0,
        // A ratio means nothing if scores can be negative.
        _ if low < 0.0 => (score - worst) / (best - worst),
        Objective::Max => score / best,
        Objective::Min => best / score,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_score_lies_between_0_and_1_whichever_way_is_better() {
        let fractions = |score, bounds| {
            [Objective::Max, Objective::Min].map(|way| relative(score, bounds, way))
        };
        assert_eq!(fractions(20.0, (10.0, 80.0)), [0.25, 0.5]);
        assert_eq!(fractions(0.0, (0.0, 0.0)), [1.0, 1.0]);
        assert_eq!(fractions(5.0, (0.0, 10.0)), [0.5, 0.0]);
        assert_eq!(fractions(-3.0, (-4.0, 0.0)), [0.25, 0.75]);
    }
}
