//! `ojrun history`: which commits broke a case or changed the speed?

use std::collections::BTreeMap;

use crate::model::{HistoryRow, Report, Step};
use crate::report::history::counts;
use crate::report::html::block::{Block, Colour, Role, Table};
use crate::report::html::cell::Cell;
use crate::report::html::chart::{Axis, Chart, Line, Mark, Point};
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::scale::Scale;
use crate::report::html::tone::{Badge, Tone};
use crate::report::html::{findings, ratios};

fn tone(step: Step) -> Tone {
    match step {
        Step::Breaks | Step::Slower => Tone::Bad,
        Step::Fixes | Step::Faster => Tone::Good,
        Step::Same | Step::Unclear => Tone::Plain,
    }
}

pub fn overview(report: &Report, problems: &[ProblemReport]) -> Vec<Option<Block>> {
    let mut table = Table::new(
        "Problems, worst first",
        [("problem", Role::Name), ("changes", Role::Text), ("versions", Role::Number)],
    );
    let mut rows = Vec::new();
    for problem in problems {
        let counts = counts(problem.history.iter().copied()).into_iter();
        rows.push((
            problem,
            Vec::from_iter(counts.map(|(step, words)| Badge::new(words, tone(step)))),
        ));
    }
    rows.sort_by_key(|(_, counts)| counts.first().map_or(Tone::Plain, |count| count.tone));
    for (problem, badges) in rows {
        let name = Cell::link(problem.title, Link::to_problem(problem.name));
        table.row([name, Cell::Badges { badges }, Cell::text(problem.solvers.len())]);
    }
    vec![table.finish(""), findings::of_run("Findings", &report.findings, report, problems)]
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let mut by_solver: BTreeMap<&str, Vec<&HistoryRow>> = BTreeMap::new();
    for row in &problem.history {
        by_solver.entry(&row.solver).or_default().push(row);
    }
    let mut blocks = vec![findings::of_problem("Findings", problem.findings.iter().copied())];
    for versions in by_solver.values() {
        blocks.extend([chart(versions), commits(problem, versions)]);
    }
    blocks.push(Some(Block::Grid { title: "Versions and cases".into(), colour: Colour::Verdict }));
    blocks
}

fn link(row: &HistoryRow) -> Link {
    Link::to_solver(&row.problem, &row.commit.version_name(&row.solver))
}

/// One solver's ratio over the commits, unless fewer than two were timed.
fn chart(versions: &[&HistoryRow]) -> Option<Block> {
    let timed = Vec::from_iter(versions.iter().filter_map(|&row| Some((row, row.estimate?))));
    let [(first, _), _, ..] = timed[..] else { return None };
    let mut extremes = Vec::new();
    for (_, estimate) in &timed {
        let (low, high) = estimate.bounds.unwrap_or((estimate.median, estimate.median));
        extremes.extend([low, high]);
    }
    let lowest = extremes.iter().copied().fold(1.0, f64::min);
    let y = Scale::of_ratios(lowest, extremes.into_iter().fold(1.0, f64::max));
    let ticks = versions.iter().map(|row| (row.commit.number as f64, row.commit.short_hash()));
    let ticks = Vec::from_iter(ticks);
    let (start, end) = (ticks.first()?.0, ticks.last()?.0);
    let margin = (end - start) / 40.0;
    let x = Scale::linear(start - margin, end + margin, ticks);

    let mut x_axis = Axis::new("commit, the oldest first", &x);
    for row in versions {
        if let Some(step) = row.step.filter(|&step| tone(step) != Tone::Plain) {
            let label = format!("{}: {}", step.code(), row.commit.subject);
            let place = x.place(row.commit.number as f64);
            x_axis.marks.push(Mark { place, label, tone: tone(step) });
        }
    }
    let mut points = Vec::new();
    for &(row, estimate) in &timed {
        points.push(Point {
            x: x.place(row.commit.number as f64),
            y: y.place(estimate.median),
            bounds: estimate.bounds.map(|(low, high)| (y.place(low), y.place(high))),
            is_failure: row.failures.is_some_and(|failures| failures > 0),
            text: format!("{}: {:.3}×", row.commit.title(), estimate.median),
            link: link(row),
        });
    }
    Some(Block::Chart(Chart {
        title: format!("{} over the commits", first.solver),
        caption: "The band shows the bounds. A cross is a version that fails a case.".into(),
        x: x_axis,
        y: Axis::new(&format!("{}, relative to the first version", first.metric.noun()), &y),
        lines: vec![Line { name: first.solver.clone(), points }],
    }))
}

fn commits(problem: &ProblemReport, versions: &[&HistoryRow]) -> Option<Block> {
    let mut table = Table::new(
        &format!("Commits of {}", versions.first()?.solver),
        [
            ("commit", Role::Name),
            ("step", Role::Result),
            ("date", Role::Text),
            ("ratio", Role::Number),
            ("bounds", Role::Text),
            ("failures", Role::Number),
        ],
    );
    for row in versions {
        let HistoryRow { commit, solver, .. } = row;
        let name = format!("{} {}", commit.short_hash(), commit.subject);
        let has_rows = problem.solver(&commit.version_name(solver)).is_some();
        let [ratio, bounds] = if row.step.is_none() && row.estimate.is_some() {
            ratios::of_reference()
        } else {
            ratios::numbers(row.estimate, row.metric)
        };
        table.row([
            if has_rows { Cell::link(&name, link(row)) } else { Cell::Text(name) },
            row.step.map_or(Cell::EMPTY, |step| Cell::badge(step.code(), tone(step))),
            Cell::text(commit.date.get(..10).unwrap_or(&commit.date)),
            ratio,
            bounds,
            row.failures.map_or(Cell::text("not built"), Cell::text),
        ]);
    }
    table.finish("")
}
