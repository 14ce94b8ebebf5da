//! Decides whether a program whose files end in `.py` is in Python 2.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::manifest::Version;
use crate::fs::read_text;
use crate::language::{interpreter, without_comments_and_strings};
use crate::text::byte_regex;

/// The word `print`, and the first word or sign after it.
static PRINT: LazyLock<Regex> = LazyLock::new(|| byte_regex(r#"\bprint(?: +(\w+|[\[-])| *("))"#));
/// A call of a function that only Python 2 has, or a new name for it.
static OLD_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?m)[^.\w](raw_input|xrange) *\(|= *(raw_input|xrange)\s*$"));
/// Signs that a source defines those functions itself, or is written to run under both versions.
static PORTABLE: LazyLock<Regex> = LazyLock::new(|| {
    byte_regex(concat!(
        r"\b(?:raw_input|xrange)\b[\w, ]*=[^=]|\b(?:def|import)\b.*\b(?:raw_input|xrange)\b[^(]",
        r"|\bdef +(?:raw_input|xrange)\b|\b(?:NameError|version_info)\b",
    ))
});

/// Whether a `#!` line asks for Python 2. Legacy packages are often older than that rule, so without
/// such a line their syntax decides.
pub fn is_python_2(sources: &[&PathBuf], version: Version) -> bool {
    let names: Vec<String> = sources.iter().filter_map(|file| interpreter(file)).collect();
    let asks_for = |digit| {
        names.iter().any(|name| name.trim_start_matches(char::is_alphabetic).starts_with(digit))
    };
    if asks_for('3') {
        return false;
    }
    let has_old_syntax =
        |file: &&PathBuf| has_python_2_syntax(&read_text(file).unwrap_or_default());
    asks_for('2') || (version == Version::Legacy && sources.iter().any(has_old_syntax))
}

fn has_python_2_syntax(source: &str) -> bool {
    /// The words that may follow the name of a function.
    const OPERATORS: [&[u8]; 8] = [b"if", b"else", b"for", b"in", b"is", b"and", b"or", b"as"];
    let code = format!("\n{}\n", without_comments_and_strings(source, "python"));
    let code = code.as_bytes();
    let has_print_statement = PRINT
        .captures_iter(code)
        .any(|found| found.get(1).is_none_or(|next| !OPERATORS.contains(&next.as_bytes())));
    has_print_statement || (OLD_FUNCTION.is_match(code) && !PORTABLE.is_match(code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_python_3_cannot_run_counts() {
        for source in [
            "print 1",
            "if s == 'a': print'yes'",
            "print -x",
            "xrange = range\nprint x",
            "n = int(raw_input())",
            "read = raw_input\r\n",
            "for i in xrange(3): x = i",
            "def f(n): return xrange(n)",
        ] {
            assert!(has_python_2_syntax(source), "{source}");
        }
        for source in [
            "log = print if DEBUG else lambda *a: None",
            "log = None if QUIET else print or f",
            "from builtins import print as say",
            "xrange=range\nprint(*xrange(1))",
            "raw_input, xrange = input, range\nraw_input()",
            "raw_input = input()\nwords = raw_input",
            "for raw_input in sys.stdin: print(raw_input)",
            "from six.moves import xrange\nxrange(1)",
            "def xrange(n): return range(n)\nxrange(1)",
            "grid.xrange(1)",
            "try: input = raw_input\nexcept NameError: pass",
            "\"\"\"\nprint a\n\"\"\"\n# print b\nprint('print c')",
        ] {
            assert!(!has_python_2_syntax(source), "{source}");
        }
    }
}
