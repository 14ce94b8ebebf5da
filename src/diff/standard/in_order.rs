//! DMOJ's checkers that compare line by line.

use std::io::{self, BufRead, BufReader, Read};

use super::result::StandardResult;
use crate::diff::whitespace::is_blank;
use crate::text::{quoted, unix_lines};

/// Requires the same bytes, after a line end is added to the answer if it lacks one.
pub fn identical(answer: impl Read, output: impl Read) -> io::Result<StandardResult> {
    let mut answer = BufReader::new(answer);
    let mut output = BufReader::new(output);
    let mut expected = Vec::new();
    let mut actual = Vec::new();
    let mut line = 1;
    while answer.read_until(b'\n', &mut expected)? + output.read_until(b'\n', &mut actual)? > 0 {
        if expected.last().is_some_and(|&byte| byte != b'\n') {
            expected.push(b'\n');
        }
        if expected != actual {
            let message =
                format!("line {line}: expected {}, got {}", quoted(&expected), quoted(&actual));
            return Ok(StandardResult::Rejected(message));
        }
        expected.clear();
        actual.clear();
        line += 1;
    }
    Ok(StandardResult::Accepted)
}

/// Scores the fraction of right lines, ignoring empty lines and white space around each line.
pub fn linecount(answer: impl Read, output: impl Read) -> io::Result<StandardResult> {
    let mut output = nonempty_lines(output);
    let mut right = 0;
    let mut all = 0;
    for expected in nonempty_lines(answer) {
        let expected = expected?;
        let actual = output.next().transpose()?;
        if actual.is_some_and(|actual| trim(&actual) == trim(&expected)) {
            right += 1;
        }
        all += 1;
    }
    if output.next().transpose()?.is_some() {
        return Ok(StandardResult::Rejected("it has more lines than the answer".into()));
    }
    Ok(match right {
        _ if right == all => StandardResult::Accepted,
        0 => StandardResult::Rejected("no line is right".into()),
        _ => StandardResult::Partial { right, all },
    })
}

/// Requires the same lines, apart from white space at their ends. In the output, each CR or LF starts
/// a new line, so the last line end is not optional.
pub fn rstripped(answer: impl Read, mut output: impl Read) -> io::Result<StandardResult> {
    let mut text = Vec::new();
    output.read_to_end(&mut text)?;
    let mut output = text.split(|&byte| byte == b'\r' || byte == b'\n');
    let after_last_line_end = [Ok(Vec::new())];
    let answer = BufReader::new(answer).split(b'\n').chain(after_last_line_end);
    for (expected, line) in answer.zip(1..) {
        let expected = expected?;
        let message = match output.next() {
            Some(actual) if trim_end(actual) == trim_end(&expected) => continue,
            Some(actual) => {
                format!("line {line}: expected {}, got {}", quoted(&expected), quoted(actual))
            }
            None => format!("line {}: expected a line end, got the end of the output", line - 1),
        };
        return Ok(StandardResult::Rejected(message));
    }
    Ok(match output.next() {
        Some(_) => StandardResult::Rejected("it has more lines than the answer".into()),
        None => StandardResult::Accepted,
    })
}

fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |at| at + 1)]
}

fn trim(line: &[u8]) -> &[u8] {
    trim_end(&line[line.iter().take_while(|&&byte| is_blank(byte)).count()..])
}

pub fn nonempty_lines(source: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let lines = BufReader::new(unix_lines(source)).split(b'\n');
    lines.filter(|line| !line.as_ref().is_ok_and(Vec::is_empty))
}
