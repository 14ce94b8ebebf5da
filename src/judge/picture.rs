//! Compares an output with the pictures in an answer, in which spaces and line breaks matter.

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;

use crate::diff::{DiffResult, Difference};
use crate::model::{Comparison, TestRun};
use crate::text::{ReadFrom, clean_text, quoted, read_up_to};

/// An answer of this size is not searched for pictures.
const PICTURE_BYTES: usize = 64 << 10;
/// The characters for boxes and blocks, such as `┌` and `█`.
const BOX_DRAWING: RangeInclusive<char> = '\u{2500}'..='\u{259f}';

/// Completes the comparison of an output's tokens with that of the rows of the answer's pictures.
pub fn compare_picture(
    by_tokens: DiffResult,
    test: TestRun,
    answer: &File,
    output: &dyn FileExt,
) -> DiffResult {
    if matches!(by_tokens, DiffResult::Same { .. })
        && test.problem.settings.compares_pictures
        && test.comparison() == Comparison::default()
        && let Some(message) = different_row(answer, output)
    {
        let hint = Some("only white space differs; `--match tokens` ignores it".into());
        return DiffResult::Different(Difference { message, diff: Vec::new(), hint });
    }
    by_tokens
}

/// The first row of a picture that the output has in another shape. The two have the same tokens.
fn different_row(answer: &File, output: &dyn FileExt) -> Option<String> {
    let answer = read_up_to(clean_text(answer), PICTURE_BYTES).ok()?;
    if answer.len() == PICTURE_BYTES {
        return None;
    }
    let answer = String::from_utf8_lossy(&answer);
    let lines = Vec::from_iter(answer.lines().map(str::trim_ascii_end));
    let picture_rows = picture_rows(&lines);
    if picture_rows.is_empty() {
        return None;
    }
    let output = read_up_to(ReadFrom::new(output, 0), 16 * PICTURE_BYTES).ok()?;
    let output = String::from_utf8_lossy(&output);
    let mut line_of_token = Vec::new();
    for line in output.trim_start_matches('\u{feff}').split(['\n', '\r']) {
        line_of_token.extend(line.split_ascii_whitespace().map(|_| line.trim_ascii_end()));
    }

    let mut tokens_before = 0;
    for (index, &expected) in lines.iter().enumerate() {
        if picture_rows.contains(&index) {
            let mut got = *line_of_token.get(tokens_before)?;
            // An answer that was copied or stripped has lost the indentation of its first line.
            if tokens_before == 0 && indentation(expected) == 0 {
                got = got.trim_ascii_start();
            }
            if got != expected {
                let [expected, got] = [expected, got].map(|row| quoted(row.as_bytes()));
                let number = index + 1;
                return Some(format!(
                    "line {number}, in a picture: expected {expected}, got {got}"
                ));
            }
        }
        tokens_before += expected.split_ascii_whitespace().count();
    }
    None
}

/// The indices of the lines that belong to a picture.
fn picture_rows(lines: &[&str]) -> BTreeSet<usize> {
    let mut rows = BTreeSet::new();
    let mut start = 0;
    for block in lines.chunk_by(|a, b| may_be_drawn(a) && may_be_drawn(b)) {
        if is_drawing(block) {
            rows.extend(start..start + block.len());
        }
        start += block.len();
    }
    for (start, three) in lines.windows(3).enumerate() {
        if three.windows(2).all(|pair| is_wider(pair[1], pair[0])) {
            rows.extend(start..start + 3);
        }
    }
    rows
}

/// Whether a line has only symbols, or repeats one letter.
fn may_be_drawn(line: &str) -> bool {
    let Some(first) = marks(line).next() else { return false };
    let is_symbol = |mark: char| mark.is_ascii_punctuation() || BOX_DRAWING.contains(&mark);
    marks(line).all(is_symbol) || (first.is_alphabetic() && marks(line).all(|mark| mark == first))
}

/// Whether such lines are a drawing. Operators, brackets and Morse code are not.
fn is_drawing(lines: &[&str]) -> bool {
    if lines.len() < 2 || lines.iter().all(|line| marks(line).count() == 1) {
        return false;
    }
    let used = BTreeSet::from_iter(lines.iter().flat_map(|line| marks(line)));
    if used.len() == 1 {
        return used.contains(&'*')
            || used.contains(&'#')
            || lines.iter().any(|line| indentation(line) != indentation(lines[0]));
    }
    used.iter().any(|mark| matches!(mark, '#' | '|' | '\\') || BOX_DRAWING.contains(mark))
        || used.iter().all(|mark| matches!(mark, '*' | '.' | '_'))
}

/// Whether a line reaches further than the one above on both sides, as in a pyramid.
fn is_wider(line: &str, above: &str) -> bool {
    indentation(line) < indentation(above) && line.len() > above.len()
}

fn marks(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|mark| !mark.is_ascii_whitespace())
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}
