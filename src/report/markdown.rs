//! The Markdown report, for a pull request or a CI job's summary.

use std::io::{self, Write};

use anstream::adapter::strip_str;

use super::{failure, ranking, scores, summary};
use crate::analysis::SolverSummary;
use crate::model::{Ratio, Report};

/// GitHub refuses a summary of more than 1 MiB, so long lists are cut.
const MOST_FAILURES: usize = 20;
const MOST_LINES: usize = 1000;

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, "## ojrun\n\n**{}**\n", strip_str(&summary::conclusion(report)))?;
    write_lines(sink, &bullet_points(report))?;

    let mut lines = header(&summary::TITLES);
    for summary in SolverSummary::all(&report.results) {
        lines.push(row(&summary.first().problem, &summary::cells(&summary)));
    }
    write_lines(sink, &lines)?;

    for (problem, results) in report.results.by_problem() {
        if let [titles, scores @ ..] = &scores::by_group(SolverSummary::all(&results))[..] {
            let mut lines = header(titles);
            lines.extend(scores.iter().map(|cells| row(problem, cells)));
            write_lines(sink, &lines)?;
        }
    }

    if !report.ratios.is_empty() {
        let mut lines = header(&["solver", "reference", "ratio", "bounds", "conclusion"]);
        for Ratio { problem, solver, reference, estimate, conclusion } in &report.ratios {
            let [ratio, bounds] = &ranking::ratio_cells(*estimate);
            lines.push(row(
                problem,
                &[solver.as_str(), reference, ratio, bounds, conclusion.code()],
            ));
        }
        write_lines(sink, &lines)?;
    }

    let failures = SolverSummary::all(&report.results).flat_map(|summary| {
        let failures = summary.results.iter().filter(|result| failure::needs_attention(result));
        Vec::from_iter(failures.take(2).map(failure::plain))
    });
    for text in failures.take(MOST_FAILURES) {
        let fence = backticks_beyond(&text).repeat(3);
        writeln!(sink, "{fence}text\n{text}\n{fence}\n")?;
    }
    Ok(())
}

pub fn matches(start: &str) -> bool {
    start.starts_with("## ojrun\n\n**")
}

fn bullet_points(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for cause in &report.incomplete {
        lines.push(format!("- **Incomplete**: {}", code(&cause.text)));
    }
    for summary in SolverSummary::all(&report.results) {
        if let Some(text) = summary.failing_shortfall() {
            lines.push(format!(
                "- **Failed** in {}: {}",
                code(&summary.first().problem),
                code(&text)
            ));
        }
    }
    for finding in &report.findings {
        let label = if finding.is_regression { "**Regression** in " } else { "" };
        lines.push(format!("- {label}{}: {}", code(&finding.problem), code(&finding.message)));
    }
    lines
}

fn write_lines(sink: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    for line in lines.iter().take(MOST_LINES) {
        writeln!(sink, "{line}")?;
    }
    match lines.len() {
        0 => Ok(()),
        1..=MOST_LINES => writeln!(sink),
        count => writeln!(sink, "\n… and {} more.\n", count - MOST_LINES),
    }
}

/// The first two lines of a table. Every table has the column `problem` before its own.
fn header(titles: &[impl AsRef<str>]) -> Vec<String> {
    vec![row("problem", titles), "|---".repeat(titles.len() + 1) + "|"]
}

fn row(problem: &str, cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<String> = cells.iter().map(|text| cell(text.as_ref())).collect();
    format!("| {} | {} |", cell(problem), cells.join(" | "))
}

/// A table cell. Anything but plain words and numbers is put in a code span.
fn cell(text: &str) -> String {
    let text = strip_str(text).to_string();
    let is_plain = text
        .split([' ', ','])
        .all(|word| word.chars().all(|c| c.is_ascii_alphanumeric()) || word.parse::<f64>().is_ok());
    if is_plain { text } else { code(&text).replace('|', "\\|") }
}

/// A code span, inside which nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let fence = backticks_beyond(text);
    let space = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// A run of backticks that is longer than any in the text.
fn backticks_beyond(text: &str) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1)
}
