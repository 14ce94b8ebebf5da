//! Estimators for noisy timings and scores.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A typical value, with confidence bounds once there are enough values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub median: f64,
    pub bounds: Option<(f64, f64)>,
}

impl Estimate {
    /// A confidence sequence for the median: except with probability `risk`, the bounds are right at
    /// every length of the series at once. So the caller may look after each value and stop any time.
    ///
    /// A candidate median is ruled out when a bet on which side of it the values fall would have
    /// multiplied its stake by `1 / risk`. By Ville's inequality, that happens to the true median
    /// with probability at most `risk`. Only sides count, so no distribution is assumed and outliers
    /// have no weight.
    pub fn of(values: impl IntoIterator<Item = f64>, risk: f64) -> Option<Self> {
        let sorted = sorted(values);
        let count = sorted.len();
        let bounds =
            outliers_allowed(count, risk).map(|skip| (sorted[skip], sorted[count - 1 - skip]));
        Some(Self { median: middle(&sorted)?, bounds })
    }

    pub fn inverse(self) -> Self {
        Self {
            median: self.median.recip(),
            bounds: self.bounds.map(|(low, high)| (high.recip(), low.recip())),
        }
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// Student's t interval for the mean. It needs three values: two are too often equal by chance.
pub fn bounds_of_mean(values: &[f64], risk: f64) -> Option<(f64, f64)> {
    if values.len() < 3 {
        return None;
    }
    let count = values.len() as f64;
    let mean = mean(values);
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let quantile = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(1.0 - risk / 2.0);
    let error = quantile * (variance / count).sqrt();
    Some((mean - error, mean + error))
}

/// The fewest values that give bounds.
pub fn fewest_for_bounds(risk: f64) -> usize {
    (1..).find(|&count| outliers_allowed(count, risk).is_some()).unwrap_or(usize::MAX)
}

/// The most values that may lie beyond a candidate while it is still ruled out.
fn outliers_allowed(count: usize, risk: f64) -> Option<usize> {
    // The bet spreads its stake over all odds, as a Beta(2, 2) distribution does.
    const PRIOR: f64 = 2.0;
    let gain_of_win =
        |wins: usize| (2.0 * (PRIOR + wins as f64) / (2.0 * PRIOR + wins as f64)).ln();
    let mut log_wealth: f64 = (0..count).map(gain_of_win).sum();
    let mut losses = 0;
    while losses < count / 2 && log_wealth >= -risk.ln() {
        log_wealth += ((PRIOR + losses as f64) / (PRIOR + (count - losses - 1) as f64)).ln();
        losses += 1;
    }
    losses.checked_sub(1)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    middle(&sorted(values))
}

/// The chance of at least this many heads from a fair coin.
pub fn chance_of_heads(heads: usize, tosses: usize) -> f64 {
    let mut log_chance = tosses as f64 * 0.5f64.ln();
    let mut total = 0.0;
    for tails in 0..=tosses - heads {
        total += log_chance.exp();
        log_chance += ((tosses - tails) as f64 / (tails + 1) as f64).ln();
    }
    total
}

/// The exponent `k` of `y = c * x^k`, if that fit explains at least 90% of the variance.
pub fn power_law(points: &[(f64, f64)]) -> Option<f64> {
    let logs: Vec<(f64, f64)> = points.iter().map(|(x, y)| (x.ln(), y.ln())).collect();
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        logs.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / logs.len() as f64
    };
    let mean_x = mean(&|x, _| x);
    let mean_y = mean(&|_, y| y);
    let variance_x = mean(&|x, _| (x - mean_x).powi(2));
    let variance_y = mean(&|_, y| (y - mean_y).powi(2));
    let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
    let r_squared = covariance * covariance / (variance_x * variance_y);
    (r_squared >= 0.9).then_some(covariance / variance_x)
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

fn middle(sorted: &[f64]) -> Option<f64> {
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// The factor by which the machine slows down the measurement with this index.
    type Noise = fn(&mut Rng, usize) -> f64;

    const NOISES: [(&str, Noise); 4] = [
        ("even", |rng, _| 1.0 + 0.1 * rng.f64()),
        ("drift", |rng, slot| (1.0 + slot as f64 / 100.0) * (1.0 + 0.02 * rng.f64())),
        (
            "outliers",
            |rng, _| if rng.f64() < 0.1 { 2.0 + 8.0 * rng.f64() } else { 1.0 + 0.03 * rng.f64() },
        ),
        ("two modes", |rng, _| (if rng.bool() { 1.4 } else { 1.0 }) * (1.0 + 0.03 * rng.f64())),
    ];

    /// The ratios of rounds in which two programs ran in shuffled order.
    fn simulated_ratios(rng: &mut Rng, noise: Noise, truth: f64, rounds: usize) -> Vec<f64> {
        let round = |index| {
            let (first, second) = (noise(rng, 2 * index), noise(rng, 2 * index + 1));
            truth * if rng.bool() { first / second } else { second / first }
        };
        (0..rounds).map(round).collect()
    }

    #[test]
    fn the_bounds_hold_at_every_look_as_often_as_stated() {
        for (name, noise) in NOISES {
            let mut rng = Rng::with_seed(1);
            let ever_misses = |_: &usize| {
                let ratios = simulated_ratios(&mut rng, noise, 1.03, 100);
                let bounds = |count| Estimate::of(ratios[..count].iter().copied(), 0.05)?.bounds;
                (1..=100).filter_map(bounds).any(|(low, high)| !(low..=high).contains(&1.03))
            };
            let misses = (0..400).filter(ever_misses).count();
            assert!(misses <= 20, "{name}: {misses} of 400");
        }
    }

    #[test]
    fn the_bounds_close_in_on_a_small_difference() {
        for (name, noise) in NOISES {
            let ratios = simulated_ratios(&mut Rng::with_seed(2), noise, 1.03, 400);
            let (low, high) = Estimate::of(ratios, 0.05).unwrap().bounds.unwrap();
            assert!(1.01 < low && high < 1.05, "{name}: {low} to {high}");
        }
    }

    #[test]
    fn few_values_give_no_bounds() {
        assert_eq!(Estimate::of([], 0.05), None);
        assert_eq!(Estimate::of([3.0, 1.0], 0.05), Some(Estimate { median: 2.0, bounds: None }));
        // With all n values on one side, the stake has grown by 6 * 2^n / ((n + 2) * (n + 3)).
        assert_eq!([0.05, 0.005].map(fewest_for_bounds), [9, 13]);
    }

    #[test]
    fn the_bounds_of_a_mean_are_those_of_the_t_table() {
        let (low, high) = bounds_of_mean(&[1.0, 2.0, 3.0, 4.0, 5.0], 0.05).unwrap();
        assert!((low - 1.0368).abs() < 1e-4 && (high - 4.9632).abs() < 1e-4, "{low} to {high}");
        assert_eq!(bounds_of_mean(&[1.0, 1.0], 0.05), None);
    }

    #[test]
    fn coins_and_power_laws_come_out_as_known() {
        assert!((chance_of_heads(8, 10) - 56.0 / 1024.0).abs() < 1e-12);
        assert!((power_law(&[(1.0, 3.0), (2.0, 12.0), (10.0, 300.0)]).unwrap() - 2.0).abs() < 1e-9);
        assert_eq!(power_law(&[(1.0, 5.0), (10.0, 1.0), (100.0, 6.0)]), None);
    }
}
