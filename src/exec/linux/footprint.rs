//! Keeps the spawner small, because a program's peak memory starts at the spawner's own.
//!
//! Most of that is code that was needed once. Dropping it costs nothing but a few page faults,
//! since the pages stay in the page cache.
//!
//! At first the mappings are split into large pieces, and dropped before every start. Small pieces
//! take milliseconds to make, but need dropping only after rare code has run. So they are made once
//! many programs have been short.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

/// Unoptimised code touches too many pieces for them to be large.
const LARGE_PIECE: usize = if cfg!(debug_assertions) { SMALL_PIECE } else { 128 << 10 };
/// Constant data is mostly tables that the spawner never reads, so only code gets small pieces.
const SMALL_PIECE: usize = 16 << 10;
/// The number of short programs after which small pieces pay off.
const SHORT_PROGRAMS: usize = 20;

struct Mapping {
    range: Range<usize>,
    is_code: bool,
}

/// The means to shrink the spawner's resident memory. The default value does nothing.
#[derive(Default)]
pub struct Footprint {
    /// Mappings that hold nothing but the contents of files.
    clean_mappings: Vec<Mapping>,
    /// The file through which the recorded peak is reset.
    clear_refs: Option<File>,
    /// Whether rarely used code has run since the last trim.
    pub has_grown: bool,
    /// How many programs have needed no such code, up to `SHORT_PROGRAMS`.
    short_programs: usize,
}

impl Footprint {
    pub fn new() -> Self {
        let smaps = fs::read_to_string("/proc/self/smaps").unwrap_or_default();
        let clean_mappings = clean_mappings(&smaps);
        for mapping in &clean_mappings {
            split_up(&mapping.range, LARGE_PIECE);
        }
        Self {
            clean_mappings,
            clear_refs: File::options().write(true).open("/proc/self/clear_refs").ok(),
            has_grown: true,
            short_programs: 0,
        }
    }

    pub fn trim(&mut self) {
        let has_grown = std::mem::take(&mut self.has_grown);
        let has_small_pieces = self.short_programs == SHORT_PROGRAMS;
        // In an unoptimised build, even the code for an ordinary start takes several MiB.
        if !has_grown && has_small_pieces && !cfg!(debug_assertions) {
            return;
        }
        if !has_grown && !has_small_pieces {
            self.add_short_program();
        }
        #[cfg(target_env = "gnu")]
        // SAFETY: it only returns unused heap to the system.
        unsafe {
            libc::malloc_trim(0);
        }
        for Mapping { range, .. } in &self.clean_mappings {
            // SAFETY: the mapping is read-only and no page of it was ever changed, so the next
            // access finds the same bytes in the file.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        if let Some(file) = &mut self.clear_refs {
            let _ = file.write(b"5");
        }
    }

    fn add_short_program(&mut self) {
        self.short_programs += 1;
        if self.short_programs == SHORT_PROGRAMS {
            for mapping in self.clean_mappings.iter().filter(|mapping| mapping.is_code) {
                split_up(&mapping.range, SMALL_PIECE);
            }
        }
    }
}

/// Splits a mapping into small ones, by giving every other piece a different hint. A page fault
/// maps in up to 2 MiB around it, but never past its mapping.
fn split_up(range: &Range<usize>, piece: usize) {
    let piece = rustix::param::page_size().max(piece);
    let advise = |start: usize, length: usize, advice| {
        // SAFETY: both kinds of advice only concern reading ahead.
        unsafe { libc::madvise(start as *mut _, length, advice) };
    };
    advise(range.start, range.len(), libc::MADV_NORMAL);
    for start in range.clone().step_by(2 * piece) {
        advise(start, piece.min(range.end - start), libc::MADV_RANDOM);
    }
}

/// The read-only file mappings without anonymous pages, which relocated data has.
fn clean_mappings(smaps: &str) -> Vec<Mapping> {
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
                let range = parse_range(range).filter(|_| is_read_only_file);
                current = range.map(|range| Mapping { range, is_code: mode.contains('x') });
            }
            ["Anonymous:" | "Swap:", kib, _] if kib != "0" => current = None,
            ["VmFlags:", ..] if let Some(mapping) = current.take() => clean.push(mapping),
            _ => {}
        }
    }
    clean
}
