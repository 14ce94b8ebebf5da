//! Chooses which variants of a sweep run on more cases.

use super::relative_score::ScoreRanking;
use super::speed::percent;
use crate::stats::median;
use crate::text::counted;

/// A variant is dropped once it cannot beat the leader by this fraction, unless `--margin` is given.
pub const DEFAULT_MARGIN: f64 = 0.005;
/// The chance, in one comparison, that the true difference lies outside its bounds.
const RISK: f64 = 0.04;
const FIRST_CASES: usize = 5;
/// Before this many cases, only surely worse variants are dropped. A setting may matter on only some
/// cases, and an early leader may just be lucky.
const CASES_FOR_MARGIN: usize = 12;

/// The number of cases that have been run after the next step.
pub fn next_count(done: usize, all: usize) -> usize {
    (done + done.div_ceil(5)).max(FIRST_CASES).min(all)
}

/// The variants that need not run again, each with the reason. All have run the same cases.
pub fn variants_to_drop<'a>(ranking: &ScoreRanking<'a>, margin: f64) -> Vec<(&'a str, String)> {
    let Some((leader, others)) = ranking.order.split_first() else { return Vec::new() };
    let gains = Vec::from_iter(others.iter().map(|entry| entry.against(leader).gain(RISK)));
    // A few cases can agree by chance, so no variant's bounds count as narrower than the typical ones.
    let least_error = median(gains.iter().flatten().map(|(low, high)| (high - low) / 2.0));
    let mut dropped = Vec::new();
    for (entry, gain) in others.iter().zip(gains) {
        let (Some((low, high)), Some(least_error)) = (gain, least_error) else { continue };
        let most = high.max((low + high) / 2.0 + least_error);
        let reason = if most < 0.0 {
            "it is worse than".into()
        } else if most < margin && entry.cases >= CASES_FOR_MARGIN {
            format!("it is unlikely to be {} better than", percent(margin))
        } else {
            continue;
        };
        let cases = counted(entry.cases, "case");
        dropped.push((entry.solver, format!("dropped after {cases}: {reason} {}", leader.solver)));
    }
    dropped
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::analysis::relative_score::Attempt;
    use crate::model::Objective;

    /// The true quality of the winner, and the number of runs, with noise of this width.
    fn sweep(rng: &mut Rng, quality: fn(usize) -> f64, noise: f64, cases: usize) -> (f64, usize) {
        let names = Vec::from_iter((0..32).map(|setting| setting.to_string()));
        let mut left = Vec::from_iter(names.iter().map(|name| (name.as_str(), Vec::new())));
        let (mut done, mut runs) = (0, 0);
        loop {
            let next = next_count(done, cases);
            for (name, attempts) in &mut left {
                for case in done..next {
                    let luck = 1.0 + noise * (rng.f64() - 0.5);
                    let score = (case + 1) as f64 * quality(name.parse().unwrap()) * luck;
                    attempts.push(Attempt::Scored(score));
                    runs += 1;
                }
            }
            done = next;
            let ranking = ScoreRanking::new(&left, Objective::Max);
            if done == cases {
                return (quality(ranking.order[0].solver.parse().unwrap()), runs);
            }
            let dropped = variants_to_drop(&ranking, DEFAULT_MARGIN);
            left.retain(|(name, _)| dropped.iter().all(|(other, _)| other != name));
        }
    }

    #[test]
    fn a_quarter_of_the_runs_finds_a_setting_near_the_best() {
        let qualities: [fn(usize) -> f64; 3] = [
            |setting| 1.0 - 0.1 * ((setting as f64 - 11.0) / 20.0).powi(2),
            |setting| 1.0 - 0.002 * setting as f64,
            |setting| if setting == 20 { 1.0 } else { 0.99 },
        ];
        let rng = &mut Rng::with_seed(1);
        for quality in qualities {
            let trials = Vec::from_iter((0..20).map(|_| sweep(rng, quality, 0.04, 100)));
            let successes = trials.iter().filter(|&&(found, runs)| found >= 0.995 && runs <= 800);
            assert!(successes.count() >= 19, "{trials:?}");
        }
    }
}
