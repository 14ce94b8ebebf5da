//! Keeps the spawner small, because a program's peak memory starts at the spawner's own.
//!
//! Most of that is code that was needed once. Dropping it costs nothing but a few page faults,
//! since the pages stay in the page cache. At first it is dropped before every start. A spawner
//! that starts many short programs then splits its mappings, and so stays small without that.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

/// Splitting takes as long as dropping the code about this many times.
const TRIMS_BEFORE_SPLIT: u32 = 16;

/// The means to shrink the spawner's resident memory. The default value does nothing.
#[derive(Default)]
pub struct Footprint {
    /// Mappings that hold nothing but the contents of files.
    clean_mappings: Vec<Range<usize>>,
    /// The file through which the recorded peak is reset.
    clear_refs: Option<File>,
    /// Whether rarely used code has run since the last trim.
    pub has_grown: bool,
    /// How many trims were needed only because the mappings had not been split.
    early_trims: u32,
}

impl Footprint {
    pub fn new() -> Self {
        let smaps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
        Self {
            clean_mappings: clean_mappings(&smaps),
            clear_refs: File::options().write(true).open("/proc/self/clear_refs").ok(),
            has_grown: true,
            early_trims: 0,
        }
    }

    pub fn trim(&mut self) {
        if !self.needs_trim() {
            return;
        }
        #[cfg(target_env = "gnu")]
        // SAFETY: it only returns unused heap to the system.
        unsafe {
            libc::malloc_trim(0);
        }
        for range in &self.clean_mappings {
            // SAFETY: the mapping is read-only and no page of it was ever changed, so the next
            // access finds the same bytes in the file.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        if let Some(file) = &mut self.clear_refs {
            let _ = file.write(b"5");
        }
    }

    /// Also splits the mappings, once that pays off.
    fn needs_trim(&mut self) -> bool {
        if std::mem::take(&mut self.has_grown) {
            return true;
        }
        if self.early_trims == TRIMS_BEFORE_SPLIT {
            // In an unoptimised build, even the code for an ordinary start takes several MiB.
            return cfg!(debug_assertions);
        }
        self.early_trims += 1;
        if self.early_trims == TRIMS_BEFORE_SPLIT {
            self.clean_mappings.iter().for_each(split_up);
        }
        true
    }
}

/// Splits a mapping into small ones, by giving every other piece a different hint. A page fault
/// maps in up to 128 KiB around it, but never past its mapping.
fn split_up(range: &Range<usize>) {
    let piece = rustix::param::page_size().max(16 << 10);
    for start in range.clone().step_by(2 * piece) {
        // SAFETY: this advice only concerns reading ahead.
        unsafe { libc::madvise(start as *mut _, piece.min(range.end - start), libc::MADV_RANDOM) };
    }
}

/// The read-only file mappings without anonymous pages, which relocated data has.
fn clean_mappings(smaps: &str) -> Vec<Range<usize>> {
    let parse_range = |range: &str| {
        let (start, end) = range.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    let mut clean = Vec::new();
    let mut current = None;
    for line in smaps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [range, mode, _, _, inode, ..] if range.contains('-') => {
                let is_read_only_file = !mode.contains('w') && inode != "0";
                current = parse_range(range).filter(|_| is_read_only_file);
            }
            ["Anonymous:" | "Swap:", kib, _] if kib != "0" => current = None,
            ["VmFlags:", ..] if let Some(range) = current.take() => clean.push(range),
            _ => {}
        }
    }
    clean
}
