//! The class's grade sheet, a CSV with a row for each student.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::LazyLock;

use ::csv::ReaderBuilder;
use regex::Regex;

use crate::analysis::class::ClassGrades;
use crate::report::csv;
use crate::report::csv_cell::protected;
use crate::report::grades::cell;
use crate::text::{decode_spreadsheet, regex};

static DATE_OR_TRUTH: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?\
                 |oct(ober)?|(nov|dec)(ember)?)";
    regex(&format!(r"(?i)^(true|false|{month}[-/ ]?\d+|\d+[-/ ]?{month})$"))
});

/// The cells of each row of a sheet, the titles first.
pub type Rows = Vec<Vec<String>>;

pub fn rows(grades: &ClassGrades) -> Rows {
    let mut titles = vec!["student".into()];
    for problem in &grades.class.problems {
        // Programs find a column by its title, so no title may occur twice.
        titles.push(match problem.name.as_str() {
            "student" | "total" | "note" => format!("./{}", problem.name),
            name => protected(name).into(),
        });
    }
    titles.extend(["total".into(), "note".into()]);
    let mut rows = vec![titles];
    for row in &grades.rows {
        let mut cells = vec![as_text(&row.student.name).into()];
        cells.extend(row.grades.iter().copied().map(cell));
        cells.extend([cell(row.total), protected(&row.notes.join("; ")).into()]);
        rows.push(cells);
    }
    rows
}

/// Gives the students in `new` their new rows. The other students keep theirs.
pub fn update(rows: &mut Rows, new: Rows) {
    for row in new.into_iter().skip(1) {
        match rows.iter_mut().skip(1).find(|earlier| earlier.first() == row.first()) {
            Some(earlier) => *earlier = row,
            None => rows.push(row),
        }
    }
}

pub fn write(rows: &Rows, sink: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut writer = csv::writer(&mut bytes);
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()?;
    drop(writer);
    // Without a BOM, Excel reads a CSV in the system's old encoding.
    if !bytes.is_ascii() {
        sink.write_all("\u{feff}".as_bytes())?;
    }
    sink.write_all(&bytes)
}

/// The rows of a sheet, even if a spreadsheet has saved it again. An empty file has no rows, and any
/// other file gives `None`.
pub fn read(bytes: &[u8]) -> Option<Rows> {
    let text = decode_spreadsheet(bytes);
    if text.is_empty() {
        return Some(Vec::new());
    }
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte))?;
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut rows = Vec::new();
    for record in builder.from_reader(text.as_bytes()).into_records() {
        rows.push(Vec::from_iter(record.ok()?.iter().map(String::from)));
    }
    let titles = Vec::from_iter(rows.first()?.iter().map(String::as_str));
    matches!(titles[..], ["student", _, .., "total", "note"]).then_some(rows)
}

/// A name that a spreadsheet will neither run nor change, as it would `007`, `3-4`, `mar-1` and `true`.
fn as_text(name: &str) -> Cow<'_, str> {
    /// The digits that a spreadsheet shows in full.
    const MOST_DIGITS: usize = 11;
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_kept = is_number && name.len() <= MOST_DIGITS && !name.starts_with('0');
    let is_numeric = name.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_digit() || "eE+-.,/:%".contains(letter));
    let is_changed = (is_numeric && !is_kept) || DATE_OR_TRUTH.is_match(name);
    if is_changed { format!("'{name}").into() } else { protected(name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_a_spreadsheet_would_change_get_an_apostrophe() {
        for name in
            ["=1+1", "@ann", "007", "1e5", "3-4", "mar-1", "June7", "TRUE", "123456789012345678"]
        {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["Ann", "20240017", "2pac", "e5", "mary1", "May"] {
            assert_eq!(as_text(name), name);
        }
    }
}
