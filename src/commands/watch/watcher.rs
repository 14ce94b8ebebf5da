//! Notices that the files of a run have changed.
//!
//! It polls each path's metadata, and does not subscribe to files. So it makes no difference whether
//! an editor writes in place or renames, or whether the disk is on a network.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use walkdir::WalkDir;

use crate::cache::Cache;
use crate::discover::{is_tools_folder, reason_to_skip};
use crate::formats::CPH_FOLDER;
use crate::fs::{Stamp, extension};
use crate::language::Languages;
use crate::model::Problem;

const INTERVAL: Duration = Duration::from_millis(100);
/// In a large tree, the pause between two polls is this many times as long as a poll.
const PAUSE_FACTOR: u32 = 20;
const SETTINGS_EXTENSIONS: [&str; 6] = ["toml", "yaml", "yml", "xml", "ini", "prob"];

pub struct Watcher {
    folders: Mutex<Vec<WatchedFolder>>,
    /// The paths that the run itself writes.
    ignored: Vec<PathBuf>,
    started: SystemTime,
    /// The files whose contents matter. A log that is being written nearby is not among them.
    stamps: Mutex<HashMap<PathBuf, Option<Stamp>>>,
    /// The first path that was seen to change.
    change: OnceLock<PathBuf>,
}

/// A folder in which files may appear and disappear.
struct WatchedFolder {
    path: PathBuf,
    /// The number of levels that are watched.
    depth: usize,
    entries: BTreeSet<PathBuf>,
}

impl Watcher {
    /// Watches the absolute `paths` of the command line.
    pub fn new(paths: &[PathBuf], ignored: Vec<PathBuf>) -> Self {
        let watcher = Self {
            folders: Mutex::default(),
            ignored,
            started: SystemTime::now(),
            stamps: Mutex::default(),
            change: OnceLock::new(),
        };
        for path in paths {
            if path.is_dir() {
                watcher.add_folder(path, usize::MAX);
            } else if let Some(folder) = path.parent() {
                // A solver's cases may be a few folders below its own.
                watcher.add_folder(folder, 3);
                watcher.add_file(path);
            }
        }
        watcher
    }

    /// Adds the problems' files, and the folders of their stored cases.
    pub fn add_problems(&self, problems: &[Problem]) {
        let mut folders = BTreeSet::new();
        for problem in problems {
            for file in problem.files() {
                self.add_file(file);
            }
            let stored = problem.cases.iter().filter(|case| case.recipe.is_none());
            folders.extend(stored.filter_map(|case| case.input.parent()));
        }
        for folder in folders {
            self.add_folder(folder, 1);
        }
    }

    /// Adds all that programs have been seen to read, list or look for so far.
    pub fn add_inputs(&self, cache: &Cache) {
        for path in cache.tracker.inputs() {
            if !path.is_dir() {
                self.add_file(&path);
            } else if !cache.contains(&path) {
                self.add_folder(&path, 1);
            }
        }
    }

    /// Runs `work`, and calls `cancel` if something changes meanwhile.
    pub fn during<T>(&self, work: impl FnOnce() -> T, cancel: impl Fn() + Send) -> T {
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if self
                    .wait(|time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout))
                    .is_some()
                {
                    cancel();
                }
            });
            let result = work();
            drop(working);
            result
        })
    }

    pub fn has_fired(&self) -> bool {
        self.change.get().is_some()
    }

    /// Waits for a change, and returns its path. `pause` sleeps, and returns whether to keep waiting.
    pub fn wait(&self, pause: impl Fn(Duration) -> bool) -> Option<&Path> {
        let mut interval = INTERVAL;
        while !self.has_fired() && pause(interval) {
            let started = Instant::now();
            let has_changed = self.poll().is_some();
            interval = INTERVAL.max(started.elapsed() * PAUSE_FACTOR);
            // Saving may take several steps, and may leave things as they were.
            if has_changed
                && pause(INTERVAL / 2)
                && let Some(path) = self.poll()
            {
                self.change.get_or_init(|| path);
            }
        }
        self.change.get().map(PathBuf::as_path)
    }

    fn add_folder(&self, path: &Path, depth: usize) {
        let mut folders = self.folders.lock();
        let covers = |watched: &WatchedFolder| {
            let rest = path.strip_prefix(&watched.path);
            rest.is_ok_and(|rest| rest.iter().count().saturating_add(depth) <= watched.depth)
        };
        if folders.iter().any(covers) {
            return;
        }
        let entries = self.list(path, depth);
        let languages = Languages::builtin();
        for entry in &entries {
            // These matter even if an error keeps the run from finding them.
            if languages.is_code(entry) || SETTINGS_EXTENSIONS.contains(&extension(entry)) {
                self.add_file(entry);
            }
        }
        folders.push(WatchedFolder { path: path.into(), depth, entries });
    }

    fn add_file(&self, file: &Path) {
        if self.ignored.iter().any(|ignored| file.starts_with(ignored)) {
            return;
        }
        // A file that has changed since the start is stored as missing, so that it counts as a change.
        let is_older = |stamp: &Stamp| !(self.started..SystemTime::now()).contains(&stamp.changed);
        self.stamps.lock().entry(file.into()).or_insert_with(|| Stamp::of(file).filter(is_older));
    }

    /// A path that differs from how it was first seen.
    fn poll(&self) -> Option<PathBuf> {
        for (path, stamp) in self.stamps.lock().iter() {
            if Stamp::of(path) != *stamp {
                return Some(path.clone());
            }
        }
        self.folders.lock().iter().find_map(|folder| {
            let entries = self.list(&folder.path, folder.depth);
            entries.symmetric_difference(&folder.entries).next().cloned()
        })
    }

    /// The entries of a folder that discovery would look at.
    fn list(&self, folder: &Path, depth: usize) -> BTreeSet<PathBuf> {
        let is_skipped = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_folder = entry.file_type().is_dir();
            let is_from_cph = entry.file_name() == CPH_FOLDER || extension(path) == "prob";
            (reason_to_skip(entry.file_name().as_encoded_bytes(), is_folder).is_some()
                && !is_from_cph)
                || (is_folder && is_tools_folder(path))
                || self.ignored.iter().any(|ignored| path == ignored)
        };
        let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry));
        entries.flatten().map(|entry| entry.into_path()).collect()
    }
}
