//! Conclusions from the ratio of two solvers' times or instructions, and their wording.

use std::time::Duration;

use crate::model::{Conclusion, Metric, Ratio, Series};
use crate::stats::{Estimate, fewest_for_bounds};
use crate::units::{show_count, show_duration};

/// The chance that any true ratio of a run lies outside its reported bounds.
pub const RISK: f64 = 0.05;
/// The minimum number of rounds. Fewer can give bounds, but say too little about single cases.
pub const FEWEST_ROUNDS: usize = 15;

/// The thresholds for calling one solver faster, slower or the same as another.
#[derive(Clone, Copy)]
pub struct Criteria {
    /// The chance that one pair's true ratio lies outside its bounds.
    pub risk: f64,
    /// Ratios within this fraction of 1 count as the same.
    pub margin: f64,
    pub metric: Metric,
}

impl Criteria {
    /// Divides `RISK` among all the pairs of solvers that a run compares.
    pub fn new(pairs: usize, metric: Metric, margin: Option<f64>) -> Self {
        let margin = margin.unwrap_or(metric.default_margin());
        Self { risk: RISK / pairs.max(1) as f64, margin, metric }
    }

    pub fn conclusion(self, ratio: Option<Estimate>) -> Conclusion {
        match ratio.and_then(|ratio| ratio.bounds) {
            Some((low, high)) if high.max(low.recip()) <= 1.0 + self.margin => Conclusion::Same,
            Some((low, _)) if low > 1.0 => Conclusion::Slower,
            Some((_, high)) if high < 1.0 => Conclusion::Faster,
            _ => Conclusion::Unclear,
        }
    }

    pub fn ratio(self, problem: &str, own: &Series, reference: &Series) -> Ratio {
        let has_failed = own.failure.is_some();
        let estimate = if has_failed { None } else { own.over(reference, self.risk) };
        let conclusion = if has_failed { Conclusion::Fails } else { self.conclusion(estimate) };
        Ratio {
            problem: problem.into(),
            solver: own.name.clone(),
            reference: reference.name.clone(),
            metric: self.metric,
            estimate,
            conclusion,
        }
    }

    /// Whether more rounds would add little: the larger a difference, the looser its bounds may be.
    pub fn is_tight(self, ratio: Option<Estimate>) -> bool {
        let Some(Estimate { median, bounds: Some((low, high)) }) = ratio else { return false };
        match self.conclusion(ratio) {
            Conclusion::Same => true,
            Conclusion::Unclear | Conclusion::Fails => false,
            _ => (high / low).ln() <= (median.ln().abs() / 2.0).min(0.1).max(self.margin),
        }
    }

    /// The `--budget` that would bring the bounds within the fraction `gap` of the median.
    /// Their width shrinks with the square root of the number of rounds.
    pub fn budget_for(
        self,
        gap: f64,
        ratio: Option<Estimate>,
        rounds: usize,
        elapsed: Duration,
    ) -> String {
        let factor = match ratio.and_then(|ratio| ratio.bounds) {
            Some((low, high)) => {
                ((high / low).ln() / 2.0 / gap.max(self.metric.default_margin() / 10.0)).powi(2)
            }
            None => fewest_for_bounds(self.risk) as f64 / rounds.max(1) as f64,
        };
        let seconds = (elapsed.as_secs_f64() * factor.max(1.0) * 2.0).max(1.0);
        let step = 10f64.powf(seconds.log10().floor());
        format!("`--budget {}`", (seconds / step).ceil() * step)
    }
}

/// Describes a ratio, as in `3.1% more CPU time (between 2.2% and 4.0%)` or `2.40 times the CPU time`.
pub fn in_words(ratio: Estimate, metric: Metric) -> String {
    let places = if metric == Metric::Cpu { 1 } else { 2 };
    let (less, more) = match metric {
        Metric::Cpu => ("less", "more"),
        Metric::Instructions => ("fewer", "more"),
        Metric::Score => ("lower", "higher"),
    };
    let change = |ratio: f64| format!("{:.places$}%", (ratio - 1.0).abs() * 100.0);
    let is_large = ratio.median >= 1.5;
    let amount = |ratio: f64| if is_large { format!("{ratio:.2}") } else { change(ratio) };
    let bounds = match ratio.bounds {
        Some((low, high)) if low == high && metric == Metric::Instructions => "exactly".into(),
        Some((low, high)) if low < 1.0 && high > 1.0 => {
            format!("between {} {less} and {} {more}", change(low), change(high))
        }
        Some((low, high)) if ratio.median < 1.0 => {
            format!("between {} and {}", change(high), change(low))
        }
        Some((low, high)) => format!("between {} and {}", amount(low), amount(high)),
        None if metric == Metric::Score => "too few cases for bounds".into(),
        None => "too few rounds for bounds".into(),
    };
    let words = match ratio.median {
        _ if is_large => "times the",
        ..1.0 => less,
        _ => more,
    };
    let noun = if metric == Metric::Score { "scores" } else { metric.noun() };
    format!("{} {words} {noun} ({bounds})", amount(ratio.median))
}

/// An amount of seconds or of instructions.
pub fn show_cost(cost: f64, metric: Metric) -> String {
    match metric {
        Metric::Cpu => show_duration(Duration::from_secs_f64(cost)),
        Metric::Instructions | Metric::Score => show_count(cost),
    }
}

pub fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1e4).round() / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(low: f64, high: f64) -> Estimate {
        Estimate { median: (low + high) / 2.0, bounds: Some((low, high)) }
    }

    #[test]
    fn same_needs_evidence_and_a_small_sure_difference_is_still_the_same() {
        let criteria = Criteria::new(1, Metric::Cpu, None);
        for (low, high, conclusion, is_tight) in [
            (0.99, 1.01, "same", true),
            (1.001, 1.009, "same", true),
            (0.95, 1.01, "unclear", false),
            (1.005, 1.06, "slower", false),
            (1.022, 1.038, "slower", true),
            (0.20, 0.21, "faster", true),
        ] {
            let ratio = Some(between(low, high));
            assert_eq!(criteria.conclusion(ratio).code(), conclusion);
            assert_eq!(criteria.is_tight(ratio), is_tight);
        }
        let unbounded = Estimate { median: 9.0, bounds: None };
        assert_eq!(criteria.conclusion(Some(unbounded)), Conclusion::Unclear);
    }

    #[test]
    fn ratios_read_as_people_say_them() {
        assert_eq!(
            in_words(between(0.995, 0.995), Metric::Instructions),
            "0.50% fewer instructions (exactly)"
        );
        let in_words = |ratio| in_words(ratio, Metric::Cpu);
        assert_eq!(in_words(between(1.02, 1.04)), "3.0% more CPU time (between 2.0% and 4.0%)");
        assert_eq!(in_words(between(0.7, 0.8)), "25.0% less CPU time (between 20.0% and 30.0%)");
        assert_eq!(
            in_words(between(0.94, 1.02)),
            "2.0% less CPU time (between 6.0% less and 2.0% more)"
        );
        assert_eq!(in_words(between(2.0, 3.0)), "2.50 times the CPU time (between 2.00 and 3.00)");
    }
}
