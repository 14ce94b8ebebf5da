//! Chooses the cases of a timing round, where running all of them would take too long.
//!
//! The cases that seem to have slowed down most are in every round, so a slowdown on a few of
//! them is not missed. A new random sample represents the others.

use fastrand::Rng;

/// What is known of one case so far, in seconds.
#[derive(Clone, Copy)]
pub struct CaseCost {
    /// How long one run of each version takes.
    pub duration: f64,
    /// How much more time the new version has been taking than the old.
    pub increase: f64,
}

/// A case of a round, and the factor by which its times count towards the total of all cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub case: usize,
    pub weight: f64,
}

/// Whether a round of about this many seconds can run every case.
pub fn fits_whole(cases: &[CaseCost], seconds: f64) -> bool {
    cases.len() <= 2 || cases.iter().map(|case| case.duration).sum::<f64>() <= seconds
}

/// The cases for a round of about this many seconds.
pub fn pick(cases: &[CaseCost], seconds: f64, rng: &mut Rng) -> Vec<Pick> {
    let mut rest = Vec::from_iter(0..cases.len());
    if fits_whole(cases, seconds) {
        return rest.into_iter().map(|case| Pick { case, weight: 1.0 }).collect();
    }
    rest.sort_by(|&a, &b| cases[a].increase.total_cmp(&cases[b].increase));
    // Up to half of the time goes to the cases with the largest increase.
    let mut picks = Vec::new();
    let mut spent = 0.0;
    while let Some(case) =
        rest.pop_if(|case| picks.is_empty() || spent + cases[*case].duration <= seconds / 2.0)
    {
        picks.push(Pick { case, weight: 1.0 });
        spent += cases[case].duration;
    }

    // A case is drawn in proportion to its duration, so each draw represents the same time.
    let mut ends = Vec::new();
    let mut total = 0.0;
    for &case in &rest {
        total += cases[case].duration;
        ends.push(total);
    }
    let typical = rest.iter().map(|&case| cases[case].duration.powi(2)).sum::<f64>() / total;
    let draws = (((seconds - spent) / typical) as usize).clamp(1, rest.len());
    for _ in 0..draws {
        let point = rng.f64() * total;
        let case = rest[ends.partition_point(|&end| end < point).min(rest.len() - 1)];
        picks.push(Pick { case, weight: total / draws as f64 / cases[case].duration });
    }
    picks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_the_worst_case_and_represents_the_total() {
        let mut cases = Vec::from_iter(
            (1..=50).map(|size| CaseCost { duration: f64::from(size) / 25.0, increase: 0.0 }),
        );
        cases[7].increase = 1.0;
        let mut rng = Rng::with_seed(1);
        for _ in 0..20 {
            let picks = pick(&cases, 10.0, &mut rng);
            assert_eq!(picks[0], Pick { case: 7, weight: 1.0 });
            assert!(picks.iter().map(|pick| cases[pick.case].duration).sum::<f64>() < 15.0);
            let weighted = picks.iter().map(|pick| cases[pick.case].duration * pick.weight);
            assert!((weighted.sum::<f64>() - 51.0).abs() < 1e-9);
        }
        assert_eq!(pick(&cases, 60.0, &mut rng).len(), 50);
    }
}
