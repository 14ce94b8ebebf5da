//! Reads the bytes of a report, within the limits on its size and on the size of a row.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::{OFlags, fcntl_setfl};

use crate::fs::{open_without_waiting, too_large};
use crate::limits::{REPORT_BYTES, REPORT_ROW_BYTES};
use crate::text::read_up_to;
use crate::units::show_size;

const CHUNK_BYTES: usize = 1 << 20;

/// The contents of a file, or of a pipe that has a writer.
pub fn read(path: &Path) -> Result<Vec<u8>> {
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

/// The length of the row that is being read.
struct RowMeter {
    is_json: bool,
    /// Whether a field in CSV is open, so that a line break does not end the row.
    is_quoted: bool,
    length: u64,
}

impl RowMeter {
    fn new(start: &[u8]) -> Self {
        // Byte-order marks and white space come before it.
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
