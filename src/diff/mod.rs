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
use crate::text::{Bom, ReadFrom, clean_text, unix_lines};
use scan::{Goal, Scan, scan};

/// The two files to compare.
#[derive(Clone, Copy)]
pub struct FilePair<'a> {
    pub answer: &'a dyn FileExt,
    pub output: &'a dyn FileExt,
    /// The longer one's length, so that tiny cases get tiny buffers.
    pub length: u64,
    /// The byte-order mark that the answer starts with.
    pub bom: Option<Bom>,
}

#[derive(Debug)]
pub enum DiffResult {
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

pub fn compare(pair: FilePair, comparison: Comparison) -> io::Result<DiffResult> {
    if let Scan::Same { note } = scan(pair, comparison, Goal::Decide)? {
        return Ok(DiffResult::Same { note });
    }
    match scan(pair, comparison, Goal::Locate)? {
        Scan::Different(spot) => {
            explain::explain(pair, comparison, spot).map(DiffResult::Different)
        }
        Scan::Same { .. } => Err(io::Error::other("it changed while it was being compared")),
    }
}

pub fn compare_files(
    answer: &Path,
    output: &Path,
    comparison: Comparison,
) -> io::Result<DiffResult> {
    let (answer, output) = (&File::open(answer)?, &File::open(output)?);
    let length = answer.metadata()?.len().max(output.metadata()?.len());
    compare(FilePair { answer, output, length, bom: Bom::of(answer)? }, comparison)
}

impl<'a> FilePair<'a> {
    /// The answer and the output from their starts, as `mode` sees them.
    fn open(self, mode: Match, goal: Goal) -> io::Result<[Box<dyn Read + 'a>; 2]> {
        let are_line_ends_moot = mode == Match::Tokens && goal == Goal::Decide;
        if matches!(mode, Match::Exact | Match::Spaces)
            || (are_line_ends_moot && self.bom.is_none())
        {
            return Ok([self.answer, self.output].map(|file| Box::new(ReadFrom::new(file, 0)) as _));
        }
        // A mark in the output is a fault, unless the answer has it too.
        let shares_bom = self.bom.is_some() && Bom::of(self.output)? == self.bom;
        let output: Box<dyn Read> = if shares_bom {
            Box::new(clean_text(self.output))
        } else {
            Box::new(unix_lines(ReadFrom::new(self.output, 0)))
        };
        Ok([Box::new(clean_text(self.answer)), output])
    }
}
