//! Makes any bytes safe to print. A solver's output must never control the terminal.

use std::fmt::Write;

/// One printable line: control characters, invisible ones and invalid bytes become escapes.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    if let Ok(plain) = str::from_utf8(bytes.as_ref())
        && plain.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    {
        return plain.into();
    }
    let mut text = String::with_capacity(bytes.as_ref().len());
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\r' | '\t' => text.extend(c.escape_default()),
                _ if c.is_ascii_control() => push_byte(&mut text, c as u8),
                _ if is_invisible(c) => text.extend(c.escape_unicode()),
                _ => text.push(c),
            }
        }
        for &byte in chunk.invalid() {
            push_byte(&mut text, byte);
        }
    }
    text
}

/// The first `most` lines, printable and cut to a screen's width, then `…` if there are more.
pub fn escape_lines(bytes: &[u8], most: usize) -> Vec<String> {
    escape_lines_to(bytes, most, 160)
}

/// The same, with each line cut after this many bytes.
pub fn escape_lines_to(bytes: &[u8], most: usize, line_bytes: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in bytes.trim_ascii_end().split_inclusive(|&byte| byte == b'\n') {
        if lines.len() == most {
            lines.push("…".into());
            break;
        }
        let line = clipped(line.trim_ascii_end(), line_bytes);
        let cells: Vec<String> = line.split(|&byte| byte == b'\t').map(escape).collect();
        lines.push(cells.join("    "));
    }
    lines
}

/// The last line, printable. That is where a program that fails usually gives its reason.
pub fn last_line(bytes: &[u8]) -> Option<String> {
    escape_lines(bytes, usize::MAX).pop()
}

/// A short printable quotation.
pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", escape(clipped(bytes, 40)))
}

fn clipped(bytes: &[u8], most: usize) -> Vec<u8> {
    if bytes.len() <= most {
        return bytes.to_vec();
    }
    let starts_character = |&at: &usize| bytes[at] & 0xc0 != 0x80;
    let end = (most - 3..=most).rfind(starts_character).unwrap_or(most);
    [&bytes[..end], "…".as_bytes()].concat()
}

fn push_byte(text: &mut String, byte: u8) {
    let _ = write!(text, "\\x{byte:02x}");
}

/// Whether a character is invisible, looks like a space, or reorders the text around it.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{80}'..='\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}'
        | '\u{2028}'..='\u{202f}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_controls_are_escaped() {
        assert_eq!(escape(b"\x1b[2J\x80\r\n"), r"\x1b[2J\x80\r\n");
        assert_eq!(escape("λ\u{9b}\u{202e}é"), r"λ\u{9b}\u{202e}é");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(quoted("€".repeat(20).as_bytes()), format!("\"{}…\"", "€".repeat(13)));
        assert_eq!(escape_lines(b"a\tb\r\nc\nd\n", 2), ["a    b", "c", "…"]);
        assert!(escape_lines(b"\n", 2).is_empty());
    }
}
