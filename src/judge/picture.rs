//! Compares an output with an answer that is a picture, in which spaces and line breaks matter.

use std::fs::File;
use std::os::unix::fs::FileExt;

use crate::diff::{DiffResult, Difference};
use crate::model::{Comparison, TestRun};
use crate::text::{ReadFrom, clean_text, quoted, read_up_to};

/// A larger answer is not taken for a picture.
const PICTURE_BYTES: usize = 64 << 10;

/// Completes the comparison of an output's tokens with that of its rows, if the answer is a picture.
pub fn compare_picture(
    by_tokens: DiffResult,
    test: TestRun,
    answer: &File,
    output: &dyn FileExt,
) -> DiffResult {
    if matches!(by_tokens, DiffResult::Same { .. })
        && let Some(message) = different_row(test, answer, output)
    {
        let hint = Some("only white space differs; `--match tokens` ignores it".into());
        return DiffResult::Different(Difference { message, diff: Vec::new(), hint });
    }
    by_tokens
}

fn different_row(test: TestRun, answer: &File, output: &dyn FileExt) -> Option<String> {
    if !test.problem.settings.compares_pictures || test.comparison() != Comparison::default() {
        return None;
    }
    // Nearly every answer starts with a letter or a digit, which one short read shows.
    if read_up_to(ReadFrom::new(answer, 0), 1).ok()?.first()?.is_ascii_alphanumeric() {
        return None;
    }
    let answer = read_up_to(clean_text(answer), PICTURE_BYTES).ok()?;
    let rows = rows_of(&answer);
    if answer.len() == PICTURE_BYTES || !is_picture(&rows) {
        return None;
    }
    let output = read_up_to(ReadFrom::new(output, 0), 16 * PICTURE_BYTES).ok()?;
    let output = output.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&output);
    let mut pairs = rows.into_iter().zip(rows_of(output)).enumerate();
    let (index, (expected, got)) = pairs.find(|(_, (expected, got))| expected != got)?;
    Some(format!(
        "row {} of the picture: expected {}, got {}",
        index + 1,
        quoted(expected),
        quoted(got)
    ))
}

/// The lines that are not blank, without the white space at their ends.
fn rows_of(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.filter(|line| !line.is_empty()).collect()
}

/// Whether there are several rows of symbols with spaces, or rows that widen as a pyramid's do.
fn is_picture(rows: &[&[u8]]) -> bool {
    let indent = |row: &[u8]| row.len() - row.trim_ascii_start().len();
    let is_symbol = |byte: &u8| byte.is_ascii_punctuation() || *byte == b' ';
    if rows.iter().all(|row| row.iter().all(is_symbol)) {
        return rows.len() > 1 && rows.iter().any(|row| row.contains(&b' '));
    }
    // Numbers that are aligned on the right have less indentation as they grow, but no more columns.
    let columns =
        |row: &[u8]| row.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).count();
    let is_matrix = rows.iter().all(|row| columns(row) > 1 && columns(row) == columns(rows[0]));
    let widens = rows.windows(2).take(2).all(|pair| indent(pair[0]) > indent(pair[1]));
    rows.len() > 2 && widens && !is_matrix
}
