//! What the end of a run shows: how each problem and solver did, and the findings.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::outcome::{self, Regressed};
use super::style::{BAD, FAINT, STRONG, paint, verdict_counts};
use super::table::Table;
use super::{catches, limit_range, overview, scores, width};
use crate::analysis::limit_range::LimitRange;
use crate::analysis::{SolverOutcome, SolverSummary};
use crate::model::{Expectation, Finding, Report, Results};

use crate::text::{as_sentence, counted, listed, problem_prefix};
use crate::units::{show_duration, show_limit, show_size};

pub const TITLES: [&str; 8] =
    ["result", "solver", "verdicts", "expected", "slowest", "on case", "total", "memory"];
/// The columns of `TITLES` that are aligned to the right, and those that a narrow screen leaves out.
const NUMBERS: [usize; 3] = [4, 6, 7];
const OPTIONAL: [usize; 4] = [6, 7, 5, 4];
const EXPECTED: usize = 3;

/// The most solvers that a problem's table shows. With more, it shows only `NOTABLE_SOLVERS`.
pub const MOST_SOLVERS: usize = 30;
const NOTABLE_SOLVERS: usize = 15;
const MOST_FINDINGS: usize = 60;

/// One problem gets a table of its solvers. Several get a line each, and then a table of the solvers
/// that did not do as expected, unless everything is wanted `in_full`.
pub fn tables(report: &Report, in_full: bool) -> String {
    let regressed = Regressed::of(report);
    let has_several = report.results.by_problem().nth(1).is_some();
    let mut text = if has_several { overview::table(report, &regressed) } else { String::new() };
    for (name, results) in report.results.by_problem() {
        let problem = ProblemView {
            title: report.title_of(name),
            results,
            regressed: &regressed,
            is_history: !report.history.is_empty(),
        };
        if in_full || !has_several {
            text += &problem.all_solvers(in_full);
        } else {
            text += &problem.surprises();
        }
    }
    // A single line stays together with the conclusion.
    if text.trim().contains('\n') { text + "\n" } else { text }
}

struct ProblemView<'a> {
    title: &'a str,
    results: Results,
    regressed: &'a Regressed<'a>,
    /// Whether its solvers are versions, which may fail but are not wrong on purpose.
    is_history: bool,
}

impl ProblemView<'_> {
    fn all_solvers(&self, in_full: bool) -> String {
        let all = Vec::from_iter(0..self.results.parts().len());
        let first = self.summary(0);
        if all.len() == 1 {
            return self.one_line(&first) + &scores::group_table([first].into_iter());
        }
        if self.is_history || (all.len() > MOST_SOLVERS && !in_full) {
            return self.table(all, in_full);
        }
        let mut for_setter = catches::describe(&self.results, in_full);
        for_setter.extend(LimitRange::of(&self.results).as_ref().map(limit_range::describe));
        let gap = if for_setter.is_empty() { "" } else { "\n" };
        self.table(all, in_full) + gap + &for_setter
    }

    fn surprises(&self) -> String {
        let mut surprising = Vec::new();
        for (index, summary) in SolverSummary::all(&self.results).enumerate() {
            if !self.regressed.is_ok(&summary) {
                surprising.push(index);
            }
        }
        match (&surprising[..], self.results.parts().len()) {
            ([], _) => String::new(),
            // The problem's own line has the verdicts of its only solver.
            (_, 1) => shortfall_line(&self.summary(0)),
            _ => {
                let mut text = self.table(surprising, false);
                let range = LimitRange::of(&self.results).filter(|range| !range.has_the_limit);
                text.extend(range.as_ref().map(limit_range::describe));
                text
            }
        }
    }

    fn summary(&self, index: usize) -> SolverSummary {
        SolverSummary { results: self.results.parts()[index].load() }
    }

    fn one_line(&self, summary: &SolverSummary) -> String {
        let [_, solver, verdicts, expected, slowest, case, _, memory] =
            cells(summary, self.regressed);
        let mut line = format!("{}  {solver}  {verdicts}", paint(STRONG, self.title));
        if summary.must_fail() {
            line += &format!(" (expected {expected})");
        }
        let mut facts = Vec::new();
        if !slowest.is_empty() {
            facts.extend([format!("slowest {slowest} on case {case}"), memory]);
            facts.extend(conditions(&self.results));
        }
        while !facts.is_empty()
            && width::of_text(&format!("{line}  {}", facts.join(", "))) > width::screen()
        {
            facts.pop();
        }
        if !facts.is_empty() {
            line += &format!("  {}", paint(FAINT, facts.join(", ")));
        }
        format!("\n{line}\n{}", shortfall_line(summary))
    }

    /// The heading, and a row for each of the solvers with these indexes.
    fn table(&self, mut shown: Vec<usize>, in_full: bool) -> String {
        let mut others = String::new();
        if !in_full && shown.len() > MOST_SOLVERS {
            others = self.keep_notable(&mut shown);
        }
        let summaries = || shown.iter().map(|&index| self.summary(index));
        let has_expectations =
            summaries().any(|summary| summary.expected() != Expectation::default());
        let mut rows = vec![TITLES.map(|title| paint(FAINT, title))];
        let mut shortfalls = String::new();
        for summary in summaries() {
            rows.push(cells(&summary, self.regressed));
            shortfalls += &shortfall_line(&summary);
        }
        let mut table = Table::new(&NUMBERS).with_optional(&OPTIONAL);
        for mut row in rows {
            if !has_expectations {
                row[EXPECTED].clear();
            }
            table.row(row);
        }
        let facts = facts(&self.results);
        let heading = format!("{}  {}", paint(STRONG, self.title), paint(FAINT, facts));
        format!("\n{heading}\n{table}{others}{}{shortfalls}", scores::group_table(summaries()))
    }

    /// Keeps the solvers that did worst, or else are slowest. Returns a line about the others.
    fn keep_notable(&self, indexes: &mut Vec<usize>) -> String {
        let mut ranked = Vec::new();
        for &index in indexes.iter() {
            let summary = self.summary(index);
            let failures = summary.results.iter().filter(|result| result.is_unexpected()).count();
            let cpu = summary.totals().map(|totals| totals.cpu);
            let key = (self.regressed.is_ok(&summary), Reverse((failures, cpu)));
            ranked.push((key, index, summary.outcome()));
        }
        ranked.sort_by_key(|&(key, ..)| key);
        let others = ranked.split_off(NOTABLE_SOLVERS);
        *indexes = ranked.iter().map(|&(_, index, _)| index).collect();
        indexes.sort_unstable();

        let good = others.iter().filter(|((is_ok, _), ..)| *is_ok).count();
        let failed = others.iter().filter(|(.., outcome)| outcome.is_failure()).count();
        let mut kinds = Vec::new();
        for (count, word) in
            [(good, "ok"), (failed, "failed"), (others.len() - good - failed, "other")]
        {
            if count > 0 {
                kinds.push(format!("{count} {word}"));
            }
        }
        let line = format!(
            "… and {} ({}); `--verbose` shows all, and `--grades FILE` lists their scores",
            counted(others.len(), "more solver"),
            listed(kinds)
        );
        format!("  {}\n", paint(FAINT, line))
    }
}

