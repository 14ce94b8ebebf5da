//! The two formats that are read back: CSV and JSON.

pub mod csv;
mod file;
pub mod json;
mod merge;
mod run_columns;
mod spreadsheet;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::fs::shown;
use crate::model::Report;
pub use merge::Merger;

/// The rows stay in the file's order.
pub fn read(path: &Path) -> Result<Report> {
    let report = read_even_if_empty(path)?;
    ensure!(!report.results.is_empty(), "cannot read {}: it has no rows", shown(path));
    Ok(report)
}

/// A shard may have no rows.
pub fn read_even_if_empty(path: &Path) -> Result<Report> {
    let report = file::read(path).and_then(|bytes| parse(&bytes));
    report.with_context(|| format!("cannot read {}", shown(path)))
}

fn parse(bytes: &[u8]) -> Result<Report> {
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "it is a workbook or an archive; save it as CSV");
    // A byte-order mark overrides this. Without one, Excel saves in the code page of Windows.
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = encoding.decode(bytes);
    if text.trim_start().starts_with('{') { json::read(&text) } else { spreadsheet::read(&text) }
}
