//! `--match tail`: finds where the part of an output starts that is compared with the answer.

use std::io;

use super::pair::FilePair;
use super::whitespace::is_blank;
use super::window::Window;

/// What a prompt may end with, where no white space follows it. Signs, points and commas are not
/// among them, since `-42` and `0.42` do not end with the number 42.
const PROMPT_ENDS: [&str; 6] = [":", "=", ">", "?", "\u{ff1a}", "\u{ff1f}"];

/// The offset in the decoded output from which it has as many tokens as the answer.
/// It is 0 if the answer is empty or the output is too short, so that all of the output is compared.
pub fn start(pair: FilePair) -> io::Result<u64> {
    let [mut answer, mut output] = windows(pair)?;
    let (wanted, printed) =
        (skip_tokens(&mut answer, u64::MAX)?, skip_tokens(&mut output, u64::MAX)?);
    if wanted == 0 || printed < wanted {
        return Ok(0);
    }
    let [mut answer, mut output] = windows(pair)?;
    skip_tokens(&mut answer, 0)?;
    skip_tokens(&mut output, printed - wanted)?;
    let token_start = output.offset();
    // In `>>`, the first `>` is not a prompt for the answer `>`.
    if prompt_end_at(&answer).is_some() {
        return Ok(token_start);
    }
    // The answer's first token may contain the same characters, as `x=5` and `12:30` do.
    let in_answer = skip_prompts(&mut answer, u64::MAX)?;
    let in_output = skip_prompts(&mut output, u64::MAX)?;
    if in_output <= in_answer {
        return Ok(token_start);
    }
    let [_, mut output] = windows(pair)?;
    output.skip_to(token_start)?;
    skip_prompts(&mut output, in_output - in_answer)?;
    // A token that is only a prompt stays whole, so that the message shows it.
    Ok(if output.token().is_empty() { token_start } else { output.offset() })
}

fn windows(pair: FilePair<'_>) -> io::Result<[Window<'_>; 2]> {
    let mut windows = pair.open_decoded()?.map(|text| Window::new(text, pair.length));
    for window in &mut windows {
        window.advance(0)?;
    }
    Ok(windows)
}

/// Skips up to `most` tokens and the white space around them. Returns how many there were.
fn skip_tokens(text: &mut Window, most: u64) -> io::Result<u64> {
    let mut count = 0;
    text.skip_blanks()?;
    while count < most && !text.rest().is_empty() {
        while let length @ 1.. = text.token().len() {
            text.advance(length)?;
        }
        text.skip_blanks()?;
        count += 1;
    }
    Ok(count)
}

/// Skips past up to `most` prompt ends in the current token. Returns how many there were.
fn skip_prompts(text: &mut Window, most: u64) -> io::Result<u64> {
    let mut count = 0;
    while count < most && text.rest().first().is_some_and(|&byte| !is_blank(byte)) {
        let end = prompt_end_at(text);
        count += u64::from(end.is_some());
        text.advance(end.map_or(1, str::len))?;
    }
    Ok(count)
}

fn prompt_end_at(text: &Window) -> Option<&'static str> {
    PROMPT_ENDS.into_iter().find(|end| text.rest().starts_with(end.as_bytes()))
}
