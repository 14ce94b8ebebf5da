//! Ranks the variants of an optimisation problem, each case counting relative to the best on it.

use super::SolverSummary;
use crate::model::{Finding, Objective, TestResult, Verdict};
use crate::units::is_same_score;

pub struct RelativeScore<'a> {
    pub solver: &'a str,
    /// The mean over the cases, from 0 to 1.
    pub relative: f64,
    /// On how many cases no other is better.
    pub best_on: usize,
    /// On how many it has no score, which counts as 0.
    pub failed_on: usize,
    pub sum: f64,
}

/// The best comes first. Only `cases`, by their numbers, count.
pub fn relative_scores<'a>(
    standings: &'a [SolverSummary],
    cases: &[usize],
    objective: Objective,
) -> Vec<RelativeScore<'a>> {
    let start = |it: &'a SolverSummary| RelativeScore {
        solver: &it.first().solver,
        relative: 0.0,
        best_on: 0,
        failed_on: 0,
        sum: 0.0,
    };
    let mut relative_scores: Vec<RelativeScore> = standings.iter().map(start).collect();
    for &case in cases {
        let scores: Vec<Option<f64>> = standings.iter().map(|it| score(&it.rows[case])).collect();
        let bounds =
            scores.iter().flatten().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &it| {
                (low.min(it), high.max(it))
            });
        for (merit, score) in relative_scores.iter_mut().zip(scores) {
            let share = score.map_or(0.0, |score| relative(score, bounds, objective));
            merit.relative += share / cases.len() as f64;
            merit.best_on += usize::from(share == 1.0);
            merit.failed_on += usize::from(score.is_none());
            merit.sum += score.unwrap_or(0.0);
        }
    }
    relative_scores.sort_by(|a, b| b.relative.total_cmp(&a.relative));
    relative_scores
}

/// A sentence on each variant, for the reports.
pub fn findings(problem: &str, relative_scores: &[RelativeScore], cases: usize) -> Vec<Finding> {
    let finding = |merit: &RelativeScore| {
        let (solver, rank, percent) =
            (merit.solver, rank(merit, relative_scores), merit.relative * 100.0);
        let text = format!(
            "{solver} has rank {rank}, with {percent:.2}% of the best scores, and the best on {} of {cases}",
            merit.best_on
        );
        Finding::new(problem, solver, text)
    };
    relative_scores.iter().map(finding).collect()
}

/// Equals share theirs.
pub fn rank(merit: &RelativeScore, all: &[RelativeScore]) -> usize {
    1 + all
        .iter()
        .filter(|it| it.relative > merit.relative && !is_same_score(it.relative, merit.relative))
        .count()
}

pub fn score(row: &TestResult) -> Option<f64> {
    row.score.filter(|_| matches!(row.verdict, Verdict::Accepted | Verdict::Partial))
}

fn relative(score: f64, (low, high): (f64, f64), objective: Objective) -> f64 {
    let (best, worst) = if objective == Objective::Max { (high, low) } else { (low, high) };
    match objective {
        _ if score == best => 1.0,
        // A ratio means nothing across zero.
        _ if low < 0.0 => (score - worst) / (best - worst),
        Objective::Max => score / best,
        Objective::Min => best / score,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_lies_between_0_and_1_whichever_way_is_better() {
        let shares =
            |score, bounds| [Objective::Max, Objective::Min].map(|it| relative(score, bounds, it));
        assert_eq!(shares(20.0, (10.0, 80.0)), [0.25, 0.5]);
        assert_eq!(shares(0.0, (0.0, 0.0)), [1.0, 1.0]);
        assert_eq!(shares(5.0, (0.0, 10.0)), [0.5, 0.0]);
        assert_eq!(shares(-3.0, (-4.0, 0.0)), [0.25, 0.75]);
    }
}
