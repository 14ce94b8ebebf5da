//! How each of a problem's solvers did.

use std::collections::BTreeMap;

use super::block::{Block, Role, Table};
use super::cell::{Bar, Cell};
use super::link::Link;
use super::problem::ProblemReport;
use super::tone::{Badge, Tone};
use crate::analysis::SolverSummary;
use crate::model::{Conclusion, Ratio, TestResult, Verdict};
use crate::report::failure::needs_attention;
use crate::report::outcome::ShownOutcome;
use crate::units::{show_duration, show_size};

/// Where the time limit lies on a bar, which leaves room for a run that exceeds it.
const LIMIT_ON_BAR: f64 = 0.85;

/// A row for each solver, the worst first.
pub fn table(problem: &ProblemReport) -> Option<Block> {
    make_table(problem, true)
}

/// The same for a page that shows the expected verdicts elsewhere.
pub fn table_without_expected(problem: &ProblemReport) -> Option<Block> {
    make_table(problem, false)
}

fn make_table(problem: &ProblemReport, with_expected: bool) -> Option<Block> {
    let mut table = Table::new(
        "Solvers",
        [
            ("solver", Role::Name),
            ("result", Role::Result),
            ("verdicts", Role::Text),
            ("expected", Role::Text),
            ("slowest", Role::Number),
            ("against the limit", Role::Bar),
            ("on case", Role::Text),
            ("total", Role::Number),
            ("memory", Role::Number),
        ],
    );
    let has_expectations =
        with_expected && problem.solvers.iter().any(|solver| solver.expected().allows_failure());
    for (solver, result) in worst_first(problem) {
        let totals = solver.totals();
        let slowest = totals.as_ref().map(|totals| totals.slowest);
        table.row([
            name(solver),
            Cell::Badges { badges: vec![result] },
            verdicts(solver.results.iter()),
            Cell::optional(has_expectations.then(|| solver.expected().in_brief())),
            Cell::optional(slowest.map(|(_, usage)| show_duration(usage.cpu))),
            slowest.map_or(Cell::EMPTY, |(result, _)| limit_bar(result)),
            slowest
                .map_or(Cell::EMPTY, |(result, _)| Cell::link(&result.case, Link::to_row(result))),
            Cell::optional(totals.as_ref().map(|totals| show_duration(totals.cpu))),
            Cell::optional(totals.as_ref().map(|totals| show_size(totals.peak_memory))),
        ]);
    }
    table.finish("")
}

/// The solvers, each with its result.
pub fn worst_first<'a>(problem: &'a ProblemReport) -> Vec<(&'a SolverSummary, Badge)> {
    let mut solvers = Vec::new();
    for (solver, &outcome) in problem.solvers.iter().zip(&problem.outcomes) {
        solvers.push((solver, result(problem, solver, outcome)));
    }
    solvers.sort_by_key(|(_, result)| result.tone);
    solvers
}

/// The terminal's word for an outcome. But a solver that the gate has found to be slower is not
/// `ok`, even where that is allowed.
fn result(problem: &ProblemReport, summary: &SolverSummary, outcome: ShownOutcome) -> Badge {
    let TestResult { solver, change, .. } = summary.first();
    let is_slower =
        |ratio: &&Ratio| ratio.solver == *solver && ratio.conclusion == Conclusion::Slower;
    let tone = match outcome {
        ShownOutcome::Failed | ShownOutcome::NotCaught | ShownOutcome::Regressed => Tone::Bad,
        ShownOutcome::Incomplete | ShownOutcome::Known => Tone::Warn,
        ShownOutcome::AsExpected if change.is_some() && problem.ratios.iter().any(is_slower) => {
            return Badge::new(Conclusion::Slower.code(), Tone::Warn);
        }
        ShownOutcome::AsExpected => Tone::Good,
    };
    Badge::new(outcome.word(), tone)
}

/// The first result that should not be as it is.
pub fn first_failure<'a>(problem: &'a ProblemReport) -> Option<&'a TestResult> {
    problem.rows().find(|result| needs_attention(result))
}

/// The solver's name, as a link to its rows.
pub fn name(solver: &SolverSummary) -> Cell {
    let TestResult { problem, solver, .. } = solver.first();
    Cell::link(solver, Link::to_solver(problem, solver))
}

/// The count of each verdict. A failure has its colour only if one with that verdict was not expected.
pub fn verdicts<'a>(results: impl Iterator<Item = &'a TestResult>) -> Cell {
    let mut counts: BTreeMap<Verdict, (usize, Tone)> = BTreeMap::new();
    for result in results {
        let tone = match Tone::of_verdict(result.verdict) {
            tone if !result.verdict.is_failure() || result.is_unexpected() => tone,
            _ if result.expected.is_violated_by(result.verdict) => Tone::Warn,
            _ => Tone::Expected,
        };
        let (count, worst) = counts.entry(result.verdict).or_insert((0, tone));
        *count += 1;
        *worst = tone.min(*worst);
    }
    let badge = |(verdict, (count, tone))| Badge::new(format!("{count} {verdict}"), tone);
    Cell::Badges { badges: counts.into_iter().map(badge).collect() }
}

/// The fraction of its time limit that a test run used.
pub fn used_fraction(result: &TestResult) -> Option<f64> {
    Some(result.usage.as_ref()?.cpu.div_duration_f64(result.time_limit?))
}

/// A bar of a test run's time, with a line at its limit.
pub fn limit_bar(result: &TestResult) -> Cell {
    let Some(fraction) = used_fraction(result) else { return Cell::EMPTY };
    let tone = match result.verdict {
        Verdict::TimeLimit if result.is_unexpected() => Tone::Bad,
        Verdict::TimeLimit => Tone::Expected,
        _ => Tone::Plain,
    };
    Bar::new(fraction * LIMIT_ON_BAR, tone).with_mark(LIMIT_ON_BAR).cell()
}
