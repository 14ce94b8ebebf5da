//! Puts one problem's timed variants in order, and says how sure each step is.

use std::time::Duration;

use super::shape;
use super::speed::{Criteria, FEWEST_ROUNDS, RISK, in_words, percent};
use crate::model::{Conclusion, Finding, Problem, Series};
use crate::stats::Estimate;

pub struct Ranking<'a> {
    /// The fastest first, without those that failed along the way.
    pub order: Vec<&'a Series>,
    pub reference: &'a Series,
    pub criteria: Criteria,
}

impl<'a> Ranking<'a> {
    /// `None` where nothing is left to rank. A reference that is not among them gives way to the first.
    pub fn new(series: &'a [Series], reference: Option<&str>, criteria: Criteria) -> Option<Self> {
        let mut order: Vec<&Series> = series.iter().filter(|it| it.failure.is_none()).collect();
        let reference =
            *order.iter().find(|it| Some(it.name.as_str()) == reference).or(order.first())?;
        // Positive numbers sort as their bits do.
        order.sort_by_cached_key(|it| {
            it.over(reference, criteria.risk).map(|ratio| ratio.median.to_bits())
        });
        Some(Self { order, reference, criteria })
    }

    pub fn rounds(&self) -> usize {
        self.reference.rounds.len()
    }

    pub fn over_reference(&self, series: &Series) -> Option<Estimate> {
        series.over(self.reference, self.criteria.risk)
    }

    /// Each variant with the next slower one.
    fn neighbours(&self) -> impl Iterator<Item = (&'a Series, &'a Series)> {
        self.order.windows(2).map(|pair| (pair[0], pair[1]))
    }

    pub fn is_settled(&self) -> bool {
        let steps = self.neighbours().map(|(fast, slow)| slow.over(fast, self.criteria.risk));
        let others = self.order.iter().filter(|it| it.name != self.reference.name);
        let mut ratios = steps.chain(others.map(|it| self.over_reference(it)));
        self.rounds() >= FEWEST_ROUNDS && ratios.all(|ratio| self.criteria.is_tight(ratio))
    }

    /// A sentence on each step of the order, and the cases that go against it.
    pub fn findings(&self, problem: &Problem, elapsed: Duration) -> Vec<Finding> {
        let cases: Vec<&str> = problem.cases.iter().map(|case| case.name.as_str()).collect();
        let (mut steps, mut flips) = (Vec::new(), Vec::new());
        for (fast, slow) in self.neighbours() {
            let finding = |text| Finding::new(&problem.name, &fast.name, text);
            steps.extend(self.sentence(fast, slow, elapsed).map(finding));
            flips.extend(
                shape::flips(fast, slow, &cases, RISK / self.order.len() as f64).map(finding),
            );
        }
        [steps, flips].concat()
    }

    fn sentence(&self, fast: &Series, slow: &Series, elapsed: Duration) -> Option<String> {
        let (criteria, ratio) = (self.criteria, slow.over(fast, self.criteria.risk)?);
        let (fast, slow, ratio) =
            if ratio.median < 1.0 { (slow, fast, ratio.inverse()) } else { (fast, slow, ratio) };
        let (fast, slow, amount) = (&fast.name, &slow.name, in_words(ratio));
        Some(match criteria.conclusion(Some(ratio)) {
            Conclusion::Same => {
                format!("{fast} and {slow} are the same, to within {}", percent(criteria.margin))
            }
            Conclusion::Slower => format!("{fast} is faster than {slow}, which takes {amount}"),
            _ => {
                // Either a difference shows, or its absence does.
                let gap = ratio.median.ln().max(criteria.margin - ratio.median.ln());
                let budget = criteria.budget_for(gap, Some(ratio), self.rounds(), elapsed);
                format!(
                    "it is unclear whether {fast} or {slow} is faster: {slow} took {amount}; {budget} would probably settle it"
                )
            }
        })
    }
}
