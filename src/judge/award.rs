//! From a ruling and what the case is worth to the row's verdict and score.

use super::protocol::{Award, CheckResult};
use crate::model::{CaseScore, Verdict};
use crate::units::{is_same_score, show_score};

/// `Err` says what is wrong with the checker.
pub fn weigh(
    ruling: &CheckResult,
    score: Option<CaseScore>,
) -> Result<(Verdict, Option<f64>), String> {
    let verdict = ruling.verdict;
    let number = ruling.award.map(|(Award::Points(it) | Award::Share(it))| it);
    let Some(score) = score.filter(|_| verdict.is_decided()) else { return Ok((verdict, number)) };
    if verdict == Verdict::Partial && number.is_none() && score != CaseScore::Nothing {
        return Err("called the output partly right, but gave it no points".into());
    }
    let has_failed = verdict != Verdict::Accepted && number.is_none();
    let (verdict, score) = match (score, ruling.award) {
        (CaseScore::Nothing, _) => (verdict, 0.0),
        (CaseScore::Fixed { failed, .. } | CaseScore::Open { failed }, _) if has_failed => {
            (verdict, failed)
        }
        (CaseScore::UpTo(_), _) if has_failed => (verdict, 0.0),
        (CaseScore::Fixed { passed: full, .. } | CaseScore::UpTo(full), None) => (verdict, full),
        (CaseScore::Fixed { .. }, Some(_)) => {
            return Err("gave a score, which this case does not take".into());
        }
        (CaseScore::UpTo(full), Some(Award::Share(share))) => {
            (by_share(verdict, share), full * share)
        }
        (CaseScore::UpTo(full), Some(Award::Points(points))) if is_same_score(points, full) => {
            (Verdict::Accepted, full)
        }
        (CaseScore::UpTo(full), Some(Award::Points(points))) if (0.0..full).contains(&points) => {
            (by_share(verdict, points / full), points)
        }
        (CaseScore::UpTo(full), Some(Award::Points(points))) => {
            let (points, full) = (show_score(points), show_score(full));
            return Err(format!("gave {points} points for a case that is worth {full}"));
        }
        (CaseScore::Open { .. }, Some(Award::Points(points))) => (Verdict::Accepted, points),
        (CaseScore::Open { .. }, Some(Award::Share(share))) if verdict == Verdict::Partial => {
            (Verdict::Accepted, share)
        }
        (CaseScore::Open { .. }, Some(Award::Share(share))) => (verdict, share),
        (CaseScore::Open { .. }, None) => {
            return Err("accepted the output, but gave no score".into());
        }
    };
    Ok((verdict, Some(score)))
}

fn by_share(verdict: Verdict, share: f64) -> Verdict {
    match verdict {
        Verdict::Accepted | Verdict::Partial if share < 1.0 => Verdict::Partial,
        Verdict::Partial => Verdict::Accepted,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_worth_takes_its_own_awards() {
        use Award::{Points, Share};
        use Verdict::{Accepted, Partial, TimeLimit, WrongAnswer};
        let (fixed, open) =
            (CaseScore::Fixed { passed: 5.0, failed: -1.0 }, CaseScore::Open { failed: 9.0 });
        for (score, verdict, award, expected) in [
            (fixed, Accepted, None, Some((Accepted, 5.0))),
            (fixed, TimeLimit, None, Some((TimeLimit, -1.0))),
            (fixed, Accepted, Some(Points(5.0)), None),
            (CaseScore::UpTo(8.0), Accepted, Some(Share(0.25)), Some((Partial, 2.0))),
            (CaseScore::UpTo(8.0), WrongAnswer, Some(Share(0.0)), Some((WrongAnswer, 0.0))),
            (CaseScore::UpTo(8.0), Partial, Some(Points(8.0)), Some((Accepted, 8.0))),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(0.0)), Some((Partial, 0.0))),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(8.1)), None),
            (CaseScore::UpTo(8.0), Accepted, Some(Points(-1.0)), None),
            (CaseScore::UpTo(8.0), Partial, None, None),
            (open, Partial, Some(Points(70.0)), Some((Accepted, 70.0))),
            (open, WrongAnswer, None, Some((WrongAnswer, 9.0))),
            (open, Accepted, None, None),
            (CaseScore::Nothing, Accepted, Some(Points(3.0)), Some((Accepted, 0.0))),
        ] {
            let weighed =
                weigh(&CheckResult { award, ..CheckResult::new(verdict, "") }, Some(score));
            assert_eq!(weighed.ok(), expected.map(|it| (it.0, Some(it.1))), "{score:?} {award:?}");
        }
    }
}
