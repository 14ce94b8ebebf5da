//! What the single cases of a timing show, beyond its totals.

use crate::model::Series;
use crate::stats::{chance_of_heads, median, power_law};
use crate::text::listed;

/// A case counts as a flip from this ratio on, if chance does not explain it.
const CLEAR_FLIP: f64 = 1.05;

/// The cases on which the variant that is slower overall is the faster one.
pub fn flips(fast: &Series, slow: &Series, cases: &[&str], risk: f64) -> Option<String> {
    let flip = |(index, name): (usize, &&str)| {
        let ratios =
            || fast.on_case(index).zip(slow.on_case(index)).map(|(fast, slow)| fast / slow);
        let chance =
            chance_of_heads(ratios().filter(|&ratio| ratio > 1.0).count(), ratios().count());
        let ratio = median(ratios())
            .filter(|&it| it >= CLEAR_FLIP && chance * cases.len() as f64 <= risk)?;
        Some((ratio, format!("case {name} ({ratio:.2} times)")))
    };
    let mut flips: Vec<(f64, String)> = cases.iter().enumerate().filter_map(flip).collect();
    flips.sort_by(|a, b| b.0.total_cmp(&a.0));
    let names = listed(flips.iter().map(|(_, text)| text));
    (!flips.is_empty()).then(|| {
        format!("the order can flip: {} is faster than {} on {names}", slow.name, fast.name)
    })
}

/// The `k` for which time grows as input size to the `k`, where the cases allow a fit.
pub fn growth(series: &Series, sizes: &[u64]) -> Option<f64> {
    let times: Vec<f64> =
        (0..sizes.len()).filter_map(|case| median(series.on_case(case))).collect();
    // The quickest case stands for what every run costs. Cases near it say nothing about growth.
    let fixed = times.iter().copied().reduce(f64::min)?;
    let telling = sizes.iter().zip(times).filter(|&(&size, time)| size > 0 && time > 1.5 * fixed);
    let points: Vec<(f64, f64)> =
        telling.map(|(&size, time)| (size as f64, time - fixed)).collect();
    let sizes = || points.iter().map(|point| point.0);
    let span = sizes().reduce(f64::max)? / sizes().reduce(f64::min)?;
    power_law(&points).filter(|_| points.len() >= 3 && span >= 4.0)
}

/// The share of its time that went into starting up, where that is most of it.
pub fn start_up_share(series: &Series, start_up: f64, cases: usize) -> Option<f64> {
    let quickest = (0..cases).filter_map(|case| median(series.on_case(case))).reduce(f64::min)?;
    let share = start_up.min(quickest) * cases as f64 / series.typical_total();
    (share > 0.5).then_some(share.min(1.0))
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
            flips(
                &steady("a", &[2.0, 1.01, 5.0], rounds),
                &steady("b", &[1.0, 1.0, 50.0], rounds),
                &["x", "y", "z"],
                0.05,
            )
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
        assert_eq!(start_up_share(&steady("a", &[1.0, 1.5], 1), 1.0, 2), Some(0.8));
        assert_eq!(start_up_share(&steady("a", &[1.0, 9.0], 1), 1.0, 2), None);
    }
}
