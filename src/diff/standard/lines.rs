//! fcmp and lcmp. An output that ends early goes on as empty lines.

use super::Step;
use super::reader::Reader;

/// Longer lines are compared piece by piece.
const PIECE: usize = 4096;

pub fn compare(by_words: bool, answer: &mut Reader, output: &mut Reader) -> Step {
    let (mut expected, mut actual) = (Vec::new(), Vec::new());
    // The answer's last line does not count if it is empty.
    while !matches!(answer.ahead(3)?, b"" | b"\n" | b"\r\n") {
        expected.clear();
        actual.clear();
        loop {
            extend(&mut expected, answer, by_words)?;
            extend(&mut actual, output, by_words)?;
            if expected != actual {
                return Err(output.mismatch(&expected, &actual));
            } else if expected.len() < PIECE {
                break;
            }
            // What stays gives a message its context, and makes a blank that follows count.
            expected.drain(..PIECE - 64);
            actual.clone_from(&expected);
        }
        output.line += 1;
    }
    Ok(())
}

/// Reads until the line ends or the piece is full. With `by_words`, single spaces part the words.
fn extend(piece: &mut Vec<u8>, reader: &mut Reader, by_words: bool) -> Step {
    let mut after_blank = false;
    while piece.len() < PIECE {
        let byte = match reader.byte()? {
            None | Some(b'\n') => break,
            Some(b'\r') if reader.skip(b"\n")? => break,
            // testlib takes whatever follows a lone CR in its place, even its code for the end.
            Some(b'\r') => reader.byte()?.unwrap_or(0xff),
            Some(byte) => byte,
        };
        // Unlike elsewhere, vertical tabs and form feeds are blanks too.
        if by_words && matches!(byte, b' ' | b'\t'..=b'\r') {
            after_blank = !piece.is_empty();
            continue;
        }
        if std::mem::take(&mut after_blank) {
            piece.push(b' ');
        }
        piece.push(byte);
    }
    Ok(())
}
