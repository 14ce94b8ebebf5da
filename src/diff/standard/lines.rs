//! testlib's fcmp and lcmp. An output that ends early is treated as if empty lines followed.

use super::reader::TokenReader;
use super::result::Step;

/// The number of bytes of a line that are compared at a time.
const PIECE: usize = 4096;

pub fn compare(by_words: bool, answer: &mut TokenReader, output: &mut TokenReader) -> Step {
    let mut expected = Vec::new();
    let mut actual = Vec::new();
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
            // What is kept gives a message its context, and makes a blank that follows count.
            expected.drain(..PIECE - 64);
            actual.clone_from(&expected);
        }
        output.line += 1;
    }
    Ok(())
}

/// Reads until the line ends or the piece is full. With `by_words`, one space separates words.
fn extend(piece: &mut Vec<u8>, reader: &mut TokenReader, by_words: bool) -> Step {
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
