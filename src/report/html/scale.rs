//! The axes of charts: where a value lies on one, and its round ticks.

use std::time::Duration;

use crate::model::Metric;
use crate::units::{show_limit, show_size};

const MOST_TICKS: usize = 8;

pub struct Scale {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    /// The values that have a label, in order.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// A linear scale with the given ticks.
    pub fn linear(low: f64, high: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { low, high, is_logarithmic: false, ticks }
    }

    /// A linear scale of ratios that covers 1 and this range.
    pub fn of_ratios(low: f64, high: f64) -> Self {
        let (low, high) = (low.clamp(0.0, 0.99), high.clamp(1.01, 1e9));
        let power = 10_f64.powf(((high - low) / 4.0).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let step =
            steps.into_iter().find(|step| (high - low) / step <= 6.0).unwrap_or(10.0 * power);
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let mut ticks = Vec::new();
        for index in first as i64..=last as i64 {
            let value = index as f64 * step;
            ticks.push((value, format!("{}×", rounded(value))));
        }
        Self::linear(first * step, last * step, ticks)
    }

    /// A logarithmic scale of seconds or instructions that covers this range.
    pub fn of_costs(low: f64, high: f64, metric: Metric) -> Self {
        let (low, high) = (low.clamp(1e-6, 1e15), high.clamp(1e-6, 1e15));
        let factors: &[f64] = if high / low > 150.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let mut values = Vec::new();
        for power in -7..=16 {
            values.extend(factors.iter().map(|factor| factor * 10_f64.powi(power)));
        }
        let first = values.iter().rposition(|&value| value <= low).unwrap_or(0);
        let last = values.iter().position(|&value| value > high).unwrap_or(values.len() - 1);
        let ticks = values[first..=last].iter().map(|&value| (value, round_cost(value, metric)));
        Self {
            low: values[first],
            high: values[last],
            is_logarithmic: true,
            ticks: ticks.collect(),
        }
    }

    /// A logarithmic scale of bytes that covers this range.
    pub fn of_sizes(low: u64, high: u64) -> Self {
        let first = low.max(1).ilog2();
        let last = (high.max(1).ilog2() + 1).min(u64::BITS - 1);
        let fits = |step: &u32| ((last - first) / step) < MOST_TICKS as u32;
        let step = [1, 2, 3, 5].into_iter().find(fits).unwrap_or(10);
        let powers = (first..=last).filter(|power| power % step == 0);
        let ticks = powers.map(|power| ((1_u64 << power) as f64, show_size(1 << power))).collect();
        let [low, high] = [first, last].map(|power| (1_u64 << power) as f64);
        Self { low, high, is_logarithmic: true, ticks }
    }

    /// Where a value lies, from 0 at the start to 1 at the end.
    pub fn place(&self, value: f64) -> f64 {
        let fraction = if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        };
        if fraction.is_nan() { 0.5 } else { rounded(fraction.clamp(0.0, 1.0)) }
    }
}

/// A tick's cost, without the zeros that a measurement would have.
fn round_cost(value: f64, metric: Metric) -> String {
    if metric == Metric::Cpu {
        return show_limit(Duration::from_micros((value * 1e6).round() as u64));
    }
    let units = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, name) = units.into_iter().find(|(unit, _)| value >= *unit).unwrap_or((1.0, ""));
    format!("{}{name}", rounded(value / unit))
}

/// A number to four places, which is finer than any screen.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale) -> String {
        Vec::from_iter(scale.ticks.into_iter().map(|(_, label)| label)).join(", ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_range() {
        assert_eq!(labels(Scale::of_costs(0.0012, 0.007, Metric::Cpu)), "1 ms, 2 ms, 5 ms, 10 ms");
        assert_eq!(
            labels(Scale::of_costs(0.002, 2.5, Metric::Cpu)),
            "1 ms, 10 ms, 100 ms, 1 s, 10 s"
        );
        assert_eq!(labels(Scale::of_costs(6e5, 1.5e6, Metric::Instructions)), "500 k, 1 M, 2 M");
        assert_eq!(
            labels(Scale::of_sizes(20, 4 << 20)),
            "64 B, 512 B, 4 KiB, 32 KiB, 256 KiB, 2 MiB"
        );
        assert_eq!(labels(Scale::of_ratios(0.95, 2.3)), "0.5×, 1×, 1.5×, 2×, 2.5×");
    }

    #[test]
    fn any_value_has_a_place_on_its_scale() {
        for scale in [
            Scale::of_costs(0.0, f64::MAX, Metric::Cpu),
            Scale::of_sizes(0, u64::MAX),
            Scale::of_sizes(u64::MAX, u64::MAX),
            Scale::of_ratios(-1e300, 1e300),
            Scale::linear(1.0, 1.0, Vec::new()),
        ] {
            for value in [-1.0, 0.0, 1.0, f64::MAX] {
                assert!((0.0..=1.0).contains(&scale.place(value)));
            }
        }
    }
}
