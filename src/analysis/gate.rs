//! What has changed since a baseline or a revision, and whether that fails the run.

use std::time::Duration;

use super::Standing;
use super::speed::{FEWEST_ROUNDS, Standard, in_words, percent};
use crate::batch::Progress;
use crate::model::{Change, Finding, Record, Rows, Series};
use crate::text::{counted, listed};

/// Each solver's new failures, known failures, fixed cases and new cases.
pub fn changes(records: &Rows) -> Vec<Finding> {
    let kinds = [
        (Change::NewFailure, "new failure"),
        (Change::KnownFailure, "known failure"),
        (Change::Fixed, "fixed case"),
        (Change::New, "new case"),
    ];
    let finding = |standing: &Standing, (change, noun): (Change, &str)| {
        let cases: Vec<&str> = standing
            .rows
            .iter()
            .filter(|row| row.change == Some(change))
            .map(|row| row.case.as_str())
            .collect();
        let Record { problem, solver, .. } = standing.first();
        let text = format!("{solver} has {}: {}", counted(cases.len(), noun), listed(&cases));
        (!cases.is_empty())
            .then(|| Finding::new(problem, solver, text).failing_if(change == Change::NewFailure))
    };
    Standing::all(records)
        .flat_map(|standing| kinds.map(|kind| finding(&standing, kind)))
        .flatten()
        .collect()
}

/// How much slower than its former self a solver may be.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub standard: Standard,
    pub max_slowdown: f64,
}

impl Allowance {
    /// Whether `new` is over it, or `None` while the bounds lie on both sides.
    pub fn is_exceeded(self, new: &Series, old: &Series) -> Option<bool> {
        let (low, high) = new.over(old, self.standard.risk)?.bounds?;
        let most = 1.0 + self.max_slowdown;
        (low > most || high <= most).then_some(low > most)
    }

    /// The worse a slowdown, the fewer rounds fit in the budget, so one that shows in every round
    /// is followed until there are bounds.
    pub fn progress(self, new: &Series, old: &Series) -> Progress {
        let is_decided = self.is_exceeded(new, old).is_some();
        let is_over = |(new, old): (f64, f64)| new > old * (1.0 + self.max_slowdown);
        match is_decided {
            true if new.rounds.len() >= FEWEST_ROUNDS => Progress::Settled,
            false if new.totals().zip(old.totals()).all(is_over) => Progress::Urgent,
            _ => Progress::Open,
        }
    }

    /// `revision` names the old one.
    pub fn finding(
        self,
        problem: &str,
        [new, old]: [&Series; 2],
        revision: &str,
        elapsed: Duration,
    ) -> Finding {
        let about = |text: String| Finding::new(problem, &new.name, format!("{} {text}", new.name));
        let failed =
            |row: &Record| format!("{} on case {} while it was being timed", row.verdict, row.case);
        let ratio = match (&new.failure, &old.failure, new.over(old, self.standard.risk)) {
            (Some(row), ..) => {
                return about(format!("got {}: {}", failed(row), row.message)).failing_if(true);
            }
            (_, Some(row), _) => {
                return about(format!("was not timed: at {revision} it got {}", failed(row)));
            }
            (.., None) => return about("was not timed: the budget allowed no round".into()),
            (.., Some(ratio)) => ratio,
        };
        let (amount, allowed) = (in_words(ratio), percent(self.max_slowdown));
        let verdict = self.is_exceeded(new, old);
        let rating = match verdict {
            Some(true) => format!("that is more than the {allowed} allowed"),
            Some(false) => format!("that is within the {allowed} allowed"),
            None => {
                let gap = (ratio.median / (1.0 + self.max_slowdown)).ln().abs();
                let budget = self.standard.budget_for(gap, Some(ratio), new.rounds.len(), elapsed);
                format!(
                    "it is unclear whether that is within the {allowed} allowed, which {budget} would probably settle"
                )
            }
        };
        about(format!("takes {amount} against {revision}; {rating}"))
            .failing_if(verdict == Some(true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sure_slowdown_beyond_the_allowance_fails() {
        let allowance = Allowance { standard: Standard::new(1, 0.02), max_slowdown: 0.05 };
        let series = |times: [f64; 2]| Series {
            rounds: (0..20).map(|at| vec![times[at % 2]]).collect(),
            ..Series::default()
        };
        for (times, fails, words) in [
            ([1.08, 1.12], true, "more than the 5%"),
            ([1.02, 1.04], false, "is within"),
            ([1.0, 1.3], false, "unclear"),
        ] {
            let finding = allowance.finding(
                "p",
                [&series(times), &series([1.0; 2])],
                "HEAD",
                Duration::from_secs(1),
            );
            assert!(
                finding.is_regression == fails && finding.message.contains(words),
                "{finding:?}"
            );
        }
    }
}
