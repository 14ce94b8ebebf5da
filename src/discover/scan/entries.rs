//! Reads the raw entries of folders. A wide search reads many at once, on several threads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::thread;

use walkdir::{DirEntry, WalkDir};

use crate::fs::split_path;

/// Fewer folders than this are not worth a thread.
const FEWEST_FOR_THREAD: usize = 16;
const MOST_THREADS: usize = 4;

pub type Entries = Vec<Result<DirEntry, walkdir::Error>>;

/// The folders that have been read.
#[derive(Default)]
pub struct EntryReader {
    /// The entries that were read ahead, and have not been taken yet.
    ahead: RefCell<HashMap<OsString, Entries>>,
    /// Each folder's names without a digit. That leaves out nearly all cases, and no settings file.
    names: RefCell<HashMap<OsString, Vec<Box<[u8]>>>>,
}

impl EntryReader {
    /// The entries of a folder. They are not kept.
    pub fn take(&self, folder: &Path) -> Entries {
        let ahead = self.ahead.borrow_mut().remove(folder.as_os_str());
        ahead.unwrap_or_else(|| self.remember(folder, read(folder)))
    }

    /// Reads those of the folders that have not been read, if there are many.
    pub fn read_ahead(&self, folders: &[&Path]) {
        let mut folders = folders.to_vec();
        folders.retain(|folder| !self.names.borrow().contains_key(folder.as_os_str()));
        if folders.len() < FEWEST_FOR_THREAD {
            return;
        }
        let threads = num_cpus::get().min(MOST_THREADS);
        thread::scope(|scope| {
            let mut started = Vec::new();
            for chunk in folders.chunks(folders.len().div_ceil(threads)) {
                let read_all = || Vec::from_iter(chunk.iter().map(|folder| (folder, read(folder))));
                // If no thread can be started, `take` reads these folders later.
                started.extend(thread::Builder::new().spawn_scoped(scope, read_all));
            }
            for (folder, found) in started.into_iter().flat_map(|thread| thread.join()).flatten() {
                let entries = self.remember(folder, found);
                self.ahead.borrow_mut().insert(folder.into(), entries);
            }
        });
    }

    /// Whether a folder may have an entry of this name, which has no digit. It makes no system call.
    pub fn may_contain(&self, folder: &Path, name: &str) -> bool {
        let known = self.names.borrow();
        let Some(names) = known.get(folder.as_os_str()) else { return true };
        // Some file systems ignore letter case.
        names.iter().any(|other| other.is_empty() || other.eq_ignore_ascii_case(name.as_bytes()))
    }

    fn remember(&self, folder: &Path, (entries, names): (Entries, Vec<Box<[u8]>>)) -> Entries {
        self.names.borrow_mut().insert(folder.into(), names);
        entries
    }
}

/// A folder's entries, and its names without a digit. An error gives an empty name, which fits any.
fn read(folder: &Path) -> (Entries, Vec<Box<[u8]>>) {
    let entries: Entries = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().collect();
    let mut names = Vec::new();
    for entry in &entries {
        let name = entry.as_ref().map_or(&b""[..], |entry| split_path(entry.path()).1);
        if !name.iter().any(u8::is_ascii_digit) {
            names.push(name.into());
        }
    }
    (entries, names)
}
