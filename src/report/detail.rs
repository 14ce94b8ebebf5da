//! What is shown under a failure: its input, the expected and the actual output, and so on.

use anstyle::Style;

use super::style::{BAD, FAINT, GOOD, HINT, paint};
use super::width;
use crate::model::{Detail, DiffLine};

/// The column in which a section's text starts.
const INDENT: usize = 14;
/// Long lines of data are continued on the next if that takes at most this many more, or else cut.
const MOST_CONTINUED: usize = 6;
/// The characters that stay in view after the start of a difference.
const AFTER_DIFFERENCE: usize = 16;

/// The sections that have any text, for a screen of this width. `log_label` names `detail.stderr`.
pub fn sections(detail: &Detail, log_label: &str, screen: usize) -> String {
    let room = screen - INDENT;
    let (expected, mut output) = match &detail.diff[..] {
        [] => (data(&detail.answer, room), data(&detail.output, room)),
        diff => (side(diff, '-', GOOD, room), side(diff, '+', BAD, room)),
    };
    let mut printed = Vec::new();
    if !detail.diff.is_empty() && detail.output.len() > output.len() {
        printed = data(&detail.output, room);
    }
    if output.is_empty() && !expected.is_empty() {
        output.push(paint(FAINT, "(nothing)"));
    }
    let hint = detail.hint.as_ref().map(|hint| paint(HINT, hint));
    let repeat = detail.repeat.as_ref().map(|command| width::wrap_command(command, INDENT, screen));
    let sections: [(&str, Vec<String>); 8] = [
        ("input", data(&detail.input, room)),
        ("expected", expected),
        ("output", output),
        ("printed", printed),
        ("dialogue", detail.dialogue().map(|line| dialogue_line(line, room)).collect()),
        (log_label, messages(&detail.stderr, room)),
        ("hint", messages(hint.as_slice(), room)),
        ("repeat", Vec::from_iter(repeat)),
    ];
    let mut text = String::new();
    for (label, lines) in sections {
        for (index, line) in lines.iter().enumerate() {
            let label = format!("{:<9}", if index == 0 { label } else { "" });
            text += &format!("    {} {line}\n", paint(FAINT, label));
        }
    }
    text + "\n"
}

/// The lines of a file. `↪` marks one that only continues the line before.
fn data(lines: &[String], room: usize) -> Vec<String> {
    let mut continued = Vec::new();
    for line in lines {
        let (start, mut rest) = split_between_tokens(line, room);
        continued.push(start.to_owned());
        while !rest.is_empty() {
            let part;
            (part, rest) = split_between_tokens(rest, room - 2);
            continued.push(format!("{} {part}", paint(FAINT, "↪")));
        }
    }
    if continued.len() <= lines.len() + MOST_CONTINUED {
        return continued;
    }
    lines.iter().map(|line| width::cut(line, room)).collect()
}

/// Splits a line after the last space that fits, or else within its first token.
fn split_between_tokens(line: &str, room: usize) -> (&str, &str) {
    let (start, rest) = width::split_at(line, room);
    match start.rfind(' ') {
        Some(space @ 1..) if !rest.is_empty() => (&line[..space], &line[space + 1..]),
        _ => (start, rest),
    }
}

/// A program's messages. A compiler's quotation of the source is cut, so that its marks stay below it.
fn messages(lines: &[String], room: usize) -> Vec<String> {
    let mut shown = Vec::new();
    for line in lines {
        let number = line.split_once(" |").map(|(number, _)| number.trim());
        if number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit())) {
            shown.push(width::cut(line, room));
        } else {
            shown.extend(width::fit(line, room).split('\n').map(String::from));
        }
    }
    shown
}

fn dialogue_line((speaker, said): (&str, &str), room: usize) -> String {
    const SPEAKER: usize = "interactor ".len();
    match speaker {
        "" => width::cut(said, room),
        _ => paint(FAINT, format!("{speaker:SPEAKER$}")) + &width::cut(said, room - SPEAKER),
    }
}

