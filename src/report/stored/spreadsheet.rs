//! Reads a CSV report, also after a spreadsheet has saved it again.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, StringRecord};

use super::csv::{COLUMNS, restored};
use super::run_columns::RunCells;
use crate::model::StoredRow;
use crate::model::{Report, TestResult};
use crate::text::{escape, unix_lines};

/// Titles, and Excel's `sep=;`, may stand above the header.
const LINES_ABOVE_HEADER: usize = 20;

struct Sheet<'a> {
    text: &'a str,
    delimiter: u8,
    header_index: usize,
    /// Only where the header is, since a name may itself begin or end with a space.
    is_padded: bool,
    columns: HashMap<String, usize>,
    has_decimal_commas: bool,
}

/// It goes through the text twice, so that no more than one solver's rows are held beside it.
pub fn read(text: &str) -> Result<Report> {
    let mut sheet = (b",;\t|".iter().find_map(|&delimiter| Sheet::find(text, delimiter))).context(
        "it is no ojrun report: no line names the columns problem, solver, case and verdict",
    )?;
    sheet.has_decimal_commas = sheet.times_favour_commas()?;
    let lacks_regressions = !sheet.columns.contains_key("regressions");
    let mut report = Report { lacks_regressions, ..Report::default() };
    let record = |line: csv::Result<StringRecord>| {
        let line = line?;
        let number = line.position().map_or(0, |position| position.line());
        sheet.read_line(&line, &mut report).with_context(|| format!("line {number}"))
    };
    let results = sheet.lines_with_rows().map(record).collect::<Result<_>>()?;
    Ok(Report { results, ..report })
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // The reader counts lines rightly only with these ends.
    builder.from_reader(unix_lines(text.as_bytes())).into_records()
}

fn header(line: &StringRecord) -> Option<HashMap<String, usize>> {
    let names = line.iter().map(|name| name.trim().to_lowercase().replace([' ', '-'], "_"));
    let columns: HashMap<String, usize> =
        names.zip(0..).filter(|(name, _)| COLUMNS.contains(&name.as_str())).collect();
    COLUMNS[..4].iter().all(|&name| columns.contains_key(name)).then_some(columns)
}

impl<'t> Sheet<'t> {
    fn find(text: &'t str, delimiter: u8) -> Option<Self> {
        lines(text, delimiter).take(LINES_ABOVE_HEADER).zip(0..).find_map(|(line, header_index)| {
            let line = line.ok()?;
            let (columns, is_padded) = (header(&line)?, line.iter().any(|it| it != it.trim()));
            Some(Self {
                text,
                delimiter,
                header_index,
                is_padded,
                columns,
                has_decimal_commas: false,
            })
        })
    }

    /// Without empty lines, totals, and the headers of reports that were joined to it.
    fn lines_with_rows(&self) -> impl Iterator<Item = csv::Result<StringRecord>> {
        let is_a_row = |line: &StringRecord| {
            let is_title = |field: &str| field.trim().eq_ignore_ascii_case("verdict");
            COLUMNS[1..4].iter().any(|it| self.field(line, it).is_some())
                && !(line.iter().any(is_title) && header(line).is_some())
        };
        let unpadded = |mut line: StringRecord| {
            if self.is_padded {
                line.trim();
            }
            line
        };
        lines(self.text, self.delimiter)
            .skip(self.header_index + 1)
            .map(move |line| line.map(unpadded))
            .filter(move |line| line.as_ref().ok().is_none_or(is_a_row))
    }

    fn times_favour_commas(&self) -> Result<bool> {
        let mut lead = 0;
        for line in self.lines_with_rows() {
            let line = line?;
            let times = ["cpu_ms", "wall_ms"].into_iter().filter_map(|it| self.field(&line, it));
            let marks = times.filter_map(|time| time.chars().rfind(|c| matches!(c, ',' | '.')));
            lead += marks.map(|mark| if mark == ',' { 1 } else { -1 }).sum::<i64>();
        }
        Ok(lead > 0)
    }

    fn field<'a>(&self, line: &'a StringRecord, column: &str) -> Option<&'a str> {
        line.get(*self.columns.get(column)?).filter(|field| !field.trim().is_empty())
    }

    /// Returns the line's row, and adds what the line says of the whole run to `report`.
    fn read_line(&self, line: &StringRecord, report: &mut Report) -> Result<TestResult> {
        let record = self.row(line)?.into_record()?;
        let cell = |column| self.field(line, column).map(restored).unwrap_or_default().into();
        let cells = RunCells {
            regressions: cell("regressions"),
            incomplete: cell("incomplete"),
            files_read: cell("files_read"),
        };
        cells.add_to(report, &record)?;
        Ok(record)
    }

    fn row(&self, line: &StringRecord) -> Result<StoredRow> {
        let text = |column| self.field(line, column).map(|field| restored(field).to_owned());
        let required = |column| text(column).with_context(|| format!("it has no {column}"));
        let score =
            |column| self.field(line, column).map(|field| self.number(field, column)).transpose();
        let number = |column| match score(column)? {
            Some(number) if number < 0.0 => bail!("{column} is {number}, and cannot be negative"),
            number => Ok(number),
        };
        let count = |column| Ok::<_, anyhow::Error>(number(column)?.map(|it| it.round() as u64));
        Ok(StoredRow {
            problem: required("problem")?,
            solver: required("solver")?,
            case: required("case")?,
            verdict: required("verdict")?,
            cpu_ms: number("cpu_ms")?,
            wall_ms: number("wall_ms")?,
            memory_kib: count("memory_kib")?,
            exit: text("exit"),
            score: score("score")?,
            message: text("message"),
            expected: text("expected"),
            time_limit_ms: number("time_limit_ms")?,
            input_bytes: count("input_bytes")?,
            host: text("host"),
            job: text("job"),
            cases: text("cases"),
            skip_cause: text("skip_cause"),
            change: text("change"),
            group: text("group"),
            group_score: score("group_score")?,
            group_max: score("group_max")?,
            total_score: score("total_score")?,
            total_max: score("total_max")?,
            unmet: text("unmet"),
            build: text("build"),
            reused: text("reused"),
            score_max: score("score_max")?,
            detail: None,
        })
    }

    /// The mark that is not the sheet's decimal one may only part thousands.
    fn number(&self, field: &str, column: &str) -> Result<f64> {
        let (decimal, thousands) = if self.has_decimal_commas { (',', '.') } else { ('.', ',') };
        let bare: String =
            field.chars().filter(|&c| !c.is_whitespace() && c != '\'' && c != '’').collect();
        let whole = bare.split(decimal).next().unwrap_or_default();
        let is_grouped_well = whole.split(thousands).skip(1).all(|group| group.len() == 3);
        let number = (whole.replace(thousands, "") + &bare[whole.len()..].replace(decimal, "."))
            .parse::<f64>()
            .ok();
        let number = number.filter(|it| is_grouped_well && it.is_finite());
        number.with_context(|| {
            format!(
                "{column} is `{}`, which is no number with `{decimal}` as its decimal mark",
                escape(field)
            )
        })
    }
}
