//! Compares an output with the pictures in an answer, in which spaces and line breaks matter.

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;

use crate::diff::{DiffResult, Difference};
use crate::model::{Match, TestRun};
use crate::text::{ReadFrom, clean_text, quoted, read_up_to};

/// An answer of this size is not searched for pictures.
const PICTURE_BYTES: usize = 64 << 10;
/// The characters for boxes, blocks and shapes, such as `┌`, `█`, `■` and `★`.
const SHAPES: RangeInclusive<char> = '\u{2500}'..='\u{26ff}';

/// Completes the comparison of an output's tokens with that of the rows of the answer's pictures.
pub fn compare_picture(
    by_tokens: DiffResult,
    test: TestRun,
    answer: &File,
    output: &dyn FileExt,
) -> DiffResult {
    if matches!(by_tokens, DiffResult::Same { .. })
        && test.problem.settings.compares_pictures
        && matches!(test.comparison().mode, Match::Tokens | Match::Lines | Match::NonblankLines)
        && let Some(message) = different_row(answer, output, test.comparison().tolerance.is_some())
    {
        let hint = Some("only white space differs; `--match tokens` ignores it".into());
        return DiffResult::Different(Difference { message, diff: Vec::new(), hint });
    }
    by_tokens
}

/// The first row of a picture that the output has in another shape. The two have the same tokens.
fn different_row(answer: &File, output: &dyn FileExt, has_tolerance: bool) -> Option<String> {
    let answer = read_up_to(clean_text(answer), PICTURE_BYTES).ok()?;
    if answer.len() == PICTURE_BYTES {
        return None;
    }
    let answer = String::from_utf8_lossy(&answer);
    let numbered = (1..).zip(answer.lines().map(str::trim_ascii_end));
    let (numbers, lines): (Vec<usize>, Vec<&str>) =
        numbered.filter(|(_, line)| !line.is_empty()).unzip();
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
        // Numbers within a tolerance may have other widths.
        if picture_rows.contains(&index) && !(has_tolerance && expected.contains(char::is_numeric))
        {
            let mut got = *line_of_token.get(tokens_before)?;
            // An answer that was copied or stripped has lost the indentation of its first line.
            if tokens_before == 0 && indentation(expected) == 0 {
                got = got.trim_ascii_start();
            }
            // The tokens match already, in the letter case that the settings ask for.
            if !got.eq_ignore_ascii_case(expected) {
                let [expected, got] = [expected, got].map(|row| quoted(row.as_bytes()));
                let number = numbers[index];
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
        if is_pyramid([three[0], three[1], three[2]]) || is_pyramid([three[2], three[1], three[0]])
        {
            rows.extend(start..start + 3);
        }
    }
    rows
}

/// Whether a line has only symbols, or repeats one letter.
fn may_be_drawn(line: &str) -> bool {
    let Some(first) = marks(line).next() else { return false };
    let is_symbol = |mark: char| mark.is_ascii_punctuation() || SHAPES.contains(&mark);
    marks(line).all(is_symbol) || (first.is_alphabetic() && marks(line).all(|mark| mark == first))
}

/// Whether such lines are a drawing, and not just a list of tokens.
fn is_drawing(lines: &[&str]) -> bool {
    let used = BTreeSet::from_iter(lines.iter().flat_map(|line| marks(line)));
    let has_only = |allowed: &str| used.iter().all(|&mark| allowed.contains(mark));
    let has_letters = used.iter().any(|mark| mark.is_alphabetic());
    if lines.len() < 2 || (has_letters && (used.len() > 1 || lines.len() < 3)) {
        return false;
    }
    let has_gap = |line: &&str| {
        indentation(line) != indentation(lines[0]) || line.trim_ascii().contains("  ")
    };
    let has_run = |line: &&str| line.split(' ').any(|word| word.chars().count() > 1);
    let has_space = |line: &&str| line.trim_ascii().contains(' ');
    if has_only(")]},;") {
        // The end of nested data.
        false
    } else if lines.iter().any(has_gap) {
        // A diagonal, or a hollow box.
        true
    } else if has_only("()[]{}<>=!") || has_only(".-/") {
        // Brackets, comparisons or Morse code.
        false
    } else if lines.iter().any(has_run) {
        // `*`, `**`, `***` is a triangle, but `A`, `AA`, `AAA` are strings.
        !has_letters || lines.iter().any(has_space)
    } else {
        // `*`, `* *` is a triangle, but `+ - *` is a list.
        used.len() == 1 && !has_letters && lines.iter().any(has_space)
    }
}

/// Whether three lines start evenly further left, and are centred or are a triangle on the right.
fn is_pyramid(lines: [&str; 3]) -> bool {
    let [top, middle, bottom] = lines.map(indentation);
    if top <= middle || middle <= bottom || top - middle != middle - bottom {
        return false;
    }
    let is_centred = lines[0].len() < lines[1].len() && lines[1].len() < lines[2].len();
    let columns = |line: &str| line.split_ascii_whitespace().count();
    let extends = |above: &str, below: &str| {
        let (start, row) = (above.trim_ascii(), below.trim_ascii());
        let is_repeated = marks(row).all(|mark| row.starts_with(mark));
        above.len() == below.len()
            && (row.starts_with(start)
                || row.ends_with(start)
                || is_repeated
                || columns(row) > columns(start))
    };
    let is_number = |line: &str| {
        line.trim_ascii().parse::<u64>().is_ok() && !line.trim_ascii().starts_with('0')
    };
    // `1`, `12`, `123` and `1`, `22`, `333` are triangles, but `1`, `10`, `100` are aligned numbers.
    let are_numbers = lines.into_iter().all(is_number) && !lines.into_iter().all(is_pattern);
    is_centred || (!are_numbers && extends(lines[0], lines[1]) && extends(lines[1], lines[2]))
}

/// Whether digits go up or down evenly or alternate, as in `135`, `333` and `1010`.
fn is_pattern(line: &str) -> bool {
    let digits = Vec::from_iter(marks(line).map(|mark| mark as i32));
    digits
        .windows(3)
        .all(|three| three[1] - three[0] == three[2] - three[1] || three[0] == three[2])
}

fn marks(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|mark| !mark.is_ascii_whitespace())
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}
