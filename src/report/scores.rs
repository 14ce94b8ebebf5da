//! Tables of scores: each solver by group, and the ranking of an optimisation problem.

use std::collections::HashSet;

use super::ranking::ratio_cells;
use super::style::{BAD, FAINT, GOOD, ODD, paint};
use super::table::Table;
use crate::analysis::SolverSummary;
use crate::analysis::relative_score::ScoreRanking;
use crate::model::{Objective, Points, Ratio};
use crate::text::counted;
use crate::units::{is_same_score, show_score};

/// The cells of one problem's score table: the titles, the maxima, and a line for each solver.
/// Empty if the problem has no scores.
pub fn by_group(summaries: impl Iterator<Item = SolverSummary>) -> Vec<Vec<String>> {
    let mut solvers = Vec::new();
    for summary in summaries {
        let points = summary.results.iter().filter_map(|result| result.points.as_deref());
        let points = points.flat_map(|own| [own].into_iter().chain(&own.groups_without_rows));
        solvers.push((summary.first().solver.clone(), one_per_group(points)));
    }
    let mut groups = one_per_group(solvers.iter().flat_map(|(_, points)| points));
    let Some(&Points { total_max, .. }) = groups.first() else { return Vec::new() };
    groups.retain(|points| !points.group.is_empty());

    let mut titles = vec![paint(FAINT, "score")];
    let mut maxima = vec![paint(FAINT, "out of")];
    for Points { group, group_max, .. } in &groups {
        titles.push(paint(FAINT, group.strip_prefix("secret/").unwrap_or(group)));
        maxima.push(paint(FAINT, group_max.map(show_score).unwrap_or_default()));
    }
    titles.push(paint(FAINT, "total"));
    maxima.push(paint(FAINT, total_max.map(show_score).unwrap_or_default()));
    let mut lines = vec![titles];
    if total_max.is_some() || groups.iter().any(|points| points.group_max.is_some()) {
        lines.push(maxima);
    }
    for (solver, own) in solvers {
        let mut line = vec![solver];
        for Points { group, group_max, .. } in &groups {
            let points = own.iter().find(|points| points.group == *group);
            line.push(cell(points.and_then(|points| points.group_score), *group_max));
        }
        line.push(cell(own.iter().find_map(|points| points.total_score), total_max));
        lines.push(line);
    }
    lines
}

fn one_per_group<'a>(all: impl Iterator<Item = &'a Points>) -> Vec<Points> {
    let mut seen = HashSet::new();
    all.filter(|points| seen.insert(&points.group)).cloned().collect()
}

fn cell(score: Option<f64>, most: Option<f64>) -> String {
    match (score, most) {
        (None, _) => paint(FAINT, "?"),
        (Some(score), None | Some(0.0)) => show_score(score),
        (Some(score), Some(most)) if is_same_score(score, most) => paint(GOOD, show_score(score)),
        (Some(score), Some(_)) => paint(if score > 0.0 { ODD } else { BAD }, show_score(score)),
    }
}

pub fn group_table(summaries: impl Iterator<Item = SolverSummary>) -> String {
    let lines = by_group(summaries);
    let Some(titles) = lines.first() else { return String::new() };
    let mut table = Table::new(&Vec::from_iter(1..titles.len()));
    for line in lines {
        table.row(line);
    }
    format!("\n{table}")
}

/// The ranking as a table. `ratios` are in the same order.
pub fn ranking(problem: &str, ranking: &ScoreRanking, ratios: &[Ratio]) -> String {
    let cases = ranking.order.first().map_or(0, |entry| entry.fractions.len());
    let has_dropped = ranking.order.iter().any(|entry| entry.cases < cases);
    let mut table = Table::new(&[0, 2, 3, 4, 5, 6, 8]).with_optional(&[3, 5, 4]);
    let titles = ["rank", "solver", "relative", "best on", "no score on", "sum", "ratio", "bounds"];
    table.titles(titles.into_iter().chain(has_dropped.then_some("cases")));
    for (entry, ratio) in ranking.order.iter().zip(ratios) {
        let mut cells = vec![
            ranking.rank(entry).to_string(),
            entry.solver.into(),
            format!("{:.2}%", entry.relative * 100.0),
            entry.best_on.to_string(),
            entry.failed_on.to_string(),
            show_score(entry.sum),
        ];
        if ratio.solver == ratio.reference {
            cells.extend(["1".into(), "reference".into()]);
        } else {
            cells.extend(ratio_cells(ratio.estimate, ratio.metric));
        }
        cells.extend(has_dropped.then(|| entry.cases.to_string()));
        table.row(cells);
    }
    let better = if ranking.objective == Objective::Max { "higher" } else { "lower" };
    let facts = format!("{}, {better} is better", counted(cases, "case"));
    let mut legend =
        "Each case counts relative to the best score on it, and a failed one as 0.".to_owned();
    if has_dropped {
        legend += " A ratio is on the cases that both ran.";
    }
    table.captioned(problem, &facts, &legend)
}
