//! DMOJ's checkers that hold line against line.

use std::io::{self, BufRead, BufReader, Read};

use super::StandardResult;
use crate::text::{quoted, unix_lines};

/// The same bytes, where the answer's last line counts as ended.
pub fn identical(answer: impl Read, output: impl Read) -> io::Result<StandardResult> {
    let (mut answer, mut output) = (BufReader::new(answer), BufReader::new(output));
    let (mut expected, mut actual, mut line) = (Vec::new(), Vec::new(), 1);
    while answer.read_until(b'\n', &mut expected)? + output.read_until(b'\n', &mut actual)? > 0 {
        expected.extend(expected.last().is_some_and(|&it| it != b'\n').then_some(b'\n'));
        if expected != actual {
            let (expected, actual) = (quoted(&expected), quoted(&actual));
            return Ok(StandardResult::Rejected(format!(
                "line {line}: expected {expected}, got {actual}"
            )));
        }
        expected.clear();
        actual.clear();
        line += 1;
    }
    Ok(StandardResult::Accepted)
}

/// Each line that is right earns its share. Empty lines do not count, nor blanks at a line's ends.
pub fn linecount(answer: impl Read, output: impl Read) -> io::Result<StandardResult> {
    let (mut output, mut right, mut all) = (filled_lines(output), 0, 0);
    for expected in filled_lines(answer) {
        let (expected, actual) = (expected?, output.next().transpose()?);
        right += u32::from(actual.is_some_and(|it| it.trim_ascii() == expected.trim_ascii()));
        all += 1;
    }
    Ok(match right {
        _ if output.next().transpose()?.is_some() => {
            StandardResult::Rejected("it has more lines than the answer".into())
        }
        _ if right == all => StandardResult::Accepted,
        0 => StandardResult::Rejected("no line is right".into()),
        _ => StandardResult::Partial { right, all },
    })
}

fn filled_lines(source: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    BufReader::new(unix_lines(source))
        .split(b'\n')
        .filter(|it| !it.as_ref().is_ok_and(Vec::is_empty))
}
