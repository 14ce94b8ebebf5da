//! The class's grade sheet, a CSV with a row for each student.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::analysis::class::ClassGrades;
use crate::report::csv;
use crate::report::csv_cell::protected;
use crate::report::grades::cell;
use crate::text::{clean_text, into_string, read_up_to};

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

/// Whether the file is empty or is such a sheet, even if a spreadsheet has saved it again.
pub fn may_replace(path: &Path) -> io::Result<bool> {
    let start = into_string(read_up_to(clean_text(&File::open(path)?), 64 << 10)?);
    Ok(start.is_empty()
        || matches!(csv::column_titles(&start)[..], ["student", _, .., "total", "note"]))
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
