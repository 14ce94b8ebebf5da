//! Notices that the files of a run have changed.
//!
//! It compares stamps by path, and does not subscribe to files. So it makes no difference whether an
//! editor writes in place or renames, or whether the disk is a network's.

use parking_lot::Mutex;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::cache::Cache;
use crate::discover::{CPH_FOLDER, FOLDER_TAGS, reason_to_skip};
use crate::fs::Stamp;
use crate::fs::extension;
use crate::language::Languages;

const INTERVAL: Duration = Duration::from_millis(100);
/// In a large tree, it rests this many times as long as it has looked.
const REST: u32 = 20;
const SETTINGS_ENDINGS: [&str; 6] = ["toml", "yaml", "yml", "xml", "ini", "prob"];

pub struct Watcher {
    /// Each folder in which files may come and go, with how many levels of it count and what it had.
    folders: Mutex<Vec<(PathBuf, usize, BTreeSet<PathBuf>)>>,
    /// What the run itself writes.
    ignored: Vec<PathBuf>,
    started: SystemTime,
    /// The files whose contents matter. A log that is being written nearby is none of them.
    stamps: Mutex<HashMap<PathBuf, Option<Stamp>>>,
    change: OnceLock<PathBuf>,
}

impl Watcher {
    /// `paths` are those of the command line, as absolute paths.
    pub fn new(paths: &[PathBuf], ignored: Vec<PathBuf>) -> Self {
        let (folders, stamps, change) = Default::default();
        let watcher = Self { folders, ignored, started: SystemTime::now(), stamps, change };
        for path in paths {
            match path.parent().filter(|_| !path.is_dir()) {
                // A solver's cases may lie a few folders beside it.
                Some(folder) => watcher.search(folder, 3),
                None => watcher.search(path, usize::MAX),
            }
        }
        watcher.add(paths.iter().filter(|it| !it.is_dir()).map(PathBuf::as_path));
        watcher
    }

    /// A folder that the run has turned out to take cases from.
    pub fn add_folder(&self, folder: &Path) {
        self.search(folder, 1);
    }

    fn search(&self, folder: &Path, depth: usize) {
        let mut folders = self.folders.lock();
        if !folders.iter().any(|it| {
            folder
                .strip_prefix(&it.0)
                .is_ok_and(|rest| rest.iter().count().saturating_add(depth) <= it.1)
        }) {
            let (names, languages) = (self.list(folder, depth), Languages::builtin());
            // These count even where a fault keeps the run from learning of them.
            let is_telling = |path: &&PathBuf| {
                languages.is_code(path) || SETTINGS_ENDINGS.contains(&extension(path))
            };
            self.add(names.iter().filter(is_telling).map(PathBuf::as_path));
            folders.push((folder.into(), depth, names));
        }
    }

    /// Files that the run has turned out to read.
    pub fn add<'a>(&self, files: impl Iterator<Item = &'a Path>) {
        let mut stamps = self.stamps.lock();
        for file in files.filter(|it| !self.ignored.iter().any(|ignored| it.starts_with(ignored))) {
            let is_steady = |it: &Stamp| !(self.started..SystemTime::now()).contains(&it.changed);
            // One that has changed since the start counts as having appeared.
            stamps.entry(file.into()).or_insert_with(|| Stamp::of(file).filter(is_steady));
        }
    }

    /// All that programs have been seen to read, list or look for so far.
    pub fn add_inputs(&self, cache: &Cache) {
        let (folders, files): (Vec<_>, Vec<_>) =
            cache.tracker.inputs().into_iter().partition(|path| path.is_dir());
        self.add(files.iter().map(PathBuf::as_path));
        for folder in folders.iter().filter(|folder| !cache.holds(folder)) {
            self.add_folder(folder);
        }
    }

    /// Runs `work`, and calls `cancel` if something changes meanwhile.
    pub fn during<T>(&self, work: impl FnOnce() -> T, cancel: impl Fn() + Sync) -> T {
        let (working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let cancel = &cancel;
            scope.spawn(move || {
                self.wait(|time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout))
                    .map(|_| cancel())
            });
            let result = work();
            drop(working);
            result
        })
    }

    pub fn has_fired(&self) -> bool {
        self.change.get().is_some()
    }

    /// The path that has changed, or `None` once `rest` says to give up.
    pub fn wait(&self, rest: impl Fn(Duration) -> bool) -> Option<&Path> {
        let mut interval = INTERVAL;
        while !self.has_fired() && rest(interval) {
            let started = Instant::now();
            let found = self.look();
            interval = INTERVAL.max(started.elapsed() * REST);
            // Saving may take several steps, and may leave things as they were.
            if found.is_some() && rest(INTERVAL / 2) {
                self.look().map(|path| self.change.set(path));
            }
        }
        self.change.get().map(PathBuf::as_path)
    }

    fn look(&self) -> Option<PathBuf> {
        let changed = self
            .stamps
            .lock()
            .iter()
            .find(|(path, stamp)| Stamp::of(path) != **stamp)
            .map(|it| it.0.clone());
        let folders = self.folders.lock();
        changed.or_else(|| {
            folders.iter().find_map(|(folder, depth, names)| {
                self.list(folder, *depth).symmetric_difference(names).next().cloned()
            })
        })
    }

    fn list(&self, folder: &Path, depth: usize) -> BTreeSet<PathBuf> {
        let is_seen = |entry: &walkdir::DirEntry| {
            let is_folder = entry.file_type().is_dir();
            let is_skipped = reason_to_skip(entry.file_name().as_encoded_bytes(), is_folder)
                .is_some()
                && entry.file_name() != CPH_FOLDER;
            let is_skipped = (is_skipped && extension(entry.path()) != "prob")
                || (is_folder && FOLDER_TAGS.iter().any(|tag| entry.path().join(tag).exists()));
            entry.depth() == 0 || !(is_skipped || self.ignored.iter().any(|it| entry.path() == it))
        };
        WalkDir::new(folder)
            .max_depth(depth)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_seen)
            .flatten()
            .map(|it| it.into_path())
            .collect()
    }
}
