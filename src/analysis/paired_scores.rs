//! Compares two solvers' scores by their differences on the same cases.
//!
//! Contests rank by the mean, so the bounds are for that. A median, as in timing, would miss a
//! solver that gains much on a few cases.

use crate::model::{Conclusion, Metric, Objective};
use crate::stats::{Estimate, bounds_of_mean, mean};

/// The chance that any true ratio of a run lies outside its bounds. It is lower than for times,
/// because scores can be far from normally distributed.
const RISK: f64 = 0.01;

/// The thresholds for calling one solver better, worse or the same as another.
#[derive(Clone, Copy)]
pub struct ScoreCriteria {
    /// The chance that one pair's true ratio lies outside its bounds.
    pub risk: f64,
    /// Differences up to this fraction count as the same.
    pub margin: f64,
}

impl ScoreCriteria {
    /// Divides `RISK` among the pairs of solvers that a run compares.
    pub fn new(pairs: usize, margin: Option<f64>) -> Self {
        let margin = margin.unwrap_or(Metric::Score.default_margin());
        Self { risk: RISK / pairs.max(1) as f64, margin }
    }
}

/// One solver's relative scores against another's, on the cases that both have run.
pub struct PairedScores {
    differences: Vec<f64>,
    /// The other solver's mean.
    base: f64,
}

impl PairedScores {
    pub fn new(own: &[Option<f64>], other: &[Option<f64>]) -> Self {
        let pairs = own.iter().zip(other).filter_map(|(own, other)| own.zip(*other));
        let (differences, others): (Vec<f64>, Vec<f64>) =
            pairs.map(|(own, other)| (own - other, other)).unzip();
        Self { differences, base: mean(&others) }
    }

    pub fn cases(&self) -> usize {
        self.differences.len()
    }

    /// The bounds of how much better the solver is, as a fraction of the other's mean.
    pub fn gain(&self, risk: f64) -> Option<(f64, f64)> {
        let (low, high) = bounds_of_mean(&self.differences, risk)?;
        let base = self.base.max(f64::EPSILON);
        Some((low / base, high / base))
    }

    pub fn conclusion(&self, criteria: ScoreCriteria) -> Conclusion {
        match self.gain(criteria.risk) {
            Some((low, high)) if high.max(-low) <= criteria.margin => Conclusion::Same,
            Some((low, _)) if low > 0.0 => Conclusion::Better,
            Some((_, high)) if high < 0.0 => Conclusion::Worse,
            _ => Conclusion::Unclear,
        }
    }

    /// How much worse the solver is on these cases, as a fraction of the other's mean.
    pub fn loss(&self) -> f64 {
        -mean(&self.differences) / self.base.max(f64::EPSILON)
    }

    /// The solver's score over the other's. If lower is better, a ratio below 1 is a gain.
    pub fn ratio(&self, objective: Objective, risk: f64) -> Option<Estimate> {
        let ratio = 1.0 + mean(&self.differences) / self.base;
        if !ratio.is_finite() || ratio <= 0.0 {
            return None;
        }
        let bounds = self.gain(risk).map(|(low, high)| ((1.0 + low).max(0.0), 1.0 + high));
        Some(match objective {
            Objective::Max => Estimate { median: ratio, bounds },
            Objective::Min => {
                Estimate { median: ratio, bounds: bounds.filter(|&(low, _)| low > 0.0) }.inverse()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::analysis::relative_score;

    fn paired(own: Vec<f64>, other: Vec<f64>, objective: Objective) -> PairedScores {
        relative_score::paired(&Vec::from_iter(own.into_iter().zip(other)), objective)
    }

    #[test]
    fn identical_random_solvers_are_rarely_told_apart() {
        let noises: [fn(&mut Rng) -> f64; 4] = [
            |rng| 1.0 + 0.1 * rng.f64(),
            |rng| 1.0 / (0.01 + rng.f64()),
            |rng| f64::from(rng.u8(1..=2)),
            |rng| if rng.f64() < 0.1 { 0.0 } else { 1.0 + 0.01 * rng.f64() },
        ];
        let rng = &mut Rng::with_seed(1);
        for (noise, cases) in noises.into_iter().flat_map(|noise| [3, 5, 30].map(|n| (noise, n))) {
            let mut alarms = 0;
            for _ in 0..300 {
                let mut run =
                    || (1..=cases).map(|case| f64::from(case * case) * noise(rng)).collect();
                let found =
                    paired(run(), run(), Objective::Max).conclusion(ScoreCriteria::new(1, None));
                alarms += usize::from(matches!(found, Conclusion::Better | Conclusion::Worse));
            }
            assert!(alarms <= 15, "{alarms} of 300 on {cases} cases");
        }
    }

    #[test]
    fn the_ratio_is_of_the_scores_whichever_way_is_better() {
        for (objective, expected) in
            [(Objective::Max, Conclusion::Better), (Objective::Min, Conclusion::Worse)]
        {
            let scores = paired(vec![11.0, 1100.0, 22.0], vec![10.0, 1000.0, 20.0], objective);
            assert!((scores.ratio(objective, 0.01).unwrap().median - 1.1).abs() < 1e-9);
            assert_eq!(scores.conclusion(ScoreCriteria::new(1, None)), expected);
            assert_eq!(scores.conclusion(ScoreCriteria::new(1, Some(0.2))), Conclusion::Same);
        }
    }
}
