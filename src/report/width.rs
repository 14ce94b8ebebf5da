//! The width of the screen, and how text is made to fit it. Text may contain colour codes.

use std::io;
use std::os::fd::AsFd;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use regex::Regex;
use textwrap::core::{Word, break_words};
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthChar;

use crate::text::regex;

/// A narrower screen is treated as this wide, so that there is room beside any label.
const NARROWEST: usize = 40;
pub const UNLIMITED: usize = usize::MAX;
/// The characters after which a phrase that is too long is broken, the best first.
const BREAKS: [&[char]; 3] = [&[' '], &['/'], &['-', '_', ',']];
const RESET: &str = "\x1b[0m";

/// Whether results go to standard error, because standard output has a report.
static IS_STDERR: AtomicBool = AtomicBool::new(false);
/// A command in a sentence, with the punctuation after it.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| regex(r" `(ojrun [^`]*)`[.,;]? ?"));
/// Words that stay on one line if they can: a word, a number with its unit, or code in backticks.
static PHRASE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:`[^`]*`|[0-9] (?:m?s|[KMG]iB)\b|[^ ])+ *"));
static SHELL_WORD: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?:'[^']*'|"(?:\\.|[^"])*"|\\.|[^ ])+"#));
static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| regex("\x1b\\[[0-9;]*m"));

/// The columns of the stream that results go to.
pub fn screen() -> usize {
    if IS_STDERR.load(Ordering::Relaxed) {
        of_stream(io::stderr())
    } else {
        of_stream(io::stdout())
    }
}

/// Makes `screen` measure standard error from now on.
pub(super) fn use_stderr() {
    IS_STDERR.store(true, Ordering::Relaxed);
}

/// `COLUMNS`, or else the terminal's width. A file or a pipe has no limit.
pub fn of_stream(stream: impl AsFd) -> usize {
    let set = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let of_terminal = || Some(terminal_size::terminal_size_of(stream)?.0.0.into());
    set.filter(|&columns| columns > 0).or_else(of_terminal).unwrap_or(UNLIMITED).max(NARROWEST)
}

/// The columns that a line takes.
pub fn of_text(line: &str) -> usize {
    if line.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return line.len();
    }
    textwrap::core::display_width(line)
}

/// Wraps each line that is too long. Its further lines are indented a little more than the first.
pub fn fit(text: &str, width: usize) -> String {
    let mut fitted = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (content, end) = line.strip_suffix('\n').map_or((line, ""), |content| (content, "\n"));
        if content.len() <= width || of_text(content) <= width {
            fitted += line;
            continue;
        }
        let words = content.trim_start_matches(' ');
        let indent = " ".repeat((content.len() - words.len()).min(width / 2));
        let room = width - indent.len();
        // A command that needs more than a line gets lines of its own, which can be pasted.
        if let Some(found) = COMMAND.captures(content).filter(|found| of_text(&found[0]) > room - 2)
        {
            let span = found.get_match().range();
            let command = wrap_command(&found[1], indent.len() + 2, width);
            let rest = &content[span.end..];
            fitted += &format!("{}\n{indent}  {command}", fit(&content[..span.start], width));
            fitted += &if of_text(rest) == 0 {
                rest.into()
            } else {
                fit(&format!("\n{indent}  {rest}"), width)
            };
            fitted += end;
            continue;
        }
        let lines = wrap_hanging(words, room, room - 2);
        fitted += &format!("{indent}{}{end}", lines.join(&format!("\n{indent}  ")));
    }
    fitted
}

/// Breaks a line between words, and within those that are too long.
pub fn wrap(line: &str, room: usize) -> Vec<String> {
    wrap_hanging(line, room, room)
}

fn wrap_hanging(line: &str, first_room: usize, room: usize) -> Vec<String> {
    if of_text(line) <= first_room {
        return vec![line.into()];
    }
    let mut words = Vec::new();
    for phrase in PHRASE.find_iter(line) {
        push_parts(&mut words, phrase.as_str(), &BREAKS, room);
    }
    let mut lines = Vec::new();
    for words in wrap_first_fit(&words, &[first_room as f64, room as f64]) {
        let line = String::from_iter(words.iter().flat_map(|word| [word.word, word.whitespace]));
        lines.push(line.trim_end().to_owned());
    }
    close_colours(lines)
}

/// Adds the text whole if it fits, or else in parts that end with the first of `breaks`, and so on.
fn push_parts<'a>(words: &mut Vec<Word<'a>>, text: &'a str, breaks: &[&[char]], room: usize) {
    match breaks {
        _ if of_text(text.trim_end()) <= room => words.push(Word::from(text)),
        [first, others @ ..] => {
            for part in text.split_inclusive(*first) {
                push_parts(words, part, others, room);
            }
        }
        [] => words.extend(break_words([Word::from(text)], room)),
    }
}

/// Ends a colour with its line and starts it again on the next, since other text comes between.
fn close_colours(mut lines: Vec<String>) -> Vec<String> {
    let mut open = String::new();
    for line in &mut lines {
        line.insert_str(0, &open);
        let since_reset = line.rsplit(RESET).next().unwrap_or_default();
        open = COLOUR_CODE.find_iter(since_reset).map(|code| code.as_str()).collect();
        if !open.is_empty() {
            line.push_str(RESET);
        }
    }
    lines
}

/// Splits text without colours after as many characters as fit.
pub fn split_at(text: &str, room: usize) -> (&str, &str) {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > room {
            return text.split_at(at);
        }
    }
    (text, "")
}

/// Cuts text without colours, and ends it with `…` if that leaves something out.
pub fn cut(text: &str, room: usize) -> String {
    if of_text(text) <= room { text.into() } else { format!("{}…", split_at(text, room - 1).0) }
}

/// A command that starts in the column `indent`, broken so that a shell still reads it as one.
pub fn wrap_command(command: &str, indent: usize, width: usize) -> String {
    if of_text(command) <= width - indent {
        return command.into();
    }
    let mut text = String::new();
    let mut column = indent;
    for word in SHELL_WORD.find_iter(command).map(|found| found.as_str()) {
        // Each line leaves room for ` \`, and for a quotation mark before that.
        let fits_from = |column: usize| column + of_text(word) + 3 <= width;
        if !text.is_empty() && fits_from(column + 1) {
            text.push(' ');
            column += 1;
        } else if !text.is_empty() {
            column = if fits_from(indent + 2) { indent + 2 } else { 2 };
            text += &format!(" \\\n{:column$}", "");
        }
        let mut quote = None;
        let mut is_escaped = false;
        for character in word.chars() {
            let columns = character.width().unwrap_or(0);
            // Within a word, the next line can have no indent.
            if column + columns + 3 > width && !is_escaped {
                let mark = if quote == Some('\'') { "'" } else { "" };
                text += &format!("{mark}\\\n{mark}");
                column = mark.len();
            }
            text.push(character);
            column += columns;
            match (character, quote) {
                _ if is_escaped => is_escaped = false,
                ('\\', None | Some('"')) => is_escaped = true,
                ('\'' | '"', None) => quote = Some(character),
                _ if quote == Some(character) => quote = None,
                _ => {}
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::style::{BAD, paint};
    use crate::testing::seeded;

    #[test]
    fn lines_break_between_phrases_and_then_after_slashes() {
        let text = "  it took 1.5 ms; see `--match tail` in some/long/folder/name.txt\nok\n";
        let expected = "  it took 1.5 ms;\n    see\n    `--match tail`\n    in some/long/\n    folder/\n    name.txt\nok\n";
        assert_eq!(fit(text, 18), expected);
        assert_eq!(wrap("it took 1.5 ms", 12), ["it took", "1.5 ms"]);
        assert_eq!(wrap("日本語の名前", 5), ["日本", "語の", "名前"]);
    }

    #[test]
    fn a_long_command_in_a_sentence_can_be_pasted() {
        assert_eq!(
            fit("Try `ojrun stress some/problem -s some/problem/wrong.py`, or not.\n", 40),
            "Try\n  ojrun stress some/problem -s \\\n    some/problem/wrong.py\n  or not.\n"
        );
    }

    #[test]
    fn a_colour_does_not_run_past_the_end_of_its_line() {
        assert_eq!(wrap(&paint(BAD, "one two"), 4), [paint(BAD, "one"), paint(BAD, "two")]);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn wrapped_text_fits_and_loses_only_spaces(text in "[a1s/` 日]{0,200}", width in 40..80usize) {
            let fitted = fit(&text, width);
            prop_assert!(fitted.lines().all(|line| of_text(line) <= width), "{fitted}");
            prop_assert_eq!(fitted.replace([' ', '\n'], ""), text.replace(' ', ""));
        }

        #[test]
        fn a_wrapped_command_fits_and_has_the_same_words(
            words in prop::collection::vec(r#"[a/ '"\\$日]{0,70}"#, 1..5),
            width in 40..80usize,
        ) {
            let command = Vec::from_iter(words.iter().map(crate::fs::shell_word)).join(" ");
            let wrapped = " ".repeat(14) + &wrap_command(&command, 14, width);
            prop_assert!(wrapped.lines().all(|line| of_text(line) <= width), "{wrapped}");
            // A shell removes each backslash and line end before it looks for words.
            prop_assert_eq!(shlex::split(&wrapped.replace("\\\n", "")), shlex::split(&command));
        }
    }
}
