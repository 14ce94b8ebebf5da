//! The CSV report, with a row for each result. `stored/spreadsheet.rs` reads it back.

use std::io::{self, Write};

use csv::{Reader, StringRecord, Terminator, Writer, WriterBuilder};
use serde::Serialize;

use super::csv_cell::{optional_text, score, text, time};
use super::run_columns::{RunCells, RunColumns};
use crate::model::{Report, StoredRow};

/// One line of the report. Programs rely on the order of the columns, so a new one goes last.
#[derive(Default, Serialize)]
struct CsvRow(#[serde(with = "Columns")] StoredRow, RunCells, LastCells);

/// The cells of a `StoredRow` that come after the run's.
#[derive(Default, Serialize)]
struct LastCells {
    start: Option<String>,
    #[serde(serialize_with = "optional_text")]
    commit: Option<String>,
    #[serde(serialize_with = "optional_text")]
    date: Option<String>,
    instructions: Option<u64>,
}

/// Serializes a `StoredRow` for CSV, which unlike JSON needs every field, and formatted numbers.
#[derive(Serialize)]
#[serde(remote = "StoredRow")]
struct Columns {
    #[serde(serialize_with = "text")]
    problem: String,
    #[serde(serialize_with = "text")]
    solver: String,
    #[serde(serialize_with = "text")]
    case: String,
    verdict: String,
    #[serde(serialize_with = "time")]
    cpu_ms: Option<f64>,
    #[serde(serialize_with = "time")]
    wall_ms: Option<f64>,
    memory_kib: Option<u64>,
    #[serde(serialize_with = "optional_text")]
    exit: Option<String>,
    #[serde(serialize_with = "score")]
    score: Option<f64>,
    #[serde(serialize_with = "optional_text")]
    message: Option<String>,
    expected: Option<String>,
    #[serde(serialize_with = "time")]
    time_limit_ms: Option<f64>,
    input_bytes: Option<u64>,
    #[serde(serialize_with = "optional_text")]
    host: Option<String>,
    #[serde(serialize_with = "optional_text")]
    job: Option<String>,
    cases: Option<String>,
    skip_cause: Option<String>,
    change: Option<String>,
    #[serde(serialize_with = "optional_text")]
    group: Option<String>,
    #[serde(serialize_with = "score")]
    group_score: Option<f64>,
    #[serde(serialize_with = "score")]
    group_max: Option<f64>,
    #[serde(serialize_with = "score")]
    total_score: Option<f64>,
    #[serde(serialize_with = "score")]
    total_max: Option<f64>,
    #[serde(serialize_with = "optional_text")]
    unmet: Option<String>,
    build: Option<String>,
    reused: Option<String>,
    #[serde(serialize_with = "score")]
    score_max: Option<f64>,
}

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let mut writer = writer(sink);
    writer.write_record(&header()?)?;
    let mut run_columns = RunColumns::new(report);
    for part in report.results.parts() {
        for result in part.load().iter() {
            let mut row = StoredRow::from(result);
            let last = LastCells {
                start: row.start.take(),
                commit: row.commit.take(),
                date: row.date.take(),
                instructions: row.instructions,
            };
            writer.serialize(CsvRow(row, run_columns.next(result), last))?;
        }
    }
    writer.flush()
}

pub fn matches(start: &str) -> bool {
    start.starts_with("problem,solver,case,verdict,cpu_ms,wall_ms,")
}

/// The names of the columns. The `csv` crate gives them only along with a first row.
pub fn header() -> io::Result<StringRecord> {
    let mut bytes = Vec::new();
    Writer::from_writer(&mut bytes).serialize(CsvRow::default())?;
    Ok(Reader::from_reader(&bytes[..]).headers()?.clone())
}

pub fn writer(sink: &mut dyn Write) -> Writer<&mut dyn Write> {
    WriterBuilder::new().has_headers(false).terminator(Terminator::CRLF).from_writer(sink)
}

/// The fields of the first line, with any delimiter that a spreadsheet may have chosen.
pub fn column_titles(text: &str) -> Vec<&str> {
    let header = text.lines().next().unwrap_or_default();
    header.split([',', ';', '\t']).map(|title| title.trim_matches('"')).collect()
}
