//! Notices an output that has the tokens of a picture, but not its shape.

use std::os::unix::fs::FileExt;

use super::case_file::CaseFile;
use crate::model::{Diagnostic, Problem, TestResult};
use crate::text::{ReadFrom, clean_text, problem_prefix, read_up_to};

/// The message of such an `AC`.
pub const OTHER_SHAPE: &str = "the answer is a picture, and the output has another shape";
/// A larger answer is not looked at.
const PICTURE_BYTES: u64 = 64 << 10;

/// A warning if one solver's results have such an output, unless the user has chosen to compare tokens.
pub fn picture_warning(problem: &Problem, results: &[TestResult]) -> Option<Diagnostic> {
    let TestResult { solver, case, .. } =
        results.iter().find(|result| result.message == OTHER_SHAPE)?;
    problem.settings.has_default_match.then(|| {
        Diagnostic::warning(format!(
            "{}{solver} passes case {case} only because spaces and line breaks are ignored, but \
             that answer is a picture; `--match spaces` compares them too",
            problem_prefix(&problem.name)
        ))
    })
}

/// Whether the answer is a picture, and the output differs from it in more than its line ends.
pub fn has_other_shape(answer: &CaseFile, output: &dyn FileExt) -> bool {
    // Nearly every answer starts with a letter or a digit, which one short read shows.
    let start = read_up_to(ReadFrom::new(&answer.file, 0), 1).unwrap_or_default();
    if answer.length > PICTURE_BYTES || start.first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let most = 2 * PICTURE_BYTES as usize;
    let (Ok(answer), Ok(output)) =
        (read_up_to(clean_text(&answer.file), most), read_up_to(ReadFrom::new(output, 0), most))
    else {
        return false;
    };
    let rows = rows_of(&answer);
    is_picture(&rows) && rows != rows_of(&output)
}

/// The lines that are not blank, without the white space at their ends.
fn rows_of(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.filter(|line| !line.is_empty()).collect()
}

/// Whether there are several rows, which have only symbols, or widen as those of a pyramid do.
fn is_picture(rows: &[&[u8]]) -> bool {
    let indent = |row: &[u8]| row.len() - row.trim_ascii_start().len();
    let is_symbol = |byte: &u8| byte.is_ascii_punctuation() || *byte == b' ';
    let has_only_symbols = rows.iter().all(|row| row.iter().all(is_symbol));
    let [first, .., last] = rows[..] else { return false };
    let columns =
        |row: &[u8]| row.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).count();
    let is_matrix = columns(first) > 1 && rows.iter().all(|row| columns(row) == columns(first));
    has_only_symbols || (indent(first) > indent(last) && !is_matrix)
}
