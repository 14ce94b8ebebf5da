//! Notices files that change during a run, by the stamp that each had when it was first seen.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::exec::Operation;
use crate::fs::{Stamp, absolute};

/// Fewer files are not worth handing to another thread.
const FILES_PER_TASK: usize = 256;

#[derive(Default)]
pub struct Tracker(Mutex<HashMap<OsString, Tracked>>);

#[derive(Default)]
struct Tracked {
    stamp: Option<Stamp>,
    /// It is a source, a case or a settings file.
    is_declared: bool,
    /// A program has named it in any call.
    is_used: bool,
    is_opened: bool,
    is_written: bool,
}

impl Tracker {
    /// Adds files that must not change until the run is over.
    pub fn declare(&self, paths: &[&Path]) {
        let stamps: Vec<Option<Stamp>> =
            paths.par_iter().with_min_len(FILES_PER_TASK).map(Stamp::of).collect();
        self.0.lock().reserve(paths.len());
        for (path, stamp) in paths.iter().zip(stamps) {
            self.update(path, || stamp, |file| file.is_declared = true);
        }
    }

    /// Adds a program's use of a file, which had this stamp then.
    pub fn add(&self, path: &Path, operation: Operation, stamp: Option<Stamp>) {
        let mark_used = |file: &mut Tracked| {
            file.is_used = true;
            file.is_opened |= matches!(operation, Operation::Open | Operation::Execute);
            file.is_written |= operation == Operation::Write;
        };
        self.update(path, || stamp, mark_used);
    }

    /// The stamp that a file had when it was first seen, which may be now.
    pub fn first_stamp(&self, path: &Path) -> Option<Stamp> {
        self.update(path, || Stamp::of(path), |_| {})
    }

    pub fn has_changed(&self, path: &Path) -> bool {
        let first = self.0.lock().get(path.as_os_str()).map(|file| file.stamp);
        first.is_some_and(|stamp| stamp.is_some() && Stamp::of(path) != stamp)
    }

    /// The files that were read and have changed since, sorted. Those that a program wrote do not count.
    pub fn changed_files(&self) -> Vec<PathBuf> {
        let files = self.0.lock();
        let mut read = Vec::from_iter(files.iter());
        read.retain(|(_, file)| {
            let matters = file.is_declared || (file.is_opened && !file.is_written);
            matters && file.stamp.is_some_and(Stamp::is_file)
        });
        let changed = read
            .par_iter()
            .with_min_len(FILES_PER_TASK)
            .filter(|(path, file)| Stamp::of(path) != file.stamp);
        let mut changed: Vec<PathBuf> = changed
            .map(|(path, _)| absolute(path.as_ref()).unwrap_or_else(|_| path.into()))
            .collect();
        changed.sort();
        changed.dedup();
        changed
    }

    /// The paths on which a result may depend: those that are declared, and those that were used.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.inputs_where(|_| true)
    }

    /// The files that programs have read or looked for, and the folders that they have listed.
    pub fn used(&self) -> Vec<PathBuf> {
        self.inputs_where(|file| file.is_used)
    }

    fn inputs_where(&self, is_wanted: impl Fn(&Tracked) -> bool) -> Vec<PathBuf> {
        let mut inputs = Vec::new();
        for (path, file) in self.0.lock().iter() {
            let is_only_traversed = !file.is_opened && file.stamp.is_some_and(Stamp::is_folder);
            if !file.is_written && !is_only_traversed && is_wanted(file) {
                inputs.push(PathBuf::from(path));
            }
        }
        inputs
    }

    /// Changes a file's record, which is created with `stamp` if it is new. Returns its first stamp.
    fn update(
        &self,
        path: &Path,
        stamp: impl FnOnce() -> Option<Stamp>,
        change: impl FnOnce(&mut Tracked),
    ) -> Option<Stamp> {
        let mut files = self.0.lock();
        if let Some(file) = files.get_mut(path.as_os_str()) {
            change(file);
            return file.stamp;
        }
        let stamp = stamp();
        let mut file = Tracked { stamp, ..Tracked::default() };
        change(&mut file);
        files.insert(path.into(), file);
        stamp
    }
}
