//! The regression gate: what got worse?

use std::collections::BTreeSet;

use super::{overview, run, scores};
use crate::analysis::{Allowed, reasons_incomplete};
use crate::model::{Conclusion, Finding, Ratio, Report};
use crate::report::html::block::{Block, Role, Table};
use crate::report::html::cell::Cell;
use crate::report::html::link::Link;
use crate::report::html::problem::ProblemReport;
use crate::report::html::ratios::{self, RatioBars};
use crate::report::html::tone::Tone;
use crate::report::html::{findings, solvers};
use crate::text::counted;

const WORSE: &str = "What got worse";
const OTHER_CHANGES: &str = "Other changes";

pub fn answer(report: &Report, problems: &[ProblemReport], allowed: Allowed) -> String {
    let worse = report.regressions().map(|finding| (&finding.problem, &finding.solver));
    let worse = BTreeSet::from_iter(worse);
    let mut all_solvers = problems.iter().flat_map(|problem| &problem.solvers);
    let is_slower = |ratio: &Ratio| ratio.conclusion == Conclusion::Slower;
    match worse.first() {
        Some((_, solver)) if worse.len() == 1 && !solver.is_empty() => {
            format!("{solver} got worse.")
        }
        Some(_) => format!("{} got worse.", counted(worse.len(), "solver")),
        None if all_solvers.any(|solver| solver.outcome().is_failure()) => run::conclusion(report),
        None if !reasons_incomplete(report, allowed).is_empty() => {
            "The gate could not check everything.".into()
        }
        None if report.ratios.iter().any(is_slower) => {
            "Nothing got worse by more than is allowed.".into()
        }
        None => "Nothing got worse.".into(),
    }
}

pub fn overview(report: &Report, problems: &[ProblemReport]) -> Vec<Option<Block>> {
    let others = report.findings.iter().filter(|finding| is_other_change(finding));
    vec![
        findings::of_run(WORSE, report.regressions(), report, problems),
        speeds(problems),
        overview::table(problems),
        findings::of_run(OTHER_CHANGES, others, report, problems),
    ]
}

fn is_other_change(finding: &Finding) -> bool {
    !finding.is_regression && !finding.is_routine
}

pub fn blocks(problem: &ProblemReport) -> Vec<Option<Block>> {
    let all = || problem.findings.iter().copied();
    vec![
        findings::of_problem(WORSE, all().filter(|finding| finding.is_regression)),
        run::shortfalls(problem),
        speeds(std::slice::from_ref(problem)),
        run::first_failure(problem),
        findings::of_problem(OTHER_CHANGES, all().filter(|finding| is_other_change(finding))),
        solvers::table(problem),
        scores::ranking(problem),
        scores::by_group(problem),
        findings::of_problem("Findings", all().filter(|finding| finding.is_routine)),
        run::grid(problem),
        run::time_chart(problem),
    ]
}

/// Each changed solver's ratio to its old version, the highest first.
fn speeds(problems: &[ProblemReport]) -> Option<Block> {
    let mut all = Vec::new();
    for problem in problems {
        all.extend(problem.ratios.iter().map(|&ratio| (problem, ratio)));
    }
    let median = |ratio: &Ratio| ratio.estimate.map_or(0.0, |estimate| estimate.median);
    all.sort_by(|(_, one), (_, other)| median(other).total_cmp(&median(one)));
    let mut table = Table::new(
        "Speed against the old version",
        [
            ("solver", Role::Name),
            ("speed", Role::Result),
            ("problem", Role::Text),
            ("ratio", Role::Number),
            ("", Role::Bar),
            ("bounds", Role::Text),
            ("against", Role::Text),
        ],
    );
    let bars = RatioBars::new(all.iter().filter_map(|(_, ratio)| ratio.estimate));
    for &(problem, ratio) in &all {
        let is_its_regression =
            |finding: &&Finding| finding.is_regression && finding.solver == ratio.solver;
        let tone = match ratio.conclusion {
            Conclusion::Slower if problem.findings.iter().any(is_its_regression) => Tone::Bad,
            conclusion => ratios::tone(conclusion),
        };
        let [median, bounds] = ratios::numbers(ratio.estimate, ratio.metric);
        table.row([
            Cell::link(&ratio.solver, Link::to_solver(problem.name, &ratio.solver)),
            Cell::badge(ratio.conclusion.code(), tone),
            Cell::optional((problems.len() > 1).then_some(problem.title)),
            median,
            bars.cell(ratio.estimate, tone),
            bounds,
            Cell::text(&ratio.reference),
        ]);
    }
    let noun = all.first()?.1.metric.noun();
    table.finish(format!(
        "The ratio is of the {noun}, new to old. The line is at 1, and the bracket shows the bounds."
    ))
}
