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

/// Each solver's score in each group of one problem. The last column is the total.
pub struct GroupScores {
    /// Each column's title, and its maximum if it has one.
    pub columns: Vec<(String, Option<f64>)>,
    pub rows: Vec<(String, Vec<Score>)>,
}

pub struct Score {
    pub text: String,
    /// How much it is of the maximum, if both are known.
    pub share: Option<Share>,
}

#[derive(Clone, Copy)]
pub enum Share {
    All,
    Part,
    Nothing,
}

impl GroupScores {
    /// Returns `None` if the problem has no scores.
    pub fn of(summaries: impl Iterator<Item = SolverSummary>) -> Option<Self> {
        let mut solvers = Vec::new();
        for summary in summaries {
            let points = summary.results.iter().filter_map(|result| result.points.as_deref());
            let points = points.flat_map(|own| [own].into_iter().chain(&own.groups_without_rows));
            solvers.push((summary.first().solver.clone(), one_per_group(points)));
        }
        let mut groups = one_per_group(solvers.iter().flat_map(|(_, points)| points));
        let total_max = groups.first()?.total_max;
        groups.retain(|points| !points.group.is_empty());

        let mut columns = Vec::new();
        for Points { group, group_max, .. } in &groups {
            columns.push((group.strip_prefix("secret/").unwrap_or(group).into(), *group_max));
        }
        columns.push(("total".into(), total_max));
        let mut rows = Vec::new();
        for (solver, own) in solvers {
            let mut scores = Vec::new();
            for Points { group, group_max, .. } in &groups {
                let points = own.iter().find(|points| points.group == *group);
                scores.push(Score::new(points.and_then(|points| points.group_score), *group_max));
            }
            scores.push(Score::new(own.iter().find_map(|points| points.total_score), total_max));
            rows.push((solver, scores));
        }
        Some(Self { columns, rows })
    }

    /// The cells of a table in text: the titles, the maxima if there are any, and each solver's line.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let mut titles = vec![paint(FAINT, "score")];
        let mut maxima = vec![paint(FAINT, "out of")];
        for (title, most) in &self.columns {
            titles.push(paint(FAINT, title));
            maxima.push(paint(FAINT, most.map(show_score).unwrap_or_default()));
        }
        let mut lines = vec![titles];
        if self.columns.iter().any(|(_, most)| most.is_some()) {
            lines.push(maxima);
        }
        for (solver, scores) in &self.rows {
            lines.push(
                [solver.clone()].into_iter().chain(scores.iter().map(Score::painted)).collect(),
            );
        }
        lines
    }
}

fn one_per_group<'a>(all: impl Iterator<Item = &'a Points>) -> Vec<Points> {
    let mut seen = HashSet::new();
    all.filter(|points| seen.insert(&points.group)).cloned().collect()
}

impl Score {
    fn new(score: Option<f64>, most: Option<f64>) -> Self {
        let share = match (score, most) {
            (None, _) | (_, None | Some(0.0)) => None,
            (Some(score), Some(most)) if is_same_score(score, most) => Some(Share::All),
            (Some(score), _) => Some(if score > 0.0 { Share::Part } else { Share::Nothing }),
        };
        Self { text: score.map_or("?".into(), show_score), share }
    }

    fn painted(&self) -> String {
        match self.share {
            Some(Share::All) => paint(GOOD, &self.text),
            Some(Share::Part) => paint(ODD, &self.text),
            Some(Share::Nothing) => paint(BAD, &self.text),
            None => self.text.clone(),
        }
    }
}

pub fn group_table(summaries: impl Iterator<Item = SolverSummary>) -> String {
    let Some(scores) = GroupScores::of(summaries) else { return String::new() };
    let mut table = Table::new(&Vec::from_iter(1..=scores.columns.len()));
    for line in scores.lines() {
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
