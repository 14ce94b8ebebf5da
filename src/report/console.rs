//! Text for people: results on standard output, diagnostics and progress on standard error.

use parking_lot::Mutex;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::AutoStream;
use anstream::stream::RawStream;
use indicatif::ProgressBar;

use super::github::escape_commands;
use super::style::{BAD, HINT, ODD, paint};
use crate::model::{Diagnostic, Severity};

/// The progress bar on the terminal, which must be cleared before anything else is printed.
static PROGRESS_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// The two output streams. Unlike `println!`, printing here does not panic on a closed pipe.
#[derive(Default)]
pub struct Console {
    /// Whether results go to standard error, because a report is written to standard output.
    results_to_stderr: bool,
    output_is_lost: AtomicBool,
}

impl Console {
    pub fn new(results_to_stderr: bool) -> Self {
        Self { results_to_stderr, ..Self::default() }
    }

    pub fn print(&self, text: &str) {
        if self.results_to_stderr {
            return self.print_to_stderr(text);
        }
        if let Err(error) = above_progress_bar(|| write_at_once(io::stdout().lock(), text))
            && !self.output_is_lost.swap(true, Ordering::Relaxed)
        {
            show_diagnostic(&Diagnostic::warning(format!(
                "cannot write to standard output: {error}"
            )));
        }
    }

    pub fn print_to_stderr(&self, text: &str) {
        let _ = above_progress_bar(|| write_at_once(io::stderr().lock(), text));
    }

    /// Prints lines that GitHub Actions is meant to obey. All other text is escaped against that.
    pub fn print_workflow_commands(&self, lines: &str) {
        let mut stream: Box<dyn Write> =
            if self.results_to_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let _ = stream.write_all(lines.as_bytes());
    }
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
