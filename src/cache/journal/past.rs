//! The journals of earlier runs.

use std::cmp::Reverse;
use std::fs::{self, File, Metadata};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::line;
use crate::cache::Fingerprint;
use crate::fs::{extension, file_name, shown};
use crate::runner::StoredResult;

/// This many of the newest stay, and as many of the largest, so that quick runs do not push out a long one.
const KEPT: usize = 6;

/// Only where each row is stays in memory.
#[derive(Default)]
pub struct Past {
    files: Vec<PathBuf>,
    /// Sorted, so that of equal tests the newest file's comes first.
    entries: Vec<Entry>,
    pub faults: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    test: Fingerprint,
    file: u32,
    length: u32,
    start: u64,
}

impl Past {
    /// Of the journals that have `mark` in their names.
    pub fn read(folders: &[impl AsRef<Path>], mark: &str) -> Self {
        let (mut past, mut distinct) = (Self::default(), 0);
        for (path, _) in
            newest_first(folders).into_iter().filter(|it| file_name(&it.0).contains(mark))
        {
            // Another run may just have removed it.
            let Ok(file) = File::open(&path) else { continue };
            let (mut reader, mut text) = (BufReader::with_capacity(1 << 16, &file), Vec::new());
            let mut start = reader.read_until(b'\n', &mut text).unwrap_or(0) as u64;
            if text != line::HEADER && text.starts_with(b"ojrun") && text.ends_with(b"\n") {
                past.faults.push(format!(
                    "{} is from a later release of ojrun, and was not read",
                    shown(&path)
                ));
                continue;
            }
            text.clear();
            while let Ok(length @ 1..) = reader.read_until(b'\n', &mut text) {
                past.entries.extend(line::split(&text).map(|(test, _)| Entry {
                    test,
                    file: past.files.len() as u32,
                    length: length as u32,
                    start,
                }));
                start += length as u64;
                text.clear();
            }
            past.files.push(path);
            if past.entries.len() > 2 * distinct {
                distinct = past.tidy();
            }
        }
        past.tidy();
        past
    }

    /// Returns how many entries are left.
    fn tidy(&mut self) -> usize {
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

/// Removes those of the `superseded` job and those that are neither new nor large, unless they are being written.
pub fn prune(folder: &Path, superseded: Option<&String>) {
    let journals = newest_first(&[folder]);
    let mut lengths: Vec<u64> = journals.iter().map(|it| it.1.len()).collect();
    lengths.sort_by_key(|&it| Reverse(it));
    for (age, (path, metadata)) in journals.iter().enumerate() {
        let is_spare = age >= KEPT && metadata.len() <= lengths[KEPT];
        let is_superseded = superseded.is_some_and(|job| file_name(path).starts_with(job));
        if (is_spare || is_superseded)
            && File::options().write(true).open(path).is_ok_and(|it| it.try_lock().is_ok())
        {
            let _ = fs::remove_file(path);
        }
    }
}

fn newest_first(folders: &[impl AsRef<Path>]) -> Vec<(PathBuf, Metadata)> {
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut journals: Vec<_> = entries
        .filter_map(|it| Some((it.path(), it.metadata().ok()?)))
        .filter(|it| extension(&it.0) == line::ENDING)
        .collect();
    journals.sort_by_key(|it| Reverse(it.1.modified().ok()));
    journals
}
