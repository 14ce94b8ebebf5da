//! The chart of time against input size, with a line for each solver.

use std::collections::{BTreeMap, HashMap};

use super::block::Block;
use super::chart::{Axis, Chart, Line, Mark, Point};
use super::link::Link;
use super::problem::ProblemReport;
use super::scale::Scale;
use super::tone::Tone;
use crate::analysis::SolverSummary;
use crate::analysis::speed::show_cost;
use crate::model::{Metric, TestResult, Verdict};
use crate::text::counted;
use crate::units::{show_limit, show_size};

/// The number of colours that the page has for lines.
const MOST_LINES: usize = 8;
const MOST_POINTS: usize = 24;
/// The largest input must be this many times the smallest for size to be an axis.
const LEAST_SPAN: u64 = 4;

/// One solver's seconds or instructions on one case.
struct Measurement<'a> {
    result: &'a TestResult,
    size: u64,
    cost: f64,
}

/// The chart of these solvers, if the inputs differ enough in size.
pub fn by_size(
    problem: &ProblemReport,
    solvers: &[&SolverSummary],
    metric: Metric,
) -> Option<Block> {
    let lines = measure(problem, solvers, metric);
    let sizes = || lines.iter().flatten().map(|measured| measured.size.max(1));
    let (smallest, largest) = (sizes().min()?, sizes().max()?);
    if largest / smallest < LEAST_SPAN {
        return None;
    }
    let scale = Scale::of_sizes(smallest, largest);
    let title = format!("{} against input size", capitalised(metric));
    let place = |measured: &Measurement| scale.place(measured.size.max(1) as f64);
    let mut chart = chart(title, Axis::new("input size", &scale), &lines, place, metric)?;
    chart.caption =
        "Both axes are logarithmic. Of cases of about the same size, the slowest is shown.".into();
    Some(finish(chart, solvers.len()))
}

/// The chart with the cases side by side, in the order of the first solver's cost.
pub fn by_case(
    problem: &ProblemReport,
    solvers: &[&SolverSummary],
    metric: Metric,
) -> Option<Block> {
    let lines = measure(problem, solvers, metric);
    let mut first = Vec::from_iter(lines.first().filter(|line| line.len() > 1)?);
    first.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let mut positions = HashMap::new();
    let mut ticks = Vec::new();
    for measured in first.into_iter().chain(lines.iter().flatten()) {
        let case = &measured.result.case;
        if !positions.contains_key(case) {
            positions.insert(case, ticks.len() as f64);
            ticks.push((ticks.len() as f64, case.clone()));
        }
    }
    let end = ticks.len() as f64 - 0.75;
    let step = ticks.len().div_ceil(MOST_POINTS);
    let scale = Scale::linear(-0.25, end, ticks.into_iter().step_by(step).collect());
    let title = format!("{} by case", capitalised(metric));
    let place = |measured: &Measurement| scale.place(positions[&measured.result.case]);
    let mut chart = chart(title, Axis::new("case", &scale), &lines, place, metric)?;
    chart.caption =
        "The inputs are of about the same size, so the cases are in the order of their cost."
            .into();
    Some(finish(chart, solvers.len()))
}

fn capitalised(metric: Metric) -> &'static str {
    if metric == Metric::Instructions { "Instructions" } else { "CPU time" }
}

/// The measurements of each of the first solvers that has any. A timing replaces the single run.
fn measure<'a>(
    problem: &ProblemReport,
    solvers: &[&'a SolverSummary],
    metric: Metric,
) -> Vec<Vec<Measurement<'a>>> {
    let mut lines = Vec::new();
    for solver in solvers.iter().take(MOST_LINES) {
        let timing = problem.timing(&solver.first().solver);
        let timed = timing.iter().flat_map(|timing| &timing.cases);
        let timed: HashMap<&str, f64> = timed.map(|timed| (&*timed.case, timed.cost)).collect();
        let mut line = Vec::new();
        for result in solver.results.iter() {
            let single = result.usage.as_ref().and_then(|usage| metric.of(usage));
            let cost = timed.get(&*result.case).copied().or(single);
            if let (Some(size), Some(cost)) = (result.input_bytes, cost) {
                line.push(Measurement { result, size, cost });
            }
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

fn chart(
    title: String,
    x: Axis,
    lines: &[Vec<Measurement>],
    place: impl Fn(&Measurement) -> f64,
    metric: Metric,
) -> Option<Chart> {
    let slowest_of_each = Vec::from_iter(lines.iter().map(|line| slowest_nearby(line, &place)));
    let costs = || slowest_of_each.iter().flatten().map(|measured| measured.cost);
    let (least, most) = (costs().reduce(f64::min)?, costs().reduce(f64::max)?);
    let mut limits = lines.iter().flatten().map(|measured| measured.result.time_limit);
    let first_limit = limits.next()?;
    let common_limit = first_limit.filter(|_| limits.all(|limit| limit == first_limit));
    // A limit far above every run would flatten the lines.
    let limit =
        common_limit.filter(|limit| metric == Metric::Cpu && limit.as_secs_f64() < 10.0 * most);
    let scale = Scale::of_costs(least, most.max(limit.unwrap_or_default().as_secs_f64()), metric);
    let mut y = Axis::new(metric.noun(), &scale);
    y.marks.extend(limit.map(|limit| Mark {
        place: scale.place(limit.as_secs_f64()),
        label: format!("time limit {}", show_limit(limit)),
        tone: Tone::Bad,
    }));

    let mut chart = Chart { title, caption: String::new(), x, y, lines: Vec::new() };
    for line in slowest_of_each {
        let mut points = Vec::new();
        for &measured in &line {
            let Measurement { result, size, cost } = *measured;
            let TestResult { case, verdict, .. } = result;
            points.push(Point {
                x: place(measured),
                y: scale.place(cost),
                bounds: None,
                is_failure: verdict.is_failure() && *verdict != Verdict::Partial,
                text: format!(
                    "case {case}, {}: {verdict} in {}",
                    show_size(size),
                    show_cost(cost, metric)
                ),
                link: Link::to_row(result),
            });
        }
        chart.lines.push(Line { name: line[0].result.solver.clone(), points });
    }
    Some(chart)
}

/// The slowest measurement in each of `MOST_POINTS` parts of the axis, from left to right.
fn slowest_nearby<'a, 'r>(
    line: &'a [Measurement<'r>],
    place: impl Fn(&Measurement) -> f64,
) -> Vec<&'a Measurement<'r>> {
    let mut parts: BTreeMap<usize, &Measurement> = BTreeMap::new();
    for measured in line {
        let slowest =
            parts.entry((place(measured) * MOST_POINTS as f64) as usize).or_insert(measured);
        if measured.cost > slowest.cost {
            *slowest = measured;
        }
    }
    parts.into_values().collect()
}

/// Adds to the caption what the lines alone do not say.
fn finish(mut chart: Chart, solvers: usize) -> Block {
    if chart.lines.iter().flat_map(|line| &line.points).any(|point| point.is_failure) {
        chart.caption += " A cross is a failure.";
    }
    if solvers > MOST_LINES {
        chart.caption += &format!(" It leaves out {}.", counted(solvers - MOST_LINES, "solver"));
    }
    Block::Chart(chart)
}
