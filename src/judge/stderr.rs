//! Chooses the lines of a solver's standard error that explain its failure.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::crash::place_in;
use crate::fs::file_name;
use crate::model::Program;
use crate::text::{escape_lines_to, regex};

/// The bytes that are kept of a line. An assertion's condition comes late in its line.
const LINE_BYTES: usize = 400;
/// Folders whose sources belong to a toolchain.
const SYSTEM_FOLDERS: [&str; 3] = [" /usr/", " /rustc/", " /build/"];

/// A frame of a sanitizer's stack trace. The groups are its number and what follows its address.
static SANITIZER_FRAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^ +(#[0-9]+) 0x[0-9a-f]+ +(?:in )?(.*)"));
/// The first of the two lines of a frame in Rust's backtrace.
static RUST_FRAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^ +[0-9]+: [^ ]"));
/// The lines of a sanitizer's report that say nothing about the solver.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"^(?:={20,}$|AddressSanitizer(?::DEADLYSIGNAL| can not provide)|SUMMARY: \w+Sanitizer",
        r"|==[0-9]+==(?:ABORTING|ERROR: AddressSanitizer: ABRT )|Shadow bytes around",
        r"|(?:  |=>)0x[0-9a-f]+:[ \[][0-9a-f]{2}|note: Some details are omitted|$)"
    ))
});
/// The parts of other lines that do not either: a process id, registers, and a template's arguments.
static CLUTTER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^==[0-9]+==| (?:at pc|\(pc) 0x[0-9a-f]+ bp .*| \[with .*\](: Assertion)")
});

/// At most `each_end` lines from the start and as many from the end. The report of a crash is
/// first reduced to its cause and the frames in the solver's own code, unless it is wanted `in_full`.
pub fn lines(stderr: &[u8], program: &Program, each_end: usize, in_full: bool) -> Vec<String> {
    let text = String::from_utf8_lossy(stderr);
    let is_crash_report = ["Sanitizer", "stack backtrace:", ": Assertion ", ": runtime error: "]
        .iter()
        .any(|sign| text.contains(sign));
    let kept: Cow<[u8]> = if is_crash_report && !in_full {
        without_noise(&text, program).join("\n").into_bytes().into()
    } else {
        stderr.into()
    };
    let mut lines = escape_lines_to(&kept, usize::MAX, LINE_BYTES);
    if lines.len() > 2 * each_end + 1 {
        lines.splice(each_end..lines.len() - each_end, ["…".into()]);
    }
    lines
}

fn without_noise(text: &str, program: &Program) -> Vec<String> {
    let names = Vec::from_iter(program.files().into_iter().map(file_name));
    // A frame without a source is in parentheses, and the C library's have relative paths.
    let is_own = |frame: &str| {
        let is_elsewhere = SYSTEM_FOLDERS.iter().any(|folder| frame.contains(folder));
        names.iter().any(|name| place_in(frame, name).is_some())
            || (frame.contains(" /") && !is_elsewhere)
    };
    let mut kept = Vec::new();
    let mut is_in_backtrace = false;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        is_in_backtrace |= line == "stack backtrace:";
        if let Some(frame) = SANITIZER_FRAME.captures(line) {
            if is_own(&frame[2]) {
                kept.push(format!("  {} {}", &frame[1], &frame[2]));
            }
        } else if is_in_backtrace && RUST_FRAME.is_match(line) {
            let place = lines.next_if(|next| next.trim_start().starts_with("at "));
            if let Some(place) = place.filter(|place| is_own(place)) {
                kept.push(format!("  {} {}", line.trim(), place.trim()));
            }
        } else if !NOISE.is_match(line) {
            kept.push(CLUTTER.replace_all(line, "$1").into());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(stderr: &str) -> String {
        lines(stderr.as_bytes(), &Program::Executable("/p/a.x".into()), 6, false).join("\n")
    }

    #[test]
    fn a_sanitizer_report_keeps_the_assertion_and_the_frames_of_the_solver() {
        let stderr = format!(
            "/usr/include/v.h:11: T V<T>::at(int) [with T = {}]: Assertion 'n < size()' failed.
AddressSanitizer:DEADLYSIGNAL
=================================================================
==27==ERROR: AddressSanitizer: ABRT on unknown address 0x6ca4 (pc 0x7f bp 0x7f sp 0x7f T0)
    #0 0x7f01 in __GI_abort stdlib/abort.c:79
    #1 0x7f02 in std::fail(int) (/lib/libstdc++.so.6+0xd09ed)
    #2 0x5501 in V<int>::at(int) /usr/include/v.h:11
    #3 0x5502 in get(int) /p/lib/tree.h:3
    #4 0x5503 in main /p/a.x:4
    #5 0x7f03 in __libc_start_main ../csu/libc-start.c:360

AddressSanitizer can not provide additional info.
SUMMARY: AddressSanitizer: ABRT stdlib/abort.c:79 in __GI_abort
==27==ABORTING",
            "long ".repeat(200)
        );
        assert_eq!(
            shown(&stderr),
            "/usr/include/v.h:11: T V<T>::at(int): Assertion 'n < size()' failed.
  #3 get(int) /p/lib/tree.h:3
  #4 main /p/a.x:4"
        );
    }

    #[test]
    fn a_backtrace_keeps_the_frames_of_the_solver() {
        let stderr = "thread 'main' panicked at a.x:2:5:\n   1: two\nstack backtrace:
   0: core::panicking::panic
             at /rustc/5980/library/core/src/panicking.rs:80:14
   1: a::main
             at ./a.x:2:5
   2: _start";
        assert_eq!(
            shown(stderr),
            "thread 'main' panicked at a.x:2:5:\n   1: two\nstack backtrace:\n  1: a::main at ./a.x:2:5"
        );
    }

    #[test]
    fn other_text_keeps_both_its_ends() {
        let stderr = String::from_iter((1..=20).map(|number| format!("{number}\n")));
        assert_eq!(shown(&stderr).replace('\n', " "), "1 2 3 4 5 6 … 15 16 17 18 19 20");
    }
}
