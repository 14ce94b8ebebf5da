//! The tables at the end of a run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::scores;
use super::style::{self, BAD, FAINT, GOOD, ODD, STRONG, paint};
use super::table::Table;
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Finding, Report, Results, Verdict};
use crate::text::{counted, listed, problem_prefix};
use crate::units::{show_duration, show_limit, show_size};

pub const TITLES: [&str; 8] =
    ["solver", "verdicts", "total", "slowest", "on case", "memory", "expected", "result"];

/// The most solvers that a problem's table shows. With more, it shows only `NOTABLE_SOLVERS`.
pub const MOST_SOLVERS: usize = 30;
const NOTABLE_SOLVERS: usize = 15;
const MOST_FINDINGS: usize = 60;

/// One table for each problem, with a row for each solver.
pub fn tables(results: &Results, in_full: bool) -> String {
    results.by_problem().map(|(problem, results)| table(problem, &results, in_full)).collect()
}

fn table(problem: &str, results: &Results, in_full: bool) -> String {
    let solvers = results.parts();
    let (shown, others) = if in_full || solvers.len() <= MOST_SOLVERS {
        (Vec::from_iter(0..solvers.len()), String::new())
    } else {
        notable(results)
    };
    let summaries = || shown.iter().map(|&index| SolverSummary { results: solvers[index].load() });
    let mut table = Table::new(&[2, 3, 5]);
    table.row(TITLES.map(|title| paint(FAINT, title)));
    let mut unmet_lines = String::new();
    for summary in summaries() {
        table.row(cells(&summary));
        if let Some(unmet) = summary.unmet() {
            let solver = &summary.first().solver;
            unmet_lines += &format!("  {}{solver} {unmet}.\n", paint(BAD.bold(), "FAILED  "));
        }
    }
    let facts = paint(FAINT, facts(results));
    let scores = scores::group_table(summaries());
    format!("\n{}  {facts}\n{table}{others}{scores}{unmet_lines}", paint(STRONG, problem))
}

/// What follows a problem's name, such as `3 cases, time limit 2 s`.
fn facts(results: &Results) -> String {
    let mut cases = 0;
    let mut limits = BTreeSet::new();
    let mut is_debug = false;
    for summary in SolverSummary::all(results) {
        cases = cases.max(summary.results.len());
        limits.extend(summary.results.iter().filter_map(|result| result.time_limit));
        is_debug |= summary.first().is_debug;
    }
    let mut text = counted(cases, "case");
    match (limits.pop_first().map(show_limit), limits.pop_last().map(show_limit)) {
        (Some(low), Some(high)) => text += &format!(", time limits {low} to {high}"),
        (Some(only), None) => text += &format!(", time limit {only}"),
        (None, _) => {}
    }
    if is_debug { text + ", debug builds" } else { text }
}

/// The indexes of the solvers that did worst, or else are slowest, and a line about the others.
fn notable(results: &Results) -> (Vec<usize>, String) {
    let mut ranked = Vec::new();
    for (index, summary) in SolverSummary::all(results).enumerate() {
        let outcome = summary.outcome();
        let failures = summary.results.iter().filter(|result| result.is_unexpected()).count();
        let cpu = summary.totals().map(|totals| totals.cpu);
        let key = (outcome == SolverOutcome::AsExpected, Reverse((failures, cpu)));
        ranked.push((key, index, outcome));
    }
    ranked.sort_by_key(|&(key, ..)| key);
    let others = ranked.split_off(NOTABLE_SOLVERS);
    let good = others.iter().filter(|(.., outcome)| *outcome == SolverOutcome::AsExpected).count();
    let failed = others.iter().filter(|(.., outcome)| outcome.is_failure()).count();
    let mut kinds = Vec::new();
    for (count, word) in [(good, "ok"), (failed, "failed"), (others.len() - good - failed, "other")]
    {
        if count > 0 {
            kinds.push(format!("{count} {word}"));
        }
    }
    let line = format!(
        "  … and {} ({}); `--verbose` shows all, and `--grades FILE` lists their scores",
        counted(others.len(), "more solver"),
        listed(kinds)
    );
    let mut shown: Vec<usize> = ranked.iter().map(|&(_, index, _)| index).collect();
    shown.sort_unstable();
    (shown, paint(FAINT, line) + "\n")
}

