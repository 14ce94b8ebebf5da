//! Text for people: results on standard output, diagnostics and progress on standard error.

use parking_lot::Mutex;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::AutoStream;
use anstream::stream::RawStream;
use anyhow::anyhow;
use indicatif::ProgressBar;

use super::github::escape_commands;
use super::style::{BAD, HINT, ODD, paint};
use super::width;
use crate::model::{Diagnostic, Severity};

/// The progress bar on the terminal, which must be cleared before anything else is printed.
static PROGRESS_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Whether standard output has failed, other than by its reader ending early as `head` does.
static HAS_OUTPUT_FAILED: AtomicBool = AtomicBool::new(false);

/// The two output streams. Unlike `println!`, printing here does not panic on a closed pipe.
#[derive(Default)]
pub struct Console {
    /// Whether results go to standard error, because a report is written to standard output.
    results_to_stderr: bool,
    output_is_lost: AtomicBool,
    /// Whether the last line of results has text.
    is_after_text: AtomicBool,
}

impl Console {
    pub fn new(results_to_stderr: bool) -> Self {
        if results_to_stderr {
            width::use_stderr();
        }
        Self { results_to_stderr, ..Self::default() }
    }

    /// Prints results, wrapped to the screen. An empty line at their start only separates them from
    /// earlier text, and is left out where there is none or where that ends with one.
    pub fn print(&self, mut text: &str) {
        if !self.is_after_text.load(Ordering::Relaxed) {
            text = text.strip_prefix('\n').unwrap_or(text);
        }
        if text.is_empty() {
            return;
        }
        self.is_after_text.store(text != "\n" && !text.ends_with("\n\n"), Ordering::Relaxed);
        self.print_unwrapped(&width::fit(text, width::screen()));
    }

    /// Prints text whose lines must stay as they are, such as a script.
    pub fn print_unwrapped(&self, text: &str) {
        if self.results_to_stderr {
            return self.print_to_stderr(text);
        }
        if let Err(error) = above_progress_bar(|| write_at_once(io::stdout().lock(), text))
            && !self.output_is_lost.swap(true, Ordering::Relaxed)
        {
            let message = format!("cannot write to standard output: {error}");
            if error.kind() == io::ErrorKind::BrokenPipe {
                show_diagnostic(&Diagnostic::warning(message));
            } else {
                HAS_OUTPUT_FAILED.store(true, Ordering::Relaxed);
                show_diagnostic(&Diagnostic::error(&anyhow!(message)));
            }
        }
    }

    pub fn print_to_stderr(&self, text: &str) {
        let text = width::fit(text, width::of_stream(io::stderr()));
        let _ = above_progress_bar(|| write_at_once(io::stderr().lock(), &text));
    }

    /// Starts an empty page, if the results go to a terminal that can do that.
    pub fn clear_screen(&self) {
        let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb");
        if !self.results_to_stderr && io::stdout().is_terminal() && !is_dumb {
            let _ = io::stdout().write_all(b"\x1b[H\x1b[2J");
        } else {
            self.print_unwrapped("\n");
        }
    }

    /// Prints lines that GitHub Actions is meant to obey. All other text is escaped against that.
    pub fn print_workflow_commands(&self, lines: &str) {
        let mut stream: Box<dyn Write> =
            if self.results_to_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let _ = stream.write_all(lines.as_bytes());
    }
}

/// Whether text for standard output was lost, as on a full disk.
pub fn has_output_failed() -> bool {
    HAS_OUTPUT_FAILED.load(Ordering::Relaxed)
}

/// Prints a diagnostic on standard error. It has no effect on the exit code.
pub fn show_diagnostic(diagnostic: &Diagnostic) {
    let style = match diagnostic.severity {
        Severity::Info => HINT,
        Severity::Warning | Severity::Skipped | Severity::Unclear => ODD,
        Severity::Error => BAD,
    };
    let label = paint(style.bold(), format!("{}:", diagnostic.severity.code()));
    Console::default().print_to_stderr(&format!("{label} {}\n", diagnostic.text));
}

pub(super) fn set_progress_bar(bar: Option<ProgressBar>) {
    *PROGRESS_BAR.lock() = bar;
}

fn above_progress_bar<T>(print: impl FnOnce() -> T) -> T {
    let bar = PROGRESS_BAR.lock().clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Writes text in one call. Removing colours while writing would take a call for each piece.
fn write_at_once(mut stream: impl RawStream, text: &str) -> io::Result<()> {
    let mut bytes = AutoStream::new(Vec::new(), AutoStream::choice(&stream));
    bytes.write_all(escape_commands(text).as_bytes())?;
    stream.write_all(&bytes.into_inner())?;
    stream.flush()
}
