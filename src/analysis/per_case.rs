//! What the timings of single cases show: reversed order, growth with input size, and start-up cost.

use crate::model::Series;
use crate::stats::{chance_of_heads, median, power_law};
use crate::text::listed;

/// The smallest ratio at which a case counts as a flip, if chance does not explain it.
const CLEAR_FLIP: f64 = 1.05;

/// Names the cases on which the solver that is slower overall is the faster one.
pub fn flips(fast: &Series, slow: &Series, cases: &[&str], risk: f64) -> Option<String> {
    let mut flips = Vec::new();
    for (index, name) in cases.iter().enumerate() {
        let times = fast.on_case(index).zip(slow.on_case(index));
        let ratios: Vec<f64> = times.map(|(fast, slow)| fast / slow).collect();
        let flipped_rounds = ratios.iter().filter(|&&ratio| ratio > 1.0).count();
        let chance = chance_of_heads(flipped_rounds, ratios.len()) * cases.len() as f64;
        if let Some(ratio) = median(ratios)
            && ratio >= CLEAR_FLIP
            && chance <= risk
        {
            flips.push((name, ratio));
        }
    }
    if flips.is_empty() {
        return None;
    }
    flips.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let names = listed(flips.iter().map(|(name, ratio)| format!("case {name} ({ratio:.2} times)")));
    Some(format!(
        "the order depends on the case: {} is faster than {} on {names}",
        slow.name, fast.name
    ))
}

/// The exponent `k` for which time grows as `size^k`, if the cases allow a fit.
pub fn growth(series: &Series, sizes: &[u64]) -> Option<f64> {
    let times: Vec<f64> =
        (0..sizes.len()).filter_map(|case| median(series.on_case(case))).collect();
    // The quickest case shows the fixed cost of a run. Cases near it say nothing about growth.
    let fixed = times.iter().copied().reduce(f64::min)?;
    let slower = sizes.iter().zip(times).filter(|&(&size, time)| size > 0 && time > 1.5 * fixed);
    let points: Vec<(f64, f64)> = slower.map(|(&size, time)| (size as f64, time - fixed)).collect();
    let sizes = points.iter().map(|&(size, _)| size);
    let span = sizes.clone().reduce(f64::max)? / sizes.reduce(f64::min)?;
    if points.len() >= 3 && span >= 4.0 { power_law(&points) } else { None }
}

/// The fraction of a solver's time that went into starting up, if that is most of it.
pub fn start_up_fraction(series: &Series, start_up: f64, cases: usize) -> Option<f64> {
    let quickest = (0..cases).filter_map(|case| median(series.on_case(case))).reduce(f64::min)?;
    let fraction = start_up.min(quickest) * cases as f64 / series.typical_total();
    (fraction > 0.5).then_some(fraction.min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steady(name: &str, times: &[f64], rounds: usize) -> Series {
        Series { name: name.into(), rounds: vec![times.to_vec(); rounds], ..Series::default() }
    }

    #[test]
    fn a_flip_must_be_clear_and_repeated() {
        let found = |rounds| {
            let fast = steady("a", &[2.0, 1.01, 5.0], rounds);
            let slow = steady("b", &[1.0, 1.0, 50.0], rounds);
            flips(&fast, &slow, &["x", "y", "z"], 0.05)
        };
        assert!(found(15).unwrap().ends_with("b is faster than a on case x (2.00 times)"));
        assert_eq!(found(3), None);
    }

    #[test]
    fn growth_leaves_out_the_fixed_cost() {
        let sizes = [1, 10, 100, 200, 1000];
        let quadratic = sizes.map(|size| 1.0 + (size * size) as f64 / 1000.0);
        assert!((growth(&steady("a", &quadratic, 1), &sizes).unwrap() - 2.0).abs() < 0.01);
        assert_eq!(growth(&steady("a", &[1.0, 1.0, 1.1, 1.0, 9.0], 1), &sizes), None);
    }

    #[test]
    fn start_up_is_named_when_it_is_most_of_the_time() {
        assert_eq!(start_up_fraction(&steady("a", &[1.0, 1.5], 1), 1.0, 2), Some(0.8));
        assert_eq!(start_up_fraction(&steady("a", &[1.0, 9.0], 1), 1.0, 2), None);
    }
}
