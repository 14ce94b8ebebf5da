//! Ranks the solvers of an optimisation problem. Each case counts relative to the best score on it.

use super::paired_scores::{PairedScores, ScoreCriteria};
use super::speed::{in_words, percent};
use crate::model::{Conclusion, Finding, Metric, Objective, Ratio, SkipCause, TestResult, Verdict};
use crate::text::counted;
use crate::units::is_same_score;

/// What one solver did on one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attempt {
    Scored(f64),
    Failed,
    /// A sweep dropped it before this case.
    NotRun,
}

impl Attempt {
    pub fn of(result: &TestResult) -> Self {
        match score(result) {
            Some(score) => Self::Scored(score),
            None if result.skip_cause == Some(SkipCause::Dropped) => Self::NotRun,
            None => Self::Failed,
        }
    }

    fn score(self) -> Option<f64> {
        match self {
            Self::Scored(score) => Some(score),
            Self::Failed | Self::NotRun => None,
        }
    }
}

#[derive(Default)]
pub struct RelativeScore<'a> {
    pub solver: &'a str,
    /// Its fraction of the best score on each case that it ran.
    pub fractions: Vec<Option<f64>>,
    /// The number of those cases.
    pub cases: usize,
    /// The mean of the fractions.
    pub relative: f64,
    /// The number of cases on which no solver is better.
    pub best_on: usize,
    /// The number of cases on which it has no score, which count as 0.
    pub failed_on: usize,
    pub sum: f64,
}

/// The solvers of one problem in the order of their scores.
pub struct ScoreRanking<'a> {
    /// The best first. Those that a sweep has dropped come last, and the later ones first among them.
    pub order: Vec<RelativeScore<'a>>,
    pub objective: Objective,
}

impl<'a> ScoreRanking<'a> {
    /// Ranks solvers, each given by its name and its attempts on the same cases.
    pub fn new(solvers: &[(&'a str, Vec<Attempt>)], objective: Objective) -> Self {
        let mut order = Vec::new();
        for &(solver, _) in solvers {
            order.push(RelativeScore { solver, ..Default::default() });
        }
        for case in 0..solvers.first().map_or(0, |(_, attempts)| attempts.len()) {
            let attempts = solvers.iter().map(|(_, attempts)| attempts[case]);
            let scores = attempts.clone().filter_map(Attempt::score);
            let low = scores.clone().fold(f64::INFINITY, f64::min);
            let high = scores.fold(f64::NEG_INFINITY, f64::max);
            for (entry, attempt) in order.iter_mut().zip(attempts) {
                entry.add(attempt, |score| relative(score, (low, high), objective));
            }
        }
        for entry in &mut order {
            entry.relative =
                entry.fractions.iter().flatten().sum::<f64>() / entry.cases.max(1) as f64;
        }
        order.sort_by(|a, b| b.cases.cmp(&a.cases).then(b.relative.total_cmp(&a.relative)));
        Self { order, objective }
    }

    /// A solver's rank, from 1. Equal scores have the same rank.
    pub fn rank(&self, entry: &RelativeScore) -> usize {
        let is_level = |other: &RelativeScore| {
            other.cases == entry.cases && is_same_score(other.relative, entry.relative)
        };
        1 + self.order.iter().position(is_level).unwrap_or(0)
    }

    /// The ratio of each solver to the one of this name or, if that has failed, to the best. The best comes first.
    pub fn ratios(&self, problem: &str, reference: &str, criteria: ScoreCriteria) -> Vec<Ratio> {
        let named =
            self.order.iter().find(|entry| entry.solver == reference && entry.failed_on == 0);
        let reference = named.unwrap_or(&self.order[0]);
        let mut ratios = Vec::new();
        for entry in &self.order {
            let paired = entry.against(reference);
            ratios.push(Ratio {
                problem: problem.into(),
                solver: entry.solver.into(),
                reference: reference.solver.into(),
                metric: Metric::Score,
                estimate: paired.ratio(self.objective, criteria.risk),
                conclusion: match entry.failed_on {
                    0 if entry.solver == reference.solver && entry.cases > 0 => Conclusion::Same,
                    0 => paired.conclusion(criteria),
                    _ => Conclusion::Fails,
                },
            });
        }
        ratios
    }

    /// A sentence on each solver's rank, for the reports that lack the table.
    pub fn places(&self, problem: &str) -> Vec<Finding> {
        let finding = |entry: &RelativeScore| {
            let RelativeScore { solver, best_on, .. } = entry;
            let rank = self.rank(entry);
            let percent = entry.relative * 100.0;
            let cases = counted(entry.cases, "case");
            let text = format!(
                "{solver} has rank {rank}, with {percent:.2}% of the best scores, and is the best on {best_on} of {cases}"
            );
            Finding::new(problem, solver, text)
        };
        self.order.iter().map(finding).collect()
    }

    /// Says how sure it is that the first solver is better than the second.
    pub fn conclusion(&self, problem: &str, criteria: ScoreCriteria) -> Option<Finding> {
        let [first, second, ..] = &self.order[..] else { return None };
        let paired = second.against(first);
        let mut amount = in_words(paired.ratio(self.objective, criteria.risk)?, Metric::Score);
        if first.failed_on + second.failed_on > 0 {
            amount += ", if a failed case counts as the worst score";
        }
        let [first, second] = [first.solver, second.solver];
        let text = match paired.conclusion(criteria) {
            Conclusion::Same => {
                format!(
                    "{first} and {second} score the same, to within {}",
                    percent(criteria.margin)
                )
            }
            Conclusion::Worse => format!("{first} is better than {second}, which gets {amount}"),
            Conclusion::Better => format!(
                "on the cases that both ran, {second} is better than {first}, with {amount}"
            ),
            _ => format!(
                "it is unclear whether {first} or {second} is better: {second} got {amount}"
            ),
        };
        Some(Finding::new(problem, first, text))
    }
}

impl RelativeScore<'_> {
    pub fn against(&self, other: &Self) -> PairedScores {
        PairedScores::new(&self.fractions, &other.fractions)
    }

    fn add(&mut self, attempt: Attempt, fraction_of: impl Fn(f64) -> f64) {
        let fraction = match attempt {
            Attempt::NotRun => None,
            Attempt::Failed => {
                self.failed_on += 1;
                Some(0.0)
            }
            Attempt::Scored(score) => {
                self.sum += score;
                Some(fraction_of(score))
            }
        };
        self.cases += usize::from(fraction.is_some());
        self.best_on += usize::from(fraction == Some(1.0));
        self.fractions.push(fraction);
    }
}

/// Compares two solvers, given both their scores on each case.
pub fn paired(scores: &[(f64, f64)], objective: Objective) -> PairedScores {
    let fractions = scores.iter().map(|&(own, other)| {
        let range = (own.min(other), own.max(other));
        (Some(relative(own, range, objective)), Some(relative(other, range, objective)))
    });
    let (own, other): (Vec<_>, Vec<_>) = fractions.unzip();
    PairedScores::new(&own, &other)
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