/// What follows a problem's name, such as `3 cases, time limit 2 s`.
pub fn facts(results: &Results) -> String {
    let cases = SolverSummary::all(results).map(|summary| summary.results.len()).max();
    [vec![counted(cases.unwrap_or(0), "case")], conditions(results)].concat().join(", ")
}

/// The time limits of some results, and whether they are of debug builds.
fn conditions(results: &Results) -> Vec<String> {
    let mut limits = BTreeSet::new();
    let mut is_debug = false;
    results.for_each(|result| {
        limits.extend(result.time_limit);
        is_debug |= result.is_debug;
    });
    let mut facts = Vec::new();
    match (limits.pop_first().map(show_limit), limits.pop_last().map(show_limit)) {
        (Some(low), Some(high)) => facts.push(format!("time limits {low} to {high}")),
        (Some(only), None) => facts.push(format!("time limit {only}")),
        (None, _) => {}
    }
    if is_debug {
        facts.push("debug builds".into());
    }
    facts
}

/// Why a solver fails although none of its cases shows that.
fn shortfall_line(summary: &SolverSummary) -> String {
    let is_shown = summary.unmet().is_some() || summary.outcome() == SolverOutcome::UnexpectedPass;
    match summary.shortfall() {
        Some(shortfall) if is_shown => format!("  {}\n", paint(BAD, shortfall + ".")),
        _ => String::new(),
    }
}

/// A solver's row, with a cell for each of `TITLES`.
pub fn cells(summary: &SolverSummary, regressed: &Regressed) -> [String; TITLES.len()] {
    let [slowest, case, total, memory] = match summary.totals() {
        Some(totals) => {
            let (result, usage) = totals.slowest;
            let memory = show_size(totals.peak_memory);
            [show_duration(usage.cpu), result.case.clone(), show_duration(totals.cpu), memory]
        }
        None => Default::default(),
    };
    let result = outcome::painted(regressed.outcome(summary));
    let solver = summary.first().solver.clone();
    let verdicts = verdict_counts(&summary.counts());
    [result, solver, verdicts, summary.expected().in_brief(), slowest, case, total, memory]
}

/// A report's findings. Of several problems, it leaves out the routine ones unless `in_full`.
pub fn findings_of(report: &Report, in_full: bool) -> String {
    let first = report.results.parts().first().map(|part| &part.problem);
    // A finding may be about a problem that has vanished.
    let has_several = report.results.by_problem().nth(1).is_some()
        || report.regressions().any(|finding| Some(&finding.problem) != first);
    let mut shown = report.findings.clone();
    shown.retain(|finding| in_full || !has_several || !finding.is_routine);
    findings(&shown, has_several)
}

/// The findings, one to a line. If there are too many to show, regressions come first.
pub fn findings(findings: &[Finding], names_problems: bool) -> String {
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
            text += &format!("{}  ", paint(BAD.bold(), "FAILED"));
        }
        if names_problems && finding.problem != "." {
            text += &format!(
                "{}{}.\n",
                paint(FAINT, problem_prefix(&finding.problem)),
                finding.message
            );
        } else {
            text += &format!("{}\n", as_sentence(&finding.message));
        }
    }
    if hidden > 0 {
        text += &format!("… and {hidden} more; `--json FILE` lists them all.\n");
    }
    text + "\n"
}

/// The line that separates one run from the next.
pub fn rule(title: &str) -> String {
    format!("{}\n", paint(STRONG, format!("──── {title} ────")))
}
