//! Reads a CSV report, also after a spreadsheet has saved it again.
//!
//! Each line is first put back into the form that ojrun writes, and then deserialized.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

use crate::model::{Report, StoredRow, TestResult};
use crate::report::csv::header;
use crate::report::csv_cell::unprotected;
use crate::report::run_columns::RunCells;
use crate::text::{escape, unix_lines};

/// How far down the header may be. Titles, and Excel's `sep=;`, can come before it.
const LINES_ABOVE_HEADER: usize = 20;
const REQUIRED: [&str; 4] = ["problem", "solver", "case", "verdict"];

/// The text of a CSV, and how it was saved.
struct Spreadsheet<'a> {
    text: &'a str,
    delimiter: u8,
    header_index: usize,
    /// Whether the header has spaces around its fields. Only then are the rows' fields trimmed,
    /// since a name may itself begin or end with a space.
    is_padded: bool,
    /// The index of each column, by its name.
    columns: HashMap<String, usize>,
    has_decimal_commas: bool,
}

/// Reads the report. It makes two passes, so that only one solver's results are in memory at once.
pub fn read(text: &str) -> Result<Report> {
    let sheet = b",;\t|".iter().find_map(|&delimiter| Spreadsheet::find_header(text, delimiter));
    let mut sheet = sheet.context(
        "it is not an ojrun report: no line names the columns problem, solver, case and verdict",
    )?;
    sheet.has_decimal_commas = sheet.most_times_have_commas()?;
    let header = header()?;
    let lacks_regressions = !sheet.columns.contains_key("regressions");
    let mut report = Report { lacks_regressions, ..Report::default() };
    let read_row = |line: csv::Result<StringRecord>| {
        let line = line?;
        let number = line.position().map_or(0, |position| position.line());
        sheet.read_row(&line, &header, &mut report).with_context(|| format!("line {number}"))
    };
    let results = sheet.rows().map(read_row).collect::<Result<_>>()?;
    Ok(Report { results, ..report })
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // The reader's line numbers are right only with Unix line ends.
    builder.from_reader(unix_lines(text.as_bytes())).into_records()
}

/// The index of each column, if this line is a header.
fn parse_header(line: &StringRecord) -> Option<HashMap<String, usize>> {
    let names = line.iter().map(|name| name.trim().to_lowercase().replace([' ', '-'], "_"));
    let columns: HashMap<String, usize> = names.zip(0..).collect();
    REQUIRED.iter().all(|&name| columns.contains_key(name)).then_some(columns)
}

impl<'t> Spreadsheet<'t> {
    fn find_header(text: &'t str, delimiter: u8) -> Option<Self> {
        for (header_index, line) in lines(text, delimiter).take(LINES_ABOVE_HEADER).enumerate() {
            let Ok(line) = line else { continue };
            let Some(columns) = parse_header(&line) else { continue };
            let is_padded = line.iter().any(|field| field != field.trim());
            let has_decimal_commas = false;
            return Some(Self {
                text,
                delimiter,
                header_index,
                is_padded,
                columns,
                has_decimal_commas,
            });
        }
        None
    }

    fn rows(&self) -> impl Iterator<Item = csv::Result<StringRecord>> {
        let below_header = lines(self.text, self.delimiter).skip(self.header_index + 1);
        below_header.filter(|line| line.as_ref().map_or(true, |line| self.is_row(line)))
    }

    /// Whether the line is neither empty, nor a total, nor the header of an appended report.
    fn is_row(&self, line: &StringRecord) -> bool {
        let has_title = line.iter().any(|field| field.trim().eq_ignore_ascii_case("verdict"));
        let is_header = has_title && parse_header(line).is_some();
        !is_header && REQUIRED[1..].iter().any(|column| self.field(line, column).is_some())
    }

    fn most_times_have_commas(&self) -> Result<bool> {
        let mut commas = 0;
        let mut points = 0;
        for line in self.rows() {
            let line = line?;
            for column in ["cpu_ms", "wall_ms"] {
                let time = self.field(&line, column).unwrap_or_default();
                match time.chars().rfind(|c| matches!(c, ',' | '.')) {
                    Some(',') => commas += 1,
                    Some(_) => points += 1,
                    None => {}
                }
            }
        }
        Ok(commas > points)
    }

    /// The line's field in this column, unless it is missing or blank.
    fn field<'a>(&self, line: &'a StringRecord, column: &str) -> Option<&'a str> {
        let field = line.get(*self.columns.get(column)?)?;
        let field = if self.is_padded { field.trim() } else { field };
        (!field.trim().is_empty()).then_some(field)
    }

    /// Returns the line's result, and adds what the line says about the whole run to `report`.
    fn read_row(
        &self,
        line: &StringRecord,
        header: &StringRecord,
        report: &mut Report,
    ) -> Result<TestResult> {
        let cells = self.normalise(line, header)?;
        let result = cells.deserialize::<StoredRow>(Some(header))?.into_result()?;
        cells.deserialize::<RunCells>(Some(header))?.add_to(report, &result)?;
        Ok(result)
    }

    /// The line's cells in the order of `header`, with plain numbers and unprotected text.
    fn normalise(&self, line: &StringRecord, header: &StringRecord) -> Result<StringRecord> {
        let mut cells = StringRecord::with_capacity(line.as_slice().len(), header.len());
        for column in header {
            let Some(field) = self.field(line, column) else {
                ensure!(!REQUIRED.contains(&column), "it has no {column}");
                cells.push_field("");
                continue;
            };
            match column {
                "cpu_ms" | "wall_ms" | "time_limit_ms" => {
                    cells.push_field(&self.non_negative(field, column)?.to_string());
                }
                "memory_kib" | "input_bytes" | "instructions" => {
                    cells.push_field(
                        &(self.non_negative(field, column)?.round() as u64).to_string(),
                    );
                }
                _ if column.ends_with("score") || column.ends_with("_max") => {
                    cells.push_field(&self.number(field, column)?.to_string());
                }
                _ => cells.push_field(unprotected(field)),
            }
        }
        Ok(cells)
    }

    fn non_negative(&self, field: &str, column: &str) -> Result<f64> {
        let number = self.number(field, column)?;
        ensure!(number >= 0.0, "{column} is {number}, and cannot be negative");
        Ok(number)
    }

    /// Parses a number. Of `.` and `,`, the one that is not the decimal mark may only separate thousands.
    fn number(&self, field: &str, column: &str) -> Result<f64> {
        let (decimal, thousands) = if self.has_decimal_commas { (',', '.') } else { ('.', ',') };
        let bare = field.replace(|c: char| c.is_whitespace() || c == '\'' || c == '’', "");
        let (whole, fraction) = bare.split_at(bare.find(decimal).unwrap_or(bare.len()));
        let is_grouped_well = whole.split(thousands).skip(1).all(|group| group.len() == 3);
        let plain = whole.replace(thousands, "") + &fraction.replace(decimal, ".");
        match plain.parse::<f64>() {
            Ok(number) if is_grouped_well && number.is_finite() => Ok(number),
            _ => bail!(
                "{column} is `{}`, which is not a number with `{decimal}` as its decimal mark",
                escape(field)
            ),
        }
    }
}
