//! Whether a solver earns less than it did, which its verdicts need not show.

use super::merit::score;
use crate::model::{Finding, Objective, Problem, Record};
use crate::text::counted;
use crate::units::{is_same_score, show_score, tidy_score};

/// `rows` are one solver's, and `before` has the earlier row of each.
pub fn finding(
    problems: &[Problem],
    rows: &[Record],
    before: &[Option<&Record>],
) -> Option<Finding> {
    let Record { problem, solver, .. } = rows.first()?;
    let objective = problems.iter().find(|it| it.name == *problem)?.scoring.as_ref()?.objective;
    let (now, then, scope) = match totals(rows, before).filter(|_| objective.is_none()) {
        Some((now, then)) => (now, then, String::new()),
        None => {
            // A failure has no score that could be set against a cost.
            let score = |row: &Record| if objective.is_some() { score(row) } else { row.score };
            let pair =
                |(now, then): (&Record, &Option<&Record>)| score(now).zip(then.and_then(score));
            let (now, then): (Vec<f64>, Vec<f64>) =
                rows.iter().zip(before).filter_map(pair).unzip();
            let scope = format!(" on the {} with a score both times", counted(now.len(), "case"));
            (tidy_score(now.iter().sum()), tidy_score(then.iter().sum()), scope)
        }
    };
    let is_worse = (now < then) != (objective == Some(Objective::Min));
    let text = format!(
        "{solver} scores {}{scope}, which is {} than the earlier {}",
        show_score(now),
        if is_worse { "worse" } else { "better" },
        show_score(then)
    );
    (!is_same_score(now, then)).then(|| Finding::new(problem, solver, text).failing_if(is_worse))
}

/// Now and then, if they are of the same cases and out of the same points.
fn totals(rows: &[Record], before: &[Option<&Record>]) -> Option<(f64, f64)> {
    let now = rows.iter().find_map(|row| row.points.as_deref())?;
    let then = before.iter().flatten().find_map(|row| row.points.as_deref())?;
    let is_alike = before.iter().all(Option::is_some) && now.total_max == then.total_max;
    now.total_score.zip(then.total_score).filter(|_| is_alike)
}
