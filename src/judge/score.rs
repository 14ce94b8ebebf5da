//! Computes a test run's verdict and score from the check's result and the case's scoring rule.

use super::protocol::{CheckResult, CheckerScore};
use crate::model::{CaseScore, Verdict};
use crate::units::{is_same_score, show_score};

/// The final verdict and score, or else what is wrong with the checker.
pub fn verdict_and_score(
    check: &CheckResult,
    rule: Option<CaseScore>,
) -> Result<(Verdict, Option<f64>), String> {
    use CaseScore::{Fixed, Given, Nothing, Open, UpTo};
    use CheckerScore::{Fraction, Points};

    let verdict = check.verdict;
    let Some(rule) = rule.filter(|_| verdict.is_decided()) else {
        return Ok((verdict, check.score.map(CheckerScore::number)));
    };
    let (verdict, score) = match (rule, check.score) {
        (Nothing, _) => (verdict, 0.0),
        (_, None) if verdict == Verdict::Partial => {
            return Err("called the output partly right, but gave it no points".into());
        }
        (Given, None) => (verdict, 0.0),
        // Even 0 points are a score here, and no rejection.
        (Given, Some(score)) => (Verdict::Partial, score.number()),
        (Fixed { failed, .. } | Open { failed }, None) if verdict != Verdict::Accepted => {
            (verdict, failed)
        }
        (UpTo(_), None) if verdict != Verdict::Accepted => (verdict, 0.0),
        (Fixed { passed: full, .. } | UpTo(full), None) => (verdict, full),
        (Fixed { .. }, Some(_)) => {
            return Err("gave a score, but this case is only pass or fail".into());
        }
        (UpTo(full), Some(Fraction(fraction))) => (by_fraction(verdict, fraction), full * fraction),
        (UpTo(full), Some(Points(points))) if is_same_score(points, full) => {
            (Verdict::Accepted, full)
        }
        (UpTo(full), Some(Points(points))) if (0.0..full).contains(&points) => {
            (by_fraction(verdict, points / full), points)
        }
        (UpTo(full), Some(Points(points))) => {
            let [points, full] = [points, full].map(show_score);
            return Err(format!("gave {points} points for a case that is worth {full}"));
        }
        (Open { .. }, Some(Points(points))) => (Verdict::Accepted, points),
        (Open { .. }, Some(Fraction(fraction))) if verdict == Verdict::Partial => {
            (Verdict::Accepted, fraction)
        }
        (Open { .. }, Some(Fraction(fraction))) => (verdict, fraction),
        (Open { .. }, None) => {
            return Err(
                "accepted the output, but gave no score; if it prints one, try `--protocol score`"
                    .into(),
            );
        }
    };
    Ok((verdict, Some(score)))
}

/// The verdict for this fraction of the full score.
fn by_fraction(verdict: Verdict, fraction: f64) -> Verdict {
    match verdict {
        Verdict::Accepted | Verdict::Partial if fraction < 1.0 => Verdict::Partial,
        Verdict::Partial => Verdict::Accepted,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scoring_rule_takes_its_own_kind_of_score() {
        use CheckerScore::{Fraction, Points};
        use Verdict::{Accepted, Partial, TimeLimit, WrongAnswer};
        let (fixed, open) =
            (CaseScore::Fixed { passed: 5.0, failed: -1.0 }, CaseScore::Open { failed: 9.0 });
        for (rule, verdict, score, expected) in [
            (fixed, Accepted, None, Some((Accepted, 5.0))),
            (fixed, TimeLimit, None, Some((TimeLimit, -1.0))),
            (fixed, Accepted, Some(Points(5.0)), None),
            (CaseScore::UpTo(8.0), Accepted, Some(Fraction(0.25)), Some((Partial, 2.0))),
            (CaseScore::UpTo(8.0), WrongAnswer, Some(Fraction(0.0)), Some((WrongAnswer, 0.0))),
            (CaseScore::UpTo(8.0), Partial, Some(Points(8.0)), Some((Accepted, 8.0))),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(0.0)), Some((Partial, 0.0))),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(8.1)), None),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(-1.0)), None),
            (CaseScore::UpTo(8.0), Partial, None, None),
            (open, Partial, Some(Points(70.0)), Some((Accepted, 70.0))),
            (open, WrongAnswer, None, Some((WrongAnswer, 9.0))),
            (open, Accepted, None, None),
            (CaseScore::Given, Partial, Some(Points(70.0)), Some((Partial, 70.0))),
            (CaseScore::Given, Accepted, None, Some((Accepted, 0.0))),
            (CaseScore::Given, WrongAnswer, None, Some((WrongAnswer, 0.0))),
            (CaseScore::Nothing, Accepted, Some(Points(3.0)), Some((Accepted, 0.0))),
        ] {
            let check = CheckResult { score, ..CheckResult::new(verdict, "") };
            let expected = expected.map(|(verdict, score)| (verdict, Some(score)));
            assert_eq!(verdict_and_score(&check, Some(rule)).ok(), expected, "{rule:?} {score:?}");
        }
    }
}
