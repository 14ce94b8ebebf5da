//! Reads a CSV report, also after a spreadsheet has saved it again.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, StringRecord};

use super::csv::{COLUMNS, restored};
use super::row::Row;
use crate::model::Rows;
use crate::text::escape;

/// Titles, and Excel's `sep=;`, may stand above the header.
const LINES_ABOVE_HEADER: usize = 20;

struct Sheet {
    columns: HashMap<String, usize>,
    has_decimal_commas: bool,
}

pub fn read(text: &str) -> Result<Rows> {
    // The reader counts lines rightly only with these ends.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    for delimiter in [b',', b';', b'\t', b'|'] {
        let mut builder = ReaderBuilder::new();
        let mut lines = builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes())
            .into_records();
        let Some((columns, titles)) = lines
            .by_ref()
            .take(LINES_ABOVE_HEADER)
            .flatten()
            .find_map(|line| Some((header(&line)?, line)))
        else {
            continue;
        };
        let mut lines: Vec<StringRecord> = lines.collect::<Result<_, _>>()?;
        // Only where the header is padded too, since a name may itself begin or end with a space.
        if titles.iter().any(|title| title != title.trim()) {
            lines.iter_mut().for_each(StringRecord::trim);
        }
        let mut sheet = Sheet { columns, has_decimal_commas: false };
        // Empty rows and totals have none of these.
        let is_a_row =
            |line: &StringRecord| COLUMNS[1..4].iter().any(|it| sheet.field(line, it).is_some());
        lines.retain(|line| is_a_row(line) && header(line).is_none());
        let times = lines
            .iter()
            .flat_map(|line| ["cpu_ms", "wall_ms"].map(|name| sheet.field(line, name)))
            .flatten();
        let (commas, points): (Vec<_>, Vec<_>) = times
            .filter_map(|time| time.chars().rfind(|c| matches!(c, ',' | '.')))
            .partition(|&mark| mark == ',');
        sheet.has_decimal_commas = commas.len() > points.len();
        let record = |line: &StringRecord| {
            let number = line.position().map_or(0, |it| it.line());
            sheet.row(line).and_then(Row::into_record).with_context(|| format!("line {number}"))
        };
        return lines.iter().map(record).collect();
    }
    bail!("it is no ojrun report: no line names the columns problem, solver, case and verdict")
}

fn header(line: &StringRecord) -> Option<HashMap<String, usize>> {
    let names = line.iter().map(|name| name.trim().to_lowercase().replace([' ', '-'], "_"));
    let columns: HashMap<String, usize> =
        names.zip(0..).filter(|(name, _)| COLUMNS.contains(&name.as_str())).collect();
    COLUMNS[..4].iter().all(|&name| columns.contains_key(name)).then_some(columns)
}

impl Sheet {
    fn field<'a>(&self, line: &'a StringRecord, column: &str) -> Option<&'a str> {
        line.get(*self.columns.get(column)?).filter(|field| !field.trim().is_empty())
    }

    fn row(&self, line: &StringRecord) -> Result<Row> {
        let text = |column| self.field(line, column).map(|field| restored(field).to_owned());
        let required = |column| text(column).with_context(|| format!("it has no {column}"));
        let score =
            |column| self.field(line, column).map(|field| self.number(field, column)).transpose();
        let number = |column| match score(column)? {
            Some(number) if number < 0.0 => bail!("{column} is {number}, and cannot be negative"),
            number => Ok(number),
        };
        let count = |column| Ok::<_, anyhow::Error>(number(column)?.map(|it| it.round() as u64));
        Ok(Row {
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
