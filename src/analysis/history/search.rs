//! Finds the versions at which a solver's time changes, by bisection.

use std::collections::{BTreeMap, BTreeSet};

use super::version::Version;
use crate::analysis::speed::Criteria;
use crate::model::Conclusion;
use crate::stats::Estimate;

/// Up to this many versions are all timed.
const MOST_WITHOUT_BISECTION: usize = 16;
/// Of more, this many are timed first. With only the two ends, a change that was undone is missed.
const FIRST_POINTS: usize = 9;
const MOST_TIMED: usize = 40;
/// A smaller change passes the regression gate by default, and so can be part of a creep.
pub(super) const LARGE_STEP: f64 = 1.05;

/// The indexes of an older and a newer version.
pub type Pair = (usize, usize);

/// How the newer version of a pair compares with the older.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub ratio: Option<Estimate>,
    /// The case on which they differ most.
    pub case: Option<usize>,
}

/// All that has been timed of one solver.
pub struct Timings {
    pub criteria: Criteria,
    /// The versions that can be timed against the first of them.
    pub usable: Vec<usize>,
    pub timed: BTreeSet<usize>,
    pub comparisons: BTreeMap<Pair, Comparison>,
}

/// An upper bound on the number of pairs that `search` compares.
pub fn most_comparisons(versions: usize) -> usize {
    3 * versions.min(MOST_TIMED)
}

/// Has `time` compare pairs of versions, until each difference lies between two neighbours.
pub fn search(
    versions: &[Version],
    criteria: Criteria,
    mut time: impl FnMut(&[Pair]) -> Vec<(Pair, Comparison)>,
) -> Timings {
    let usable = usable(versions);
    let mut timed = BTreeSet::from_iter(usable.iter().copied());
    if usable.len() > MOST_WITHOUT_BISECTION {
        let point = |index| usable[index * (usable.len() - 1) / (FIRST_POINTS - 1)];
        timed = (0..FIRST_POINTS).map(point).collect();
    }
    let mut timings = Timings { criteria, usable, timed, comparisons: BTreeMap::new() };
    let mut compare = |timings: &mut Timings, mut pairs: Vec<Pair>| {
        pairs.sort_unstable();
        pairs.dedup();
        pairs.retain(|pair| pair.0 != pair.1 && !timings.comparisons.contains_key(pair));
        timings.comparisons.extend(time(&pairs));
    };
    loop {
        let mut pairs = timings.neighbours();
        pairs.extend(timings.timed.iter().map(|&version| (timings.usable[0], version)));
        compare(&mut timings, pairs);
        match timings.next_version(versions) {
            Some(version) => timings.timed.insert(version),
            None => break,
        };
    }
    let stretches = timings.stretches();
    compare(&mut timings, stretches);
    timings
}

/// The first version that finishes some case, and the later ones that finish one of its cases.
fn usable(versions: &[Version]) -> Vec<usize> {
    let first = versions.iter().find(|version| !version.finished_cases().is_empty());
    let Some(first) = first else { return Vec::new() };
    (0..versions.len())
        .filter(|&index| !versions[index].cases_in_common(first).is_empty())
        .collect()
}

impl Timings {
    /// Each timed version with the next timed one.
    pub fn neighbours(&self) -> Vec<Pair> {
        self.timed.iter().copied().zip(self.timed.iter().copied().skip(1)).collect()
    }

    pub fn ratio(&self, pair: Pair) -> Option<Estimate> {
        self.comparisons.get(&pair)?.ratio
    }

    /// The pair's ratio, if that is surely not 1 and its estimate is beyond the margin.
    pub fn difference(&self, pair: Pair) -> Option<Estimate> {
        let ratio = self.ratio(pair)?;
        let conclusion = self.criteria.conclusion(Some(ratio));
        let is_sure = matches!(conclusion, Conclusion::Faster | Conclusion::Slower);
        (is_sure && size(ratio) > 1.0 + self.criteria.margin).then_some(ratio)
    }

    pub fn large_difference(&self, pair: Pair) -> Option<Estimate> {
        self.difference(pair).filter(|&ratio| size(ratio) >= LARGE_STEP)
    }

    /// The versions between the two that could be timed.
    pub fn between(&self, (old, new): Pair) -> impl Iterator<Item = usize> {
        self.usable.iter().copied().filter(move |&version| old < version && version < new)
    }

    /// The difference between two versions that have no usable one between them.
    pub fn step(&self, pair: Pair) -> Option<Estimate> {
        self.difference(pair).filter(|_| self.between(pair).next().is_none())
    }

    /// The ends of the parts of the range that have no large difference between timed neighbours.
    pub fn stretches(&self) -> Vec<Pair> {
        let (Some(&(mut start)), Some(&last)) = (self.timed.first(), self.timed.last()) else {
            return Vec::new();
        };
        let mut stretches = Vec::new();
        for pair in self.neighbours() {
            if self.large_difference(pair).is_some() {
                stretches.push((start, pair.0));
                start = pair.1;
            }
        }
        stretches.push((start, last));
        stretches
    }

    /// The middle of the largest difference that has not been narrowed down.
    fn next_version(&self, versions: &[Version]) -> Option<usize> {
        if self.timed.len() >= MOST_TIMED {
            return None;
        }
        let mut open = Vec::new();
        for pair in self.neighbours() {
            if let (Some(ratio), Some(_)) = (self.difference(pair), self.between(pair).next()) {
                open.push((size(ratio), pair));
            }
        }
        open.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (_, pair) = open.pop()?;
        // A version that fails some of the pair's cases may hide the difference.
        let cases = versions[pair.0].cases_in_common(&versions[pair.1]);
        let candidates = Vec::from_iter(self.between(pair));
        (0..candidates.len())
            .min_by_key(|&index| {
                let version = &versions[candidates[index]];
                let failed = cases.iter().filter(|&&case| !version.has_finished(case)).count();
                (failed, index.abs_diff(candidates.len() / 2))
            })
            .map(|index| candidates[index])
    }
}

/// The factor between two times, whichever is the larger.
fn size(ratio: Estimate) -> f64 {
    ratio.median.max(ratio.median.recip())
}
