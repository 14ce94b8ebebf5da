//! Whether a solver earns less than it did, which its verdicts need not show.

use super::merit::score;
use crate::model::{Finding, Objective, Points, Problem, Record, Verdict};
use crate::text::{counted, listed};
use crate::units::{is_same_score, show_score, tidy_score};

/// A row of today, and the same row as it was.
type Pair<'a> = (&'a Record, &'a Record);

/// Two figures that differ. The words follow each of them.
struct Difference {
    is_lower: bool,
    now: (f64, String),
    then: (f64, String),
}

/// `rows` are one solver's, and `before` has the earlier row of each.
pub fn finding(
    problems: &[Problem],
    rows: &[Record],
    before: &[Option<&Record>],
) -> Option<Finding> {
    let Record { problem, solver, .. } = rows.first()?;
    let objective = problems.iter().find(|it| it.name == *problem)?.scoring.as_ref()?.objective;
    let pairs: Vec<Pair> =
        rows.iter().zip(before).filter_map(|(now, then)| Some((now, (*then)?))).collect();
    let totals = objective.is_none().then(|| totals(&pairs, pairs.len() == rows.len())).flatten();
    let lost = pairs.iter().filter(|(now, then)| {
        now.verdict.is_failure() && score(now).is_none() && score(then).is_some()
    });
    let lost = Vec::from_iter(lost.map(|it| &it.0.case));
    if totals.is_none() && !lost.is_empty() {
        let text = format!(
            "{solver} no longer scores on {}: {}",
            counted(lost.len(), "case"),
            listed(lost)
        );
        return Some(Finding::new(problem, solver, text).failing_if(true));
    }

    let Difference { is_lower, now, then } = match totals {
        Some((now, then)) => between_totals(now, then)?,
        None => between_cases(&pairs)?,
    };
    let is_worse = is_lower != (objective == Some(Objective::Min));
    let looks_alike = show_score(now.0) == show_score(then.0);
    let show = |(score, words): (f64, String)| if looks_alike { score.to_string() } else { show_score(score) } + &words;
    let way = if is_worse { "worse" } else { "better" };
    let text =
        format!("{solver} scores {}, which is {way} than the earlier {}", show(now), show(then));
    Some(Finding::new(problem, solver, text).failing_if(is_worse))
}

/// Now and then, if both are known. Without a maximum, they must be of the same cases.
fn totals<'a>(pairs: &[Pair<'a>], has_same_cases: bool) -> Option<(&'a Points, &'a Points)> {
    let now = pairs.iter().find_map(|it| it.0.points.as_deref())?;
    let then = pairs.iter().find_map(|it| it.1.points.as_deref())?;
    let has_scale = [now, then].iter().all(|it| it.total_max.is_some_and(|most| most > 0.0));
    (now.total_score.and(then.total_score).is_some() && (has_scale || has_same_cases))
        .then_some((now, then))
}

fn between_totals(now: &Points, then: &Points) -> Option<Difference> {
    let scales = now
        .total_max
        .zip(then.total_max)
        .filter(|(a, b)| a.min(*b) > 0.0 && !is_same_score(*a, *b));
    let (now, then) = (now.total_score?, then.total_score?);
    let rescaled = scales.map_or(then, |(most_now, most_then)| then / most_then * most_now);
    let out_of = |most: f64| format!(" out of {}", show_score(most));
    let (after_now, after_then) = scales.map(|(a, b)| (out_of(a), out_of(b))).unwrap_or_default();
    (!is_same_score(now, rescaled)).then_some(Difference {
        is_lower: now < rescaled,
        now: (now, after_now),
        then: (then, after_then),
    })
}

fn between_cases(pairs: &[Pair]) -> Option<Difference> {
    // Full marks are full marks, though the case may be worth more or less by now.
    let is_full = |row: &Record| {
        row.verdict == Verdict::Accepted
            && row.points.as_ref().is_some_and(|it| it.group_max.is_some())
    };
    let scored = pairs.iter().filter(|(now, then)| !(is_full(now) && is_full(then)));
    let (now, then): (Vec<f64>, Vec<f64>) =
        scored.filter_map(|(now, then)| score(now).zip(score(then))).unzip();
    let scope = format!(" on the {} with a score both times", counted(now.len(), "case"));
    let (now, then) = (tidy_score(now.iter().sum()), tidy_score(then.iter().sum()));
    (!is_same_score(now, then)).then_some(Difference {
        is_lower: now < then,
        now: (now, scope),
        then: (then, String::new()),
    })
}