/// The lines of a diff that belong to the answer or to the output, by their sign.
fn side(diff: &[DiffLine], sign: char, style: Style, room: usize) -> Vec<String> {
    let lines = Vec::from_iter(diff.iter().filter(|line| [' ', sign].contains(&line.sign)));
    // The lines that both sides have may have other numbers on this one.
    let first_number = match lines.iter().position(|line| line.sign == sign) {
        Some(index) => lines[index].number.saturating_sub(index as u64),
        None => lines.first().map_or(1, |line| line.number),
    };
    let last_number = diff.iter().map(|line| line.number).max().unwrap_or(1);
    let digits = last_number.to_string().len();
    let gutter = |number: String| match last_number {
        1 => String::new(),
        _ => paint(FAINT, format!("{number:>digits$}│ ")),
    };
    let room =
        room.saturating_sub(width::of_text(&gutter(String::new()))).max(AFTER_DIFFERENCE + 2);

    let mut shown = Vec::new();
    for (line, index) in lines.iter().zip(0..) {
        let text = match line.parts() {
            _ if line.sign != sign => width::cut(&line.text, room),
            None => paint(style, width::cut(&line.text, room)),
            Some([before, ..]) => around(&line.text, before.len(), style, room),
        };
        shown.push(gutter(first_number.saturating_add(index).to_string()) + &text);
    }
    if lines.iter().all(|line| line.sign != sign) {
        let end = if last_number == 1 { "(nothing)" } else { "(the end)" };
        shown.push(gutter(String::new()) + &paint(FAINT, end));
    }
    shown
}

/// The part of a line around a difference that starts at the byte `start`, with that marked.
fn around(line: &str, start: usize, style: Style, room: usize) -> String {
    let (mut before, after) = line.split_at(start);
    let mut ellipsis = "";
    // Both sides keep the same room for their difference, so that they stay in line.
    let is_too_long = |before: &str| 1 + width::of_text(before) + AFTER_DIFFERENCE > room;
    while is_too_long(before) {
        before = &before[before.ceil_char_boundary(1)..];
        ellipsis = "…";
    }
    let before = format!("{ellipsis}{before}");
    let after = width::cut(after, room - width::of_text(&before));
    let (token, rest) = after.split_at(after.find(' ').unwrap_or(after.len()));
    let is_whole_line = before.is_empty() && rest.is_empty();
    let marked = if is_whole_line { style } else { style.bold().underline() };
    format!("{before}{}{rest}", paint(marked, token))
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;

    fn shown(diff: &[(char, u64, &str, Option<usize>)], screen: usize) -> String {
        let line = |&(sign, number, text, at): &(char, u64, &str, Option<usize>)| DiffLine {
            sign,
            number,
            text: text.into(),
            at,
        };
        let detail = Detail { diff: diff.iter().map(line).collect(), ..Detail::default() };
        strip_str(&sections(&detail, "stderr", screen)).to_string()
    }

    #[test]
    fn a_negative_number_has_no_sign_before_it_but_its_own() {
        assert_eq!(
            shown(&[('-', 1, "-1", Some(0)), ('+', 1, "1", Some(0))], 60),
            "    expected  -1\n    output    1\n\n"
        );
    }

    #[test]
    fn each_side_has_the_context_and_says_where_it_ends() {
        assert_eq!(
            shown(&[(' ', 9, "a", None), ('-', 10, "b", Some(0))], 60),
            "    expected   9│ a\n              10│ b\n    output     9│ a\n                │ (the end)\n\n"
        );
    }

    #[test]
    fn a_narrow_screen_keeps_the_difference_in_view() {
        let line = |token: &str| format!("{}{token}{}", "1 ".repeat(15), " 2".repeat(25));
        let text = shown(&[('-', 1, &line("7"), Some(30)), ('+', 1, &line("80"), Some(30))], 40);
        assert_eq!(
            text,
            "    expected  … 1 1 1 1 7 2 2 2 2 2 2 2…\n    output    … 1 1 1 1 80 2 2 2 2 2 2 …\n\n"
        );
    }
}
