//! The class's grade sheet, a CSV with a row for each student.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use ::csv::ReaderBuilder;

use crate::analysis::class::ClassGrades;
use crate::discover::Class;
use crate::fs::{read_bytes, slashed};
use crate::limits::REPORT_BYTES;
use crate::report::csv;
use crate::report::csv_cell::protected;
use crate::report::grades::cell;
use crate::text::decode_spreadsheet;

pub fn write(grades: &ClassGrades, sink: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut writer = csv::writer(&mut bytes);
    // Programs find a column by its title, so no title may occur twice.
    let titles = grades.class.problems.iter().map(|problem| match problem.name.as_str() {
        "student" | "total" | "note" => format!("./{}", problem.name).into(),
        name => protected(name),
    });
    writer.serialize(("student", Vec::from_iter(titles), "total", "note"))?;
    for row in &grades.rows {
        let cells = Vec::from_iter(row.grades.iter().copied().map(cell));
        let note = row.notes.join("; ");
        writer.serialize((as_text(&row.student.name), cells, cell(row.total), protected(&note)))?;
    }
    writer.flush()?;
    drop(writer);
    // Without a BOM, Excel reads a CSV in the system's old encoding.
    if !bytes.is_ascii() {
        sink.write_all("\u{feff}".as_bytes())?;
    }
    sink.write_all(&bytes)
}

/// The rows of an earlier sheet, as `read` gives them.
pub fn read_file(path: &Path) -> io::Result<Option<Vec<Vec<String>>>> {
    Ok(read(&read_bytes(path, REPORT_BYTES)?))
}

/// The cells of each row, the titles first, even if a spreadsheet has saved the sheet again. An
/// empty file has no rows, and any other file gives `None`.
pub fn read(bytes: &[u8]) -> Option<Vec<Vec<String>>> {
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

/// The students who have one of these rows, and are not in the class.
pub fn other_students(rows: &[Vec<String>], class: &Class) -> Vec<String> {
    let mut own = HashSet::new();
    for student in &class.students {
        own.extend([as_text(&student.name), student.name.as_str().into()]);
    }
    let names = rows.iter().skip(1).filter_map(|row| row.first());
    let others = names.filter(|name| !name.is_empty() && !own.contains(name.as_str()));
    others.map(|name| slashed(name.as_ref())).collect()
}

/// A name that a spreadsheet will neither run nor change, as it would `007`, `1e5` and `3-4`.
fn as_text(name: &str) -> Cow<'_, str> {
    /// The digits that a spreadsheet shows in full.
    const MOST_DIGITS: usize = 11;
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_kept = is_number && name.len() <= MOST_DIGITS && !name.starts_with('0');
    let is_numeric = name.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_digit() || "eE+-.,/:%".contains(letter));
    if is_numeric && !is_kept { format!("'{name}").into() } else { protected(name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_a_spreadsheet_would_change_get_an_apostrophe() {
        for name in ["=1+1", "@ann", "007", "1e5", "3-4", "123456789012345678"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["Ann", "20240017", "2pac", "e5"] {
            assert_eq!(as_text(name), name);
        }
    }
}
