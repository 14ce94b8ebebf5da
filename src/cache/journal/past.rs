//! The journals of earlier runs.

use std::cmp::Reverse;
use std::fs::{self, File, Metadata};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::line::{self, StoredResult};
use crate::cache::Fingerprint;
use crate::fs::{extension, file_name, shown};

/// How many of the newest journals are kept. As many of the largest are kept too, so that quick runs
/// do not push out a long one.
const KEPT: usize = 6;

/// An index of earlier journals. The results themselves stay on disk.
#[derive(Default)]
pub struct Past {
    files: Vec<PathBuf>,
    /// The position of each test's newest result, sorted by test.
    entries: Vec<Entry>,
    pub warnings: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    test: Fingerprint,
    file: u32,
    length: u32,
    start: u64,
}

impl Past {
    /// Reads the journals in these folders that have `tag` in their names.
    pub fn read(folders: &[impl AsRef<Path>], tag: &str) -> Self {
        let mut past = Self::default();
        let mut distinct = 0;
        for (path, _) in newest_first(folders) {
            if file_name(&path).contains(tag) {
                past.add_file(path);
            }
            if past.entries.len() > 2 * distinct {
                distinct = past.sort_and_deduplicate();
            }
        }
        past.sort_and_deduplicate();
        past
    }

    fn add_file(&mut self, path: PathBuf) {
        // Another run may just have removed it.
        let Ok(file) = File::open(&path) else { return };
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let mut text = Vec::new();
        let mut start = reader.read_until(b'\n', &mut text).unwrap_or(0) as u64;
        if text != line::HEADER && text.starts_with(b"ojrun") && text.ends_with(b"\n") {
            let path = shown(&path);
            self.warnings
                .push(format!("{path} is from a later release of ojrun, and was not read"));
            return;
        }
        text.clear();
        while let Ok(length @ 1..) = reader.read_until(b'\n', &mut text) {
            if let Some((test, _)) = line::split(&text) {
                let file = self.files.len() as u32;
                self.entries.push(Entry { test, file, length: length as u32, start });
            }
            start += length as u64;
            text.clear();
        }
        self.files.push(path);
    }

    /// Keeps only each test's entry from the newest file, and returns how many are left.
    fn sort_and_deduplicate(&mut self) -> usize {
        self.entries.sort_unstable();
        self.entries.dedup_by_key(|entry| entry.test);
        self.entries.len()
    }

    pub fn get(&self, test: Fingerprint) -> Option<StoredResult> {
        let entry =
            &self.entries[self.entries.binary_search_by_key(&test, |entry| entry.test).ok()?];
        let mut text = vec![0; entry.length as usize];
        File::open(&self.files[entry.file as usize])
            .ok()?
            .read_exact_at(&mut text, entry.start)
            .ok()?;
        line::result(line::split(&text).filter(|(found, _)| *found == test)?.1)
    }
}

/// Removes the journals that are neither new nor large, and those of the run with `replaced_keys`.
/// One that is still being written stays.
pub fn prune(folder: &Path, replaced_keys: Option<&String>) {
    let journals = newest_first(&[folder]);
    let mut lengths = Vec::from_iter(journals.iter().map(|(_, metadata)| metadata.len()));
    lengths.sort_by_key(|&length| Reverse(length));
    for (age, (path, metadata)) in journals.iter().enumerate() {
        let is_old_and_small = age >= KEPT && metadata.len() <= lengths[KEPT];
        let is_replaced = replaced_keys.is_some_and(|keys| file_name(path).starts_with(keys));
        if (is_old_and_small || is_replaced)
            && File::options().write(true).open(path).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(path);
        }
    }
}

fn newest_first(folders: &[impl AsRef<Path>]) -> Vec<(PathBuf, Metadata)> {
    let mut journals = Vec::new();
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        if extension(&entry.path()) == line::EXTENSION
            && let Ok(metadata) = entry.metadata()
        {
            journals.push((entry.path(), metadata));
        }
    }
    journals.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
    journals
}