/// A solver's row, with a cell for each of `TITLES`.
pub fn cells(summary: &SolverSummary) -> [String; TITLES.len()] {
    let [total, slowest, case, memory] = match summary.totals() {
        Some(totals) => {
            let (result, usage) = totals.slowest;
            let memory = show_size(totals.peak_memory);
            [show_duration(totals.cpu), show_duration(usage.cpu), result.case.clone(), memory]
        }
        None => Default::default(),
    };
    let style = match summary.outcome() {
        SolverOutcome::AsExpected => GOOD,
        SolverOutcome::Failed | SolverOutcome::UnexpectedPass => BAD.bold(),
        SolverOutcome::Known | SolverOutcome::Undecided => ODD,
    };
    let outcome = paint(style, outcome_word(summary.outcome()));
    let solver = summary.first().solver.clone();
    let verdicts = verdict_counts(&summary.counts());
    [solver, verdicts, total, slowest, case, memory, summary.expected().in_brief(), outcome]
}

pub fn outcome_word(outcome: SolverOutcome) -> &'static str {
    match outcome {
        SolverOutcome::AsExpected => "ok",
        SolverOutcome::Failed => "FAILED",
        SolverOutcome::UnexpectedPass => "DID NOT FAIL",
        SolverOutcome::Known => "known failure",
        SolverOutcome::Undecided => "incomplete",
    }
}

/// Counts of verdicts, as in `11 AC, 2 WA`.
pub fn verdict_counts(counts: &BTreeMap<Verdict, usize>) -> String {
    let painted = counts
        .iter()
        .map(|(&verdict, count)| paint(style::of_verdict(verdict), format!("{count} {verdict}")));
    painted.collect::<Vec<_>>().join(", ")
}

/// The findings, one to a line. If there are too many to show, regressions come first.
pub fn findings(findings: &[Finding]) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let mut sorted = Vec::from_iter(findings);
    let hidden = findings.len().saturating_sub(MOST_FINDINGS);
    if hidden > 0 {
        sorted.sort_by_key(|finding| !finding.is_regression);
    }
    let mut text = String::from("\n");
    for finding in sorted.into_iter().take(MOST_FINDINGS) {
        if finding.is_regression {
            text += &paint(BAD.bold(), "FAILED  ");
        }
        text +=
            &format!("{}{}.\n", paint(FAINT, problem_prefix(&finding.problem)), finding.message);
    }
    if hidden > 0 {
        text += &format!("… and {hidden} more; `--json FILE` lists them all.\n");
    }
    text
}

/// The line that separates one run from the next.
pub fn rule(title: &str) -> String {
    format!("\n{}\n", paint(STRONG, format!("──── {title} ────")))
}

/// The line that ends a command.
pub fn closing_line(report: &Report, effort: &str, written: &[String]) -> String {
    let files =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    format!("{} {effort}{files}\n", conclusion(report))
}

/// How the solvers did, in one sentence.
pub fn conclusion(report: &Report) -> String {
    if !report.history.is_empty() {
        return paint(
            STRONG,
            format!("A history of {}.", counted(report.results.parts().len(), "version")),
        );
    }
    let outcomes =
        Vec::from_iter(SolverSummary::all(&report.results).map(|solver| solver.outcome()));
    let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let solvers = counted(outcomes.len(), "solver");
    let failed = outcomes.iter().filter(|outcome| outcome.is_failure()).count();
    if failed > 0 {
        return paint(BAD.bold(), format!("{failed} of {solvers} did not do as expected."));
    }
    let regressions = report.regressions().count();
    if regressions > 0 {
        return paint(BAD.bold(), format!("{} above did not pass.", counted(regressions, "check")));
    }
    let good = count(SolverOutcome::AsExpected);
    let mut text = format!("{good} of {solvers} did as expected");
    if !report.incomplete.is_empty() {
        return paint(ODD.bold(), text + ", but the run is incomplete.");
    }
    for (outcome, words) in
        [(SolverOutcome::Known, "with known failures"), (SolverOutcome::Undecided, "undecided")]
    {
        if count(outcome) > 0 {
            text += &format!(", {} {words}", count(outcome));
        }
    }
    let style = if good == outcomes.len() { GOOD } else { ODD };
    paint(style.bold(), text + ".")
}
