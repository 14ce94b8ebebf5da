//! DMOJ's checkers that compare line by line.

use std::io::{self, BufRead, BufReader, Read};

use super::result::StandardResult;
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
        if actual.is_some_and(|actual| actual.trim_ascii() == expected.trim_ascii()) {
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

fn nonempty_lines(source: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let lines = BufReader::new(unix_lines(source)).split(b'\n');
    lines.filter(|line| !line.as_ref().is_ok_and(Vec::is_empty))
}
