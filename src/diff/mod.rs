//! Compares an output with its answer as streams: in constant memory, or by line for a `LineRule`.
//! Only JSON is read whole.
//!
//! A fast scan decides whether they match. If they do not, a second scan locates the difference.

mod excerpt;
mod explain;
mod json;
mod line_rules;
mod numbers;
mod numbers_only;
mod offsets;
mod pair;
mod scan;
pub mod standard;
mod tail;
#[cfg(test)]
mod tests;
mod whitespace;
mod window;

use std::fs::File;
use std::io;
use std::path::Path;

use crate::model::{Comparison, Match};
use crate::text::Bom;
pub use explain::Difference;
use explain::explain;
use offsets::ScanResult;
pub use pair::FilePair;
use scan::{ScanGoal, scan};

#[derive(Debug)]
pub enum DiffResult {
    Same { note: Option<String> },
    Different(Difference),
}

pub fn compare(pair: FilePair, comparison: Comparison) -> io::Result<DiffResult> {
    if comparison.mode == Match::Anything {
        return Ok(DiffResult::Same { note: None });
    }
    if matches!(comparison.mode, Match::Json | Match::JsonUnordered) {
        let difference = json::compare(pair, comparison)?;
        return Ok(difference.map_or(DiffResult::Same { note: None }, DiffResult::Different));
    }
    if let ScanResult::Same { note } = scan(pair, comparison, ScanGoal::Decide)? {
        return Ok(DiffResult::Same { note });
    }
    match scan(pair, comparison, ScanGoal::Locate)? {
        ScanResult::Different(offsets) => {
            explain(pair, comparison, offsets).map(DiffResult::Different)
        }
        ScanResult::Same { .. } => Err(io::Error::other("it changed while it was being compared")),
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
