//! Keeps the spawner small, because a program's peak memory starts at the spawner's own.
//!
//! Most of that is code that was needed once. Dropping it costs nothing but a few page faults,
//! since the pages stay in the page cache.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

/// The default leaves the process as it is.
#[derive(Default)]
pub struct Footprint {
    /// Mappings that hold nothing but the contents of files.
    clean_mappings: Vec<Range<usize>>,
    /// Takes the request to forget the peak.
    clear_refs: Option<File>,
    /// Rarely used code has run since the last trim.
    pub has_grown: bool,
}

impl Footprint {
    pub fn new() -> Self {
        let smaps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
        let clean_mappings = clean_mappings(&smaps);
        clean_mappings.iter().for_each(split_up);
        Self {
            clean_mappings,
            clear_refs: File::options().write(true).open("/proc/self/clear_refs").ok(),
            has_grown: true,
        }
    }

    pub fn trim(&mut self) {
        if !std::mem::take(&mut self.has_grown) {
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
}

/// A page fault maps in up to 128 KiB around it, but never past its mapping. Giving every other
/// piece a different hint makes each piece a mapping of its own.
fn split_up(range: &Range<usize>) {
    let piece = rustix::param::page_size().max(16 << 10);
    for start in range.clone().step_by(2 * piece) {
        // SAFETY: this advice only concerns reading ahead.
        unsafe { libc::madvise(start as *mut _, piece.min(range.end - start), libc::MADV_RANDOM) };
    }
}

/// Relocated data is read-only too, but shows as anonymous pages.
fn clean_mappings(smaps: &str) -> Vec<Range<usize>> {
    let address = |hex| usize::from_str_radix(hex, 16).ok();
    let (mut clean, mut current, mut own_kib) = (Vec::new(), None, 0);
    for line in smaps.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [range, mode, _, _, inode, ..] if range.contains('-') => {
                let range =
                    range.split_once('-').and_then(|(from, to)| Some(address(from)?..address(to)?));
                (current, own_kib) = (range.filter(|_| !mode.contains('w') && inode != "0"), 0);
            }
            ["Anonymous:" | "Swap:", kib, _] => own_kib += kib.parse().unwrap_or(1),
            ["VmFlags:", ..] if own_kib == 0 => clean.extend(current.take()),
            _ => {}
        }
    }
    clean
}
