//! Tables of scores: groups by variant, and the ranking of an optimisation problem.

use std::collections::HashSet;

use super::style::{BAD, FAINT, GOOD, ODD, STRONG, paint};
use super::table::Table;
use crate::analysis::SolverSummary;
use crate::analysis::relative_score::{RelativeScore, rank};
use crate::model::{Objective, Points};
use crate::text::counted;
use crate::units::{is_same_score, show_score};

/// For one problem's solvers: the titles, the most that can be earned, and a line for each solver.
/// Empty where it has no scores.
pub fn by_group(standings: impl Iterator<Item = SolverSummary>) -> Vec<Vec<String>> {
    let one_for_each_group = |standing: SolverSummary| {
        let mut seen = HashSet::new();
        let all = standing.rows.iter().filter_map(|row| row.points.as_deref());
        (
            standing.first().solver.clone(),
            Vec::from_iter(all.filter(|it| seen.insert(&it.group)).cloned()),
        )
    };
    let (solvers, mut seen): (Vec<(String, Vec<Points>)>, _) =
        (standings.map(one_for_each_group).collect(), HashSet::new());
    let mut groups: Vec<&Points> =
        solvers.iter().flat_map(|it| &it.1).filter(|it| seen.insert(&it.group)).collect();
    let Some(total_max) = groups.first().map(|it| it.total_max) else { return Vec::new() };
    groups.retain(|it| !it.group.is_empty());

    let titles = groups.iter().map(|it| it.group.strip_prefix("secret/").unwrap_or(&it.group));
    let mut lines = vec![
        ["score"].into_iter().chain(titles).chain(["total"]).map(|it| paint(FAINT, it)).collect(),
    ];
    let maxima: Vec<Option<f64>> =
        groups.iter().map(|it| it.group_max).chain([total_max]).collect();
    if maxima.iter().any(Option::is_some) {
        let figures = maxima.iter().map(|it| it.map(show_score).unwrap_or_default());
        lines.push(
            ["out of".into()].into_iter().chain(figures).map(|it| paint(FAINT, it)).collect(),
        );
    }
    for (solver, points) in &solvers {
        let own = || points.iter();
        let in_group = |group: &&Points| own().find(|it| it.group == group.group)?.group_score;
        let scores = groups.iter().map(in_group).chain([own().find_map(|it| it.total_score)]);
        let cells = scores.zip(&maxima).map(|(score, &most)| cell(score, most));
        lines.push([solver.clone()].into_iter().chain(cells).collect());
    }
    lines
}

fn cell(score: Option<f64>, most: Option<f64>) -> String {
    match (score, most) {
        (None, _) => paint(FAINT, "?"),
        (Some(score), None | Some(0.0)) => show_score(score),
        (Some(score), Some(most)) if is_same_score(score, most) => paint(GOOD, show_score(score)),
        (Some(score), Some(_)) => paint(if score > 0.0 { ODD } else { BAD }, show_score(score)),
    }
}

pub fn group_table(standings: impl Iterator<Item = SolverSummary>) -> String {
    let lines = by_group(standings);
    let Some(titles) = lines.first() else { return String::new() };
    let mut table = Table::new(&Vec::from_iter(1..titles.len()));
    lines.into_iter().for_each(|line| table.row(line));
    format!("\n{table}")
}

pub fn ranking(
    problem: &str,
    relative_scores: &[RelativeScore],
    cases: usize,
    objective: Objective,
) -> String {
    let mut table = Table::new(&[0, 2, 3, 4, 5]);
    table.row(
        ["rank", "solver", "relative", "best on", "no score on", "sum"].map(|it| paint(FAINT, it)),
    );
    for merit in relative_scores {
        let [place, best_on, failed_on] =
            [rank(merit, relative_scores), merit.best_on, merit.failed_on].map(|it| it.to_string());
        let relative = format!("{:.2}%", merit.relative * 100.0);
        table.row([
            place,
            merit.solver.into(),
            relative,
            best_on,
            failed_on,
            show_score(merit.sum),
        ]);
    }
    let better = if objective == Objective::Max { "higher" } else { "lower" };
    let facts = format!("{}, {better} is better", counted(cases, "case"));
    let legend = "Each case counts relative to the best score on it, and a failed one as 0.";
    format!(
        "\n{}  {}\n{table}  {}\n",
        paint(STRONG, problem),
        paint(FAINT, facts),
        paint(FAINT, legend)
    )
}
