//! Ranks one problem's solvers by CPU time or instructions, and says how certain the order is.

use std::collections::HashMap;
use std::time::Duration;

use super::per_case;
use super::speed::{Criteria, FEWEST_ROUNDS, RISK, in_words, percent};
use crate::model::{Conclusion, Finding, Metric, Problem, Series};
use crate::stats::Estimate;

pub struct Ranking<'a> {
    /// The solvers that did not fail, the fastest first.
    pub order: Vec<&'a Series>,
    pub reference: &'a Series,
    pub criteria: Criteria,
}

impl<'a> Ranking<'a> {
    /// Ranks the solvers, unless all failed. If the reference is not ranked, the first takes its place.
    pub fn new(all: &'a [Series], reference: Option<&str>, criteria: Criteria) -> Option<Self> {
        let mut order: Vec<&Series> =
            all.iter().filter(|series| series.failure.is_none()).collect();
        let named = order.iter().find(|series| Some(series.name.as_str()) == reference);
        let reference = *named.or(order.first())?;
        // Positive numbers sort as their bits do.
        order.sort_by_cached_key(|series| {
            series.over(reference, criteria.risk).map(|ratio| ratio.median.to_bits())
        });
        Some(Self { order, reference, criteria })
    }

    pub fn rounds(&self) -> usize {
        self.reference.rounds.len()
    }

    pub fn over_reference(&self, series: &Series) -> Option<Estimate> {
        series.over(self.reference, self.criteria.risk)
    }

    /// Each solver with the next slower one.
    pub fn neighbours(&self) -> impl Iterator<Item = (&'a Series, &'a Series)> {
        self.order.windows(2).map(|pair| (pair[0], pair[1]))
    }

    /// How each solver but the first compares with the one before it, by its name.
    pub fn against_previous(&self) -> HashMap<String, Conclusion> {
        let mut conclusions = HashMap::new();
        for (fast, slow) in self.neighbours() {
            let ratio = slow.over(fast, self.criteria.risk);
            conclusions.insert(slow.name.clone(), self.criteria.conclusion(ratio));
        }
        conclusions
    }

    /// Whether all ratios are precise enough for the timing to stop.
    pub fn is_settled(&self) -> bool {
        let steps = self.neighbours().map(|(fast, slow)| slow.over(fast, self.criteria.risk));
        let others = self.order.iter().filter(|series| series.name != self.reference.name);
        let mut ratios = steps.chain(others.map(|series| self.over_reference(series)));
        self.rounds() >= FEWEST_ROUNDS && ratios.all(|ratio| self.criteria.is_tight(ratio))
    }

    /// Whether the second solver is surely slower than the first.
    pub fn is_slower(&self, fast: &Series, slow: &Series) -> bool {
        self.criteria.conclusion(slow.over(fast, self.criteria.risk)) == Conclusion::Slower
    }

    /// A sentence on each pair of neighbours, followed by what single cases and the kernel's time
    /// show. `sizes` are those of the problem's inputs.
    pub fn findings(&self, problem: &Problem, sizes: &[u64], elapsed: Duration) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (fast, slow) in self.neighbours() {
            if let Some(text) = self.sentence(fast, slow, elapsed) {
                findings.push(Finding::new(&problem.name, &fast.name, text));
            }
        }
        let risk = RISK / self.order.len() as f64;
        for (fast, slow) in self.neighbours() {
            let texts = [
                per_case::flips(fast, slow, &problem.cases, risk),
                per_case::crossover(fast, slow, &[], sizes, risk),
                per_case::system_time(fast, slow).filter(|_| self.is_slower(fast, slow)),
            ];
            for text in texts.into_iter().flatten() {
                findings.push(Finding::new(&problem.name, &fast.name, text));
            }
        }
        findings
    }

    fn sentence(&self, fast: &Series, slow: &Series, elapsed: Duration) -> Option<String> {
        let criteria = self.criteria;
        let ratio = slow.over(fast, criteria.risk)?;
        // The order comes from the ratios to the reference, so a close pair may be the other way round.
        let (fast, slow, ratio) = if ratio.median < 1.0 {
            (&slow.name, &fast.name, ratio.inverse())
        } else {
            (&fast.name, &slow.name, ratio)
        };
        let amount = in_words(ratio, criteria.metric);
        Some(match criteria.conclusion(Some(ratio)) {
            Conclusion::Same => {
                format!("{fast} and {slow} are the same, to within {}", percent(criteria.margin))
            }
            Conclusion::Slower if criteria.metric == Metric::Instructions => {
                format!("{fast} executes fewer instructions than {slow}, which takes {amount}")
            }
            Conclusion::Slower => format!("{fast} is faster than {slow}, which takes {amount}"),
            _ => {
                // The bounds must either exclude 1 or fit within the margin.
                let gap = ratio.median.ln().max(criteria.margin - ratio.median.ln());
                let budget = criteria.budget_for(gap, Some(ratio), self.rounds(), elapsed);
                format!(
                    "it is unclear whether {fast} or {slow} is faster: {slow} took {amount}; try {budget}"
                )
            }
        })
    }
}
