//! Text for people: results on standard output, notes and progress on standard error.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anstream::AutoStream;
use anstream::stream::RawStream;

use super::github::defused;
use super::style::{BAD, HINT, ODD, paint};
use crate::model::{Note, Severity};

/// Unlike `println!`, it survives a closed pipe.
#[derive(Default)]
pub struct Console {
    /// A report has taken standard output.
    results_to_stderr: bool,
    output_is_lost: AtomicBool,
    said: Mutex<HashSet<Note>>,
}

impl Console {
    pub fn new(results_to_stderr: bool) -> Self {
        Self { results_to_stderr, ..Self::default() }
    }

    pub fn print(&self, text: &str) {
        if self.results_to_stderr {
            return self.remark(text);
        }
        if let Err(error) = write_at_once(io::stdout().lock(), text)
            && !self.output_is_lost.swap(true, Ordering::Relaxed)
        {
            self.note(&Note::warning(format!("cannot write to standard output: {error}")));
        }
    }

    pub fn remark(&self, text: &str) {
        let _ = write_at_once(io::stderr().lock(), text);
    }

    /// Lines that are meant for the CI system, and so are not defused.
    pub fn command(&self, lines: &str) {
        let mut stream: Box<dyn Write> =
            if self.results_to_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let _ = stream.write_all(lines.as_bytes());
    }

    /// Says each note once.
    pub fn note(&self, note: &Note) {
        let label = match note.severity {
            Severity::Info => paint(HINT.bold(), "note:"),
            Severity::Warning => paint(ODD.bold(), "warning:"),
            Severity::Skipped => paint(ODD.bold(), "not judged:"),
            Severity::Error => paint(BAD.bold(), "error:"),
        };
        if self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(note.clone()) {
            self.remark(&format!("{label} {}\n", note.text));
        }
    }

    /// The notes so far that mean a part of the job is left undone.
    pub fn undone(&self, tolerates_skips: bool) -> Vec<String> {
        let is_undone = |note: &&Note| {
            note.severity == Severity::Error
                || (note.severity == Severity::Skipped && !tolerates_skips)
        };
        let said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        let mut texts: Vec<String> =
            said.iter().filter(is_undone).map(|note| note.text.clone()).collect();
        texts.sort();
        texts
    }

    /// How many different notes of this kind there were.
    pub fn count(&self, severity: Severity) -> usize {
        let said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        said.iter().filter(|note| note.severity == severity).count()
    }
}

/// Taking colours out on the way would make a write of each piece between them.
fn write_at_once(mut stream: impl RawStream, text: &str) -> io::Result<()> {
    let mut bytes = AutoStream::new(Vec::new(), AutoStream::choice(&stream));
    bytes.write_all(defused(text).as_bytes())?;
    stream.write_all(&bytes.into_inner())?;
    stream.flush()
}
