//! Fills in what people are shown with a result: the start of its files, and a hint.

use std::fs::File;

use anyhow::Result;

use super::case_file::CaseFile;
use super::pass::Pass;
use super::worker::JudgeContext;
use super::{hint, stderr};
use crate::cache::without_class_folder;
use crate::diff::{self, DiffResult, FilePair};
use crate::model::{Comparison, Detail, DiffLine, Program, TestResult, TestRun, Verdict};
use crate::text::{Bom, ReadFrom, escape_lines, read_up_to};

/// The lines that are shown of a file: with a failure, of an output without an answer, and with `--verbose`.
const FILE_LINES: usize = 10;
const UNCHECKED_OUTPUT_LINES: usize = 20;
const VERBOSE_LINES: usize = 200;
/// The lines that are shown from each end of standard error.
const STDERR_LINES: usize = 7;
/// The bytes that are read of a file for each line that is shown.
const BYTES_PER_LINE: usize = 256;
/// The signals whose cause a debug build usually finds.
const CRASH_SIGNALS: [&str; 5] = ["SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT"];

/// What a solver has written.
pub struct Written<'a> {
    pub output: Option<&'a File>,
    pub stderr: &'a [u8],
}

pub fn complete(
    detail: &mut Detail,
    context: JudgeContext,
    pass: Pass,
    result: &TestResult,
    written: Written,
) -> Result<()> {
    let in_full = context.shows_all_outputs;
    let most = if in_full { VERBOSE_LINES } else { FILE_LINES };
    detail.input = first_lines(most, |bytes| pass.input.head(context.cache, bytes))?;
    detail.stderr = stderr::lines(
        &without_class_folder(written.stderr),
        &pass.test.solver.program,
        if in_full { VERBOSE_LINES / 2 } else { STDERR_LINES },
        in_full,
    );
    if !result.verdict.is_clean() {
        let hint = hint::for_stderr(written.stderr, context.host.sandbox);
        detail.hint = hint.or(detail.hint.take()).or_else(|| debug_hint(pass.test, result));
    }
    let Some(output) = written.output.filter(|_| pass.programs.interactor.is_none()) else {
        return Ok(());
    };
    if detail.diff.is_empty() || in_full {
        let is_unchecked = result.verdict == Verdict::Unchecked;
        let most = if is_unchecked { most.max(UNCHECKED_OUTPUT_LINES) } else { most };
        detail.output =
            first_lines(most, |bytes| Ok(read_up_to(ReadFrom::new(output, 0), bytes)?))?;
        if detail.output.is_empty() && is_unchecked {
            detail.output.push("(it printed nothing)".into());
        }
    }
    let is_rejected = matches!(result.verdict, Verdict::WrongAnswer | Verdict::Partial);
    if let Some(answer) = pass.answer.filter(|_| is_rejected && detail.diff.is_empty()) {
        detail.answer = first_lines(most, |bytes| answer.head(context.cache, bytes))?;
        // Two equal starts would say nothing, so the first difference takes their place.
        if detail.answer == detail.output
            && let diff @ [_, ..] = &first_difference(answer, output)?[..]
        {
            detail.diff = diff.into();
            detail.answer.clear();
            if !in_full {
                detail.output.clear();
            }
        }
    }
    Ok(())
}

/// The lines around the first token that differs. There are none if all are equal.
fn first_difference(answer: &CaseFile, output: &File) -> Result<Vec<DiffLine>> {
    let length = answer.length.max(output.metadata()?.len());
    let files = FilePair { answer: &answer.file, output, length, bom: Bom::of(&answer.file)? };
    Ok(match diff::compare(files, Comparison::default())? {
        DiffResult::Different(difference) => difference.diff,
        DiffResult::Same { .. } => Vec::new(),
    })
}

/// The first lines of a file, and `…` if there is more. `read` gives that many of its first bytes.
fn first_lines(most: usize, read: impl FnOnce(usize) -> Result<Vec<u8>>) -> Result<Vec<String>> {
    let most_bytes = most * BYTES_PER_LINE;
    let head = read(most_bytes + 1)?;
    let is_whole = head.len() <= most_bytes;
    // One more line takes no more room than the `…` would.
    let mut lines = escape_lines(&head, most + 1);
    if lines.len() > most + 1 || !is_whole {
        lines.truncate(most);
        lines.push("…".into());
    }
    Ok(lines)
}

fn debug_hint(test: TestRun, result: &TestResult) -> Option<String> {
    let Program::Source(source) = &test.solver.program else { return None };
    let has_crashed = result.verdict == Verdict::RuntimeError
        && CRASH_SIGNALS.contains(&result.usage.as_ref()?.exit.as_str());
    // A student reads the feedback, but does not run ojrun.
    let can_debug = !source.language.debug_flags.is_empty()
        && !test.problem.settings.is_debug
        && test.solver.program.submission().is_none();
    (has_crashed && can_debug).then(|| "`--debug` looks for the line on which it crashes".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_cut_only_where_that_saves_a_line_and_says_so() {
        let shown = |text: String| {
            first_lines(3, |bytes| Ok(text.bytes().take(bytes).collect())).unwrap().join(" ")
        };
        assert_eq!(shown("1\n2\n3\n4\n".into()), "1 2 3 4");
        assert_eq!(shown("1\n2\n3\n4\n5\n".into()), "1 2 3 …");
        assert_eq!(shown("7".repeat(2000) + "\n2\n"), "7".repeat(160) + "… …");
    }
}
