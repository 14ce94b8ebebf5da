//! The Markdown report, for a pull request or a CI job's summary.

use std::io::{self, Write};

use anstream::adapter::strip_str;

use super::{failure, ranking, scores, summary};
use crate::analysis::SolverSummary;
use crate::model::{Report, TestResult, Verdict};

/// GitHub refuses a summary of more than 1 MiB, so long lists are cut.
const MOST_FAILURES: usize = 20;
const MOST_LINES: usize = 1000;

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    writeln!(sink, "## ojrun\n\n**{}**\n", strip_str(&summary::conclusion(report)))?;
    let findings = report.findings.iter().map(|finding| {
        let mark = if finding.is_regression { "**Regression** in " } else { "" };
        format!("- {mark}{}: {}", code(&finding.problem), code(&finding.message))
    });
    let undone =
        report.incomplete.iter().map(|cause| format!("- **Not done**: {}", code(&cause.text)));
    let shortfalls = SolverSummary::all(&report.results).filter_map(|it| {
        Some(format!(
            "- **Failed** in {}: {}",
            code(&it.first().problem),
            code(&it.failing_shortfall()?)
        ))
    });
    write_lines(sink, undone.chain(shortfalls).chain(findings))?;

    let standings =
        SolverSummary::all(&report.results).map(|it| row(&it.first().problem, summary::cells(&it)));
    write_lines(sink, header(&summary::TITLES).into_iter().chain(standings))?;
    for (problem, rows) in report.results.by_problem() {
        let mut lines = scores::by_group(SolverSummary::all(&rows)).into_iter();
        let Some(titles) = lines.next() else { continue };
        let rule = "|---".repeat(titles.len() + 1) + "|";
        let figures = lines.map(|line| row(problem, line));
        write_lines(sink, [row("problem", titles), rule].into_iter().chain(figures))?;
    }
    if !report.ratios.is_empty() {
        let ratios = report.ratios.iter().map(|it| {
            let [ratio, bounds] = ranking::ratio_cells(it.estimate);
            row(
                &it.problem,
                [
                    it.solver.clone(),
                    it.reference.clone(),
                    ratio,
                    bounds,
                    it.conclusion.code().into(),
                ],
            )
        });
        write_lines(
            sink,
            header(&["solver", "reference", "ratio", "bounds", "conclusion"])
                .into_iter()
                .chain(ratios),
        )?;
    }

    let is_trouble = |row: &&TestResult| row.is_unexpected() || row.verdict == Verdict::JudgeError;
    let per_solver = SolverSummary::all(&report.results)
        .flat_map(|it| Vec::from_iter(it.rows.iter().filter(is_trouble).take(2).cloned()));
    for row in per_solver.take(MOST_FAILURES) {
        let text = strip_str(&(failure::headline(&row) + &failure::body(&row))).to_string();
        let fence = backticks_beyond(&text).repeat(3);
        writeln!(sink, "{fence}text\n{}\n{fence}\n", text.trim_end())?;
    }
    Ok(())
}

fn write_lines(sink: &mut dyn Write, mut lines: impl Iterator<Item = String>) -> io::Result<()> {
    let written = lines
        .by_ref()
        .take(MOST_LINES)
        .try_fold(0, |count, line| writeln!(sink, "{line}").map(|()| count + 1))?;
    match lines.count() {
        0 if written == 0 => Ok(()),
        0 => writeln!(sink),
        more => writeln!(sink, "\n… and {more} more.\n"),
    }
}

fn header(titles: &[&str]) -> [String; 2] {
    [format!("| problem | {} |", titles.join(" | ")), "|---".repeat(titles.len() + 1) + "|"]
}

fn row(problem: &str, cells: impl IntoIterator<Item = String>) -> String {
    let cell = |text: String| {
        let text = strip_str(&text).to_string();
        let is_plain = text.split([' ', ',']).all(|word| {
            word.chars().all(|c| c.is_ascii_alphanumeric()) || word.parse::<f64>().is_ok()
        });
        if is_plain { text } else { code(&text).replace('|', "\\|") }
    };
    let cells: Vec<String> = [problem.to_owned()].into_iter().chain(cells).map(cell).collect();
    format!("| {} |", cells.join(" | "))
}

/// A code span, inside which nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let fence = backticks_beyond(text);
    let space = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

fn backticks_beyond(text: &str) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1)
}
