//! Reads a report file, within the limits on its size and on the size of a row.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::{OFlags, fcntl_setfl};

use super::spreadsheet;
use crate::fs::{open_without_waiting, shown, too_large};
use crate::limits::{REPORT_BYTES, REPORT_ROW_BYTES};
use crate::model::Report;
use crate::report::json;
use crate::text::decode_spreadsheet;
use crate::text::read_up_to;
use crate::units::show_size;

const CHUNK_BYTES: usize = 1 << 20;

/// Reads a CSV or JSON report that must have rows. They stay in the file's order.
pub fn read(path: &Path) -> Result<Report> {
    let report = read_even_if_empty(path)?;
    ensure!(!report.results.is_empty(), "cannot read {}: it has no rows", shown(path));
    Ok(report)
}

/// Reads a report that may have no rows, as a shard's may.
pub fn read_even_if_empty(path: &Path) -> Result<Report> {
    let report = read_bytes(path).and_then(|bytes| parse(&bytes));
    report.with_context(|| format!("cannot read {}", shown(path)))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Report> {
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "it is a workbook or an archive; save it as CSV");
    let text = decode_spreadsheet(bytes);
    if text.trim_start().starts_with('{') { json::read(&text) } else { spreadsheet::read(&text) }
}

/// The contents of a file, or of a pipe that has a writer.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut file = open_without_waiting(path)?;
    fcntl_setfl(&file, OFlags::empty())?;
    let length = file.metadata()?.len();
    ensure!(length <= REPORT_BYTES, too_large(REPORT_BYTES));

    let mut bytes = read_up_to(file.by_ref(), CHUNK_BYTES)?;
    let mut rows = RowMeter::new(&bytes);
    rows.add(&bytes)?;
    loop {
        let chunk = read_up_to(file.by_ref(), CHUNK_BYTES)?;
        if chunk.is_empty() {
            return Ok(bytes);
        }
        rows.add(&chunk)?;
        ensure!((bytes.len() + chunk.len()) as u64 <= REPORT_BYTES, too_large(REPORT_BYTES));
        bytes.try_reserve(chunk.len()).ok().context("there is not enough memory for it")?;
        bytes.extend(chunk);
    }
}

/// Measures the row that is being read, and fails if it gets too long.
struct RowMeter {
    is_json: bool,
    /// Whether a field in CSV is open, so that a line break does not end the row.
    is_quoted: bool,
    length: u64,
}

impl RowMeter {
    fn new(start: &[u8]) -> Self {
        // A BOM or white space may come first.
        let first = start.iter().find(|byte| byte.is_ascii_graphic());
        Self { is_json: first == Some(&b'{'), is_quoted: false, length: 0 }
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        for byte in bytes {
            self.length += 1;
            match byte {
                b'}' if self.is_json => self.length = 0,
                b'"' if !self.is_json => self.is_quoted = !self.is_quoted,
                b'\n' | b'\r' if !self.is_json && !self.is_quoted => self.length = 0,
                _ => {}
            }
            ensure!(
                self.length <= REPORT_ROW_BYTES,
                "it has a row that is longer than the limit of {}",
                show_size(REPORT_ROW_BYTES)
            );
        }
        Ok(())
    }
}
