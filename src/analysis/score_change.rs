//! Whether a solver earns less than it did, which its verdicts need not show.

use super::relative_score::score;
use crate::model::{Finding, Objective, Points, Problem, TestResult, Verdict};
use crate::text::{counted, listed};
use crate::units::{is_same_score, show_score, tidy_score};

/// A row of today, and the same row as it was.
type Pair<'a> = (&'a TestResult, &'a TestResult);

/// Two figures that differ. The words follow each of them.
struct Difference {
    is_lower: bool,
    now: (f64, String),
    then: (f64, String),
}

/// `rows` are one solver's, and `before` has the earlier row of each.
pub fn finding(
    problems: &[Problem],
    rows: &[TestResult],
    before: &[Option<&TestResult>],
) -> Option<Finding> {
    let TestResult { problem, solver, .. } = rows.first()?;
    let scoring = problems.iter().find(|it| it.name == *problem)?.scoring.as_ref();
    let objective = scoring.and_then(|it| it.objective);
    let mut pairs: Vec<Pair> =
        rows.iter().zip(before).filter_map(|(now, then)| Some((now, (*then)?))).collect();
    let has_same_cases = pairs.len() == rows.len();
    // In a problem without scores, a checker's number is a mark only on a partial answer.
    pairs.retain(|(now, then)| {
        scoring.is_some() || (then.verdict == Verdict::Partial && now.verdict != Verdict::Accepted)
    });

    let totals = totals(&pairs, has_same_cases, objective);
    let mut changes = Vec::new();
    changes.extend(totals.and_then(between_totals).map(|it| it.in_words(objective)));
    // What new cases earn can make up in the total for a loss on the old ones.
    if totals.is_none() || !has_same_cases {
        changes.extend(lost_cases(&pairs).map(|text| (true, text)));
        changes.extend(between_cases(&pairs).map(|it| it.in_words(objective)));
    }
    let (is_worse, text) = changes.iter().find(|it| it.0).or(changes.first())?;
    Some(Finding::new(problem, solver, format!("{solver} {text}")).failing_if(*is_worse))
}

impl Difference {
    /// With whether it is for the worse.
    fn in_words(self, objective: Option<Objective>) -> (bool, String) {
        let Self { is_lower, now, then } = self;
        let is_worse = is_lower != (objective == Some(Objective::Min));
        let looks_alike = show_score(now.0) == show_score(then.0);
        let show = |(score, words): (f64, String)| {
            let figure = if looks_alike { score.to_string() } else { show_score(score) };
            figure + &words
        };
        let way = if is_worse { "worse" } else { "better" };
        (is_worse, format!("scores {}, which is {way} than the earlier {}", show(now), show(then)))
    }
}

/// Now and then, if both are known and can be compared.
fn totals<'a>(
    pairs: &[Pair<'a>],
    has_same_cases: bool,
    objective: Option<Objective>,
) -> Option<(&'a Points, &'a Points)> {
    let now = pairs.iter().find_map(|it| it.0.points.as_deref())?;
    let then = pairs.iter().find_map(|it| it.1.points.as_deref())?;
    let has_scale = [now, then].iter().all(|it| it.total_max.is_some_and(|most| most > 0.0));
    let scores_both_times_or_never = |it: &Pair| score(it.0).is_some() == score(it.1).is_some();
    let are_comparable = match objective {
        // Where less is better, a failed case would flatter the total.
        Some(_) => has_same_cases && pairs.iter().all(scores_both_times_or_never),
        None => has_same_cases || has_scale,
    };
    (now.total_score.and(then.total_score).is_some() && are_comparable).then_some((now, then))
}

/// The maxima of now and then, where a score must be converted from the one to the other.
fn scales(now: Option<f64>, then: Option<f64>) -> Option<(f64, f64)> {
    now.zip(then).filter(|(a, b)| a.min(*b) > 0.0 && !is_same_score(*a, *b))
}

fn rescaled(earlier: f64, scales: Option<(f64, f64)>) -> f64 {
    scales.map_or(earlier, |(most_now, most_then)| earlier / most_then * most_now)
}

fn between_totals((now, then): (&Points, &Points)) -> Option<Difference> {
    let scales = scales(now.total_max, then.total_max);
    let (now, then) = (now.total_score?, then.total_score?);
    let rescaled = rescaled(then, scales);
    let out_of = |most: f64| format!(" out of {}", show_score(most));
    let (after_now, after_then) = scales.map(|(a, b)| (out_of(a), out_of(b))).unwrap_or_default();
    (!is_same_score(now, rescaled)).then_some(Difference {
        is_lower: now < rescaled,
        now: (now, after_now),
        then: (then, after_then),
    })
}

fn lost_cases(pairs: &[Pair]) -> Option<String> {
    let is_lost = |(now, then): &&Pair| {
        now.verdict.is_failure() && score(now).is_none() && score(then).is_some()
    };
    let lost = Vec::from_iter(pairs.iter().filter(is_lost).map(|it| &it.0.case));
    let text = format!("no longer scores on {}: {}", counted(lost.len(), "case"), listed(&lost));
    (!lost.is_empty()).then_some(text)
}

/// At what each case is worth today, which falls as its group grows.
fn between_cases(pairs: &[Pair]) -> Option<Difference> {
    let most = |row: &TestResult| row.points.as_ref()?.score_max;
    let scales = |(now, then): &Pair| scales(most(now), most(then));
    let scores = |it: &Pair| Some((score(it.0)?, rescaled(score(it.1)?, scales(it))));
    let (now, then): (Vec<f64>, Vec<f64>) = pairs.iter().filter_map(scores).unzip();
    let scope = format!(" on the {} with a score both times", counted(now.len(), "case"));
    let is_rescaled = pairs.iter().any(|it| scales(it).is_some());
    let (now, then) = (tidy_score(now.iter().sum()), tidy_score(then.iter().sum()));
    (!is_same_score(now, then)).then_some(Difference {
        is_lower: now < then,
        now: (now, scope),
        then: (then, if is_rescaled { " in today's points" } else { "" }.into()),
    })
}
