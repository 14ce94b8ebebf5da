//! pass@k: the chance that at least one of k samples for a problem passes.

use std::collections::BTreeMap;

use crate::model::{Results, RunId, Verdict};

/// The quantile of the normal distribution for bounds with 95% confidence.
const Z: f64 = 1.959_963_984_540_054;

/// What the results of `ojrun eval` add up to.
pub struct Evaluation {
    pub problems: usize,
    pub samples: usize,
    pub verdicts: BTreeMap<Verdict, usize>,
    /// The estimates. There are none unless every sample of the run has a result.
    pub estimates: Vec<PassAtK>,
}

pub struct PassAtK {
    pub k: usize,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Evaluation {
    /// The evaluation, if these results all come from `ojrun eval`.
    pub fn of(results: &Results) -> Option<Self> {
        let mut ids = BTreeMap::new();
        let mut verdicts = BTreeMap::new();
        // The numbers of samples and of passes, for each problem.
        let mut counts = Vec::new();
        for (_, of_problem) in results.by_problem() {
            let mut passes = 0;
            for part in of_problem.parts() {
                for result in part.load().iter() {
                    let job = &result.origin.as_ref()?.job;
                    if !ids.contains_key(job) {
                        ids.insert(job.clone(), RunId::parse(job).filter(|id| !id.ks.is_empty())?);
                    }
                    *verdicts.entry(result.verdict).or_default() += 1;
                    passes += usize::from(result.verdict == Verdict::Accepted);
                }
            }
            counts.push((of_problem.len(), passes));
        }
        let id = ids.values().next()?;
        let is_whole = ids.values().all(|other| other.has_rows_of(id))
            && results.len() == id.rows
            && !verdicts.contains_key(&Verdict::Skipped);
        let mut estimates = Vec::new();
        if is_whole {
            estimates.extend(id.ks.iter().map(|&k| PassAtK::of(&counts, k)));
        }
        Some(Self { problems: counts.len(), samples: results.len(), verdicts, estimates })
    }
}

impl PassAtK {
    /// The mean over problems, with Wilson's score interval. That is made for outcomes of 0 or 1,
    /// and outcomes between those vary less, so it errs on the wide side.
    fn of(counts: &[(usize, usize)], k: usize) -> Self {
        let n = counts.len() as f64;
        let sum: f64 = counts.iter().map(|&(samples, passes)| estimate(samples, passes, k)).sum();
        let value = sum / n;
        let centre = (sum + Z * Z / 2.0) / (n + Z * Z);
        let radius = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt() / (n + Z * Z);
        Self {
            k,
            value,
            low: (centre - radius).clamp(0.0, value),
            high: (centre + radius).clamp(value, 1.0),
        }
    }
}

/// The unbiased estimate for one problem: 1 - C(samples - passes, k) / C(samples, k).
fn estimate(samples: usize, passes: usize, k: usize) -> f64 {
    let mut all_fail = 1.0;
    for drawn in 0..k.min(samples) {
        all_fail *= (samples - passes).saturating_sub(drawn) as f64 / (samples - drawn) as f64;
    }
    1.0 - all_fail
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_the_share_of_subsets_with_a_pass() {
        for samples in 1..=7 {
            for passes in 0..=samples {
                for k in 1..=samples {
                    let subsets =
                        (0_u32..1 << samples).filter(|set| set.count_ones() as usize == k);
                    let passing = subsets.clone().filter(|set| set % (1 << passes) != 0);
                    let share = passing.count() as f64 / subsets.count() as f64;
                    assert!((estimate(samples, passes, k) - share).abs() < 1e-12);
                }
            }
        }
    }

    #[test]
    fn the_bounds_are_wilsons() {
        let bounds = |passed: usize, problems: usize| {
            let counts =
                Vec::from_iter((0..problems).map(|index| (1, usize::from(index < passed))));
            let PassAtK { low, high, .. } = PassAtK::of(&counts, 1);
            format!("{low:.4} {high:.4}")
        };
        assert_eq!(bounds(50, 100), "0.4038 0.5962");
        assert_eq!(bounds(0, 20), "0.0000 0.1611");
        assert_eq!(bounds(20, 20), "0.8389 1.0000");
    }
}
