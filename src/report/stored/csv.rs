//! Writes the CSV report, and the CSVs of ratios and of grades.

use std::cell::RefCell;
use std::io::{self, Write};

use super::run_columns::{RunCells, RunColumns};
use crate::analysis::grades::{Grade, Grades};
use crate::model::StoredRow;
use crate::model::{Report, TestResult};

/// Programs rely on this order. New columns go at the end.
pub const COLUMNS: [&str; 30] = [
    "problem",
    "solver",
    "case",
    "verdict",
    "cpu_ms",
    "wall_ms",
    "memory_kib",
    "exit",
    "score",
    "message",
    "expected",
    "time_limit_ms",
    "input_bytes",
    "host",
    "job",
    "cases",
    "skip_cause",
    "change",
    "group",
    "group_score",
    "group_max",
    "total_score",
    "total_max",
    "unmet",
    "build",
    "reused",
    "score_max",
    "regressions",
    "incomplete",
    "files_read",
];

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let run_columns = RefCell::new(RunColumns::new(report));
    let line = |record: &TestResult| fields(record.into(), run_columns.borrow_mut().next(record));
    write_table(sink, COLUMNS, report.results.map(line))
}

pub fn write_ratios(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let figure = |value: Option<f64>| value.map(|it| format!("{it:.4}")).unwrap_or_default();
    let rows = report.ratios.iter().map(|ratio| {
        let (low, high) = ratio.estimate.and_then(|it| it.bounds).unzip();
        let [problem, solver, reference] =
            [&ratio.problem, &ratio.solver, &ratio.reference].map(|it| as_text(it.clone()));
        [
            problem,
            solver,
            reference,
            figure(ratio.estimate.map(|it| it.median)),
            figure(low),
            figure(high),
            ratio.conclusion.code().into(),
        ]
    });
    write_table(
        sink,
        ["problem", "solver", "reference", "ratio", "low", "high", "conclusion"],
        rows,
    )
}

/// One row for each solver and one column for each problem.
pub fn write_grades(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let sheet = Grades::of(&report.results);
    let cell = |grade: Grade| match grade {
        Grade::Absent => String::new(),
        Grade::Open => "?".into(),
        Grade::Points(points) => ((points * 1e4).round() / 1e4).to_string(),
    };
    // Readers that go by a column's title would take one of two for the other.
    let title = |problem: String| match &*problem {
        "solver" | "total" => format!("./{problem}"),
        _ => as_text(problem),
    };
    let header = ["solver".into()]
        .into_iter()
        .chain(sheet.problems.iter().cloned().map(title))
        .chain(["total".into()]);
    let rows = sheet.solvers.iter().map(|(solver, grades)| {
        let cells = grades.iter().copied().chain([sheet.total(grades)]).map(cell);
        Vec::from_iter([as_text(solver.clone())].into_iter().chain(cells))
    });
    write_table(sink, header, rows)
}

fn write_table(
    sink: &mut dyn Write,
    header: impl IntoIterator<Item: AsRef<[u8]>>,
    mut rows: impl Iterator<Item: IntoIterator<Item = String>>,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(sink);
    writer.write_record(header)?;
    rows.try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

fn fields(row: StoredRow, run: RunCells) -> [String; COLUMNS.len()] {
    let text = |value: Option<String>| as_text(value.unwrap_or_default());
    let time = |ms: Option<f64>| ms.map(|it| format!("{it:.3}")).unwrap_or_default();
    let score = |value: Option<f64>| value.map(|it| it.to_string()).unwrap_or_default();
    let count = |value: Option<u64>| value.map(|it| it.to_string()).unwrap_or_default();
    [
        as_text(row.problem),
        as_text(row.solver),
        as_text(row.case),
        row.verdict,
        time(row.cpu_ms),
        time(row.wall_ms),
        count(row.memory_kib),
        text(row.exit),
        score(row.score),
        text(row.message),
        text(row.expected),
        time(row.time_limit_ms),
        count(row.input_bytes),
        text(row.host),
        text(row.job),
        text(row.cases),
        text(row.skip_cause),
        text(row.change),
        text(row.group),
        score(row.group_score),
        score(row.group_max),
        score(row.total_score),
        score(row.total_max),
        text(row.unmet),
        text(row.build),
        text(row.reused),
        score(row.score_max),
        as_text(run.regressions),
        as_text(run.incomplete),
        as_text(run.files_read),
    ]
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. Text that only looks as if
/// it had been given one gets another, so that taking one off always restores the original.
fn as_text(text: String) -> String {
    if needs_apostrophe(&text) { format!("'{text}") } else { text }
}

pub(super) fn restored(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(field)
}

fn needs_apostrophe(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}
