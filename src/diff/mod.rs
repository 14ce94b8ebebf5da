//! Compares an output with its answer, as streams and in constant memory.

mod blanks;
mod excerpt;
mod explain;
mod numbers;
mod scan;
pub mod standard;
#[cfg(test)]
mod tests;
mod window;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::model::{Comparison, DiffLine, Match};
use crate::text::{Mark, ReadFrom, clean_text};
use scan::{Goal, Scan, scan};

/// The two files to compare.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub answer: &'a dyn FileExt,
    pub output: &'a dyn FileExt,
    /// The longer one's length, so that tiny cases get tiny buffers.
    pub length: u64,
    /// The byte-order mark that the answer starts with.
    pub mark: Option<Mark>,
}

#[derive(Debug)]
pub enum Outcome {
    Same { note: Option<String> },
    Different(Difference),
}

#[derive(Debug)]
pub struct Difference {
    /// Where the first difference is, and what stands there.
    pub message: String,
    pub diff: Vec<DiffLine>,
    pub hint: Option<String>,
}

pub fn compare(pair: Pair, comparison: Comparison) -> io::Result<Outcome> {
    if let Scan::Same { note } = scan(pair, comparison, Goal::Decide)? {
        return Ok(Outcome::Same { note });
    }
    match scan(pair, comparison, Goal::Locate)? {
        Scan::Different(spot) => explain::explain(pair, comparison, spot).map(Outcome::Different),
        Scan::Same { .. } => Err(io::Error::other("it changed while it was being compared")),
    }
}

pub fn compare_files(answer: &Path, output: &Path, comparison: Comparison) -> io::Result<Outcome> {
    let (answer, output) = (&File::open(answer)?, &File::open(output)?);
    let length = answer.metadata()?.len().max(output.metadata()?.len());
    compare(Pair { answer, output, length, mark: Mark::of(answer)? }, comparison)
}

impl<'a> Pair<'a> {
    /// The answer and the output from their starts, as `mode` sees them.
    fn open(self, mode: Match, goal: Goal) -> io::Result<[Box<dyn Read + 'a>; 2]> {
        let are_line_ends_moot = mode == Match::Tokens && goal == Goal::Decide;
        if matches!(mode, Match::Exact | Match::Spaces)
            || (are_line_ends_moot && self.mark.is_none())
        {
            return Ok([self.answer, self.output].map(|file| Box::new(ReadFrom::new(file, 0)) as _));
        }
        // A mark in the output is a fault, unless the answer has it too.
        let shares_mark = self.mark.is_some() && Mark::of(self.output)? == self.mark;
        Ok([
            Box::new(clean_text(self.answer, self.mark)),
            Box::new(clean_text(self.output, self.mark.filter(|_| shares_mark))),
        ])
    }
}
