//! The Markdown report, for a pull request or a CI job's summary.

use std::io::{self, Write};

use anstream::adapter::strip_str;

use super::outcome::{self, Regressed};
use super::scores::GroupScores;
use super::shareable::Shareable;
use super::{failure, ranking, summary};
use crate::analysis::SolverSummary;
use crate::model::{Ratio, Report};

/// The largest step summary that GitHub accepts.
pub const GITHUB_BYTES: usize = 1 << 20;
const MOST_FAILURES: usize = 20;
const MOST_LINES: usize = 1000;

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    sink.write_all(&within(report, GITHUB_BYTES / 2)?)
}

/// The report in at most `most_bytes`. Failures get up to half of that, and the tables are cut to
/// fit the rest. It is empty if not even the conclusion fits.
pub fn within(report: &Report, most_bytes: usize) -> io::Result<Vec<u8>> {
    const CUT: &[u8] =
        b"\nThe tables are cut here to keep this page short. The CSV report has all results.\n\n";
    let report = &Shareable::new().report(report);
    let conclusion = outcome::conclusion(report);
    let mut page = format!("## ojrun\n\n**{}**\n\n", strip_str(&conclusion)).into_bytes();
    let Some(room) = most_bytes.checked_sub(page.len() + CUT.len()) else { return Ok(Vec::new()) };
    let failures = failure_blocks(report, room / 2);
    let room = room - failures.len();

    let mut tables = Vec::new();
    write_tables(report, &mut tables)?;
    if tables.len() > room {
        let last_line_end = tables[..room].iter().rposition(|&byte| byte == b'\n');
        tables.truncate(last_line_end.map_or(0, |end| end + 1));
        tables.extend(CUT);
    }
    page.extend(tables);
    page.extend(failures.bytes());
    Ok(page)
}

fn write_tables(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    write_lines(sink, &bullet_points(report))?;

    let mut lines = header(&summary::TITLES);
    let regressed = Regressed::of(report);
    for summary in SolverSummary::all(&report.results) {
        let problem = report.title_of(&summary.first().problem);
        lines.push(row(problem, &summary::cells(&summary, &regressed)));
    }
    write_lines(sink, &lines)?;

    for (problem, results) in report.results.by_problem() {
        let scores = GroupScores::of(SolverSummary::all(&results)).map(|scores| scores.lines());
        if let Some([titles, scores @ ..]) = scores.as_deref() {
            let mut lines = header(titles);
            lines.extend(scores.iter().map(|cells| row(report.title_of(problem), cells)));
            write_lines(sink, &lines)?;
        }
    }

    if !report.ratios.is_empty() {
        let mut lines = header(&["solver", "reference", "metric", "ratio", "bounds", "conclusion"]);
        for Ratio { problem, solver, reference, metric, estimate, conclusion } in &report.ratios {
            let [ratio, bounds] = &ranking::ratio_cells(*estimate, *metric);
            lines.push(row(
                report.title_of(problem),
                &[solver.as_str(), reference, metric.noun(), ratio, bounds, conclusion.code()],
            ));
        }
        write_lines(sink, &lines)?;
    }
    Ok(())
}

/// The first failures of each solver as code blocks, as far as they fit into `most_bytes`.
fn failure_blocks(report: &Report, most_bytes: usize) -> String {
    let mut blocks = String::new();
    let failures = SolverSummary::all(&report.results).flat_map(|summary| {
        let failures = summary.results.iter().filter(|result| failure::needs_attention(result));
        Vec::from_iter(failures.take(2).map(failure::plain))
    });
    for text in failures.take(MOST_FAILURES) {
        let fence = backticks_beyond(&text).repeat(3);
        let block = format!("{fence}text\n{text}\n{fence}\n\n");
        if blocks.len() + block.len() <= most_bytes {
            blocks += &block;
        }
    }
    blocks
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
                code(report.title_of(&summary.first().problem)),
                code(&text)
            ));
        }
    }
    for finding in &report.findings {
        let label = if finding.is_regression { "**Regression** in " } else { "" };
        let problem = code(report.title_of(&finding.problem));
        lines.push(format!("- {label}{problem}: {}", code(&finding.message)));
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
