//! Trims the cache to its size limit or clears it, but never while another run is using it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::builds::remove_old_versions;
use super::facts::{load, store};
use crate::exec::remove_folder;
use crate::fs::{cache_folder, is_present, shown};
use crate::units::{GIB, parse_size};

pub const LIMIT_VARIABLE: &str = "OJRUN_CACHE_LIMIT";
const DEFAULT_LIMIT: u64 = 10 * GIB;
/// The folders whose entries are evicted, each as a whole. Cluster jobs are never evicted.
const KINDS: [&str; 6] = ["builds", "cargo", "languages", "archives", "facts", "journals"];
/// The file that lists the entries as they were last measured.
const SIZES: &str = "sizes";
/// How often the size is checked when nothing has been built.
const INTERVAL: Duration = Duration::from_secs(3600);
/// How long a journal is kept at least, since it is expensive to make again.
const JOURNAL_GRACE: Duration = Duration::from_secs(14 * 86_400);

/// A run's shared lock on the cache. Nothing is removed while another run has one.
pub struct CacheLock {
    root: PathBuf,
    lock: File,
    taken: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct CacheEntry {
    path: OsString,
    used: SystemTime,
    bytes: u64,
}

/// The size to which the cache is trimmed.
pub fn limit() -> Result<u64> {
    match std::env::var(LIMIT_VARIABLE) {
        Ok(text) if !text.is_empty() => {
            parse_size(&text).map_err(|error| anyhow!("{LIMIT_VARIABLE}: {error}"))
        }
        _ => Ok(DEFAULT_LIMIT),
    }
}

impl CacheLock {
    /// Takes the lock. Returns `None` if there is no usable cache folder.
    pub fn take() -> Option<Self> {
        let root = cache_folder()?;
        fs::create_dir_all(&root).ok()?;
        let lock =
            File::options().read(true).append(true).create(true).open(root.join("lease")).ok()?;
        let _ = lock.lock_shared();
        // The clock that stamps files lags a little.
        Some(Self { root, lock, taken: SystemTime::now() - Duration::from_millis(20) })
    }

    /// Evicts the least recently used entries, but none that this run used.
    pub fn trim(self, limit: u64) {
        let modified =
            |name: &str| self.root.join(name).metadata().and_then(|file| file.modified()).ok();
        let is_due = modified(SIZES).is_none_or(|last| {
            last.elapsed().is_ok_and(|age| age > INTERVAL) || modified("builds") >= Some(last)
        });
        if !is_due || self.make_exclusive().is_err() {
            return;
        }
        for versions in fs::read_dir(self.root.join("builds")).into_iter().flatten().flatten() {
            if versions.metadata().and_then(|versions| versions.modified()).ok() >= modified(SIZES)
            {
                remove_old_versions(&versions.path());
            }
        }
        let mut entries = self.entries();
        entries.sort_by_key(|entry| entry.used);
        let mut excess = entries.iter().map(|entry| entry.bytes).sum::<u64>().saturating_sub(limit);
        let mut kept = Vec::new();
        for entry in entries {
            let is_journal = Path::new(&entry.path).starts_with(self.root.join("journals"));
            let grace = if is_journal { JOURNAL_GRACE } else { Duration::ZERO };
            if excess == 0 || entry.used + grace >= self.taken {
                kept.push(entry);
            } else {
                remove(entry.path.as_ref());
                excess = excess.saturating_sub(entry.bytes);
            }
        }
        // Failing to store them costs only time.
        let _ = store(&self.root.join(SIZES), &kept);
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|entry| entry.bytes).sum()
    }

    pub fn clear(&self) -> Result<()> {
        if let Err(TryLockError::WouldBlock) = self.make_exclusive() {
            bail!("another ojrun is using {}; try again when it has finished", shown(&self.root));
        }
        for folder in KINDS.iter().map(|kind| self.root.join(kind)) {
            remove(&folder);
            ensure!(!is_present(&folder), "cannot remove {}", shown(&folder));
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn make_exclusive(&self) -> Result<(), TryLockError> {
        let _ = self.lock.unlock();
        self.lock.try_lock()
    }

    /// All entries. Only those that were used since the last time are measured again.
    fn entries(&self) -> Vec<CacheEntry> {
        let known: Vec<CacheEntry> = load(&self.root.join(SIZES)).unwrap_or_default();
        let known: HashMap<_, _> = known.iter().map(|entry| (&entry.path, entry)).collect();
        let mut entries = Vec::new();
        for kind in KINDS {
            for found in fs::read_dir(self.root.join(kind)).into_iter().flatten().flatten() {
                let Ok(used) = found.metadata().and_then(|file| file.modified()) else { continue };
                let path = found.path().into_os_string();
                let bytes = match known.get(&path) {
                    Some(entry) if entry.used == used => entry.bytes,
                    _ => disk_usage(path.as_ref()),
                };
                entries.push(CacheEntry { path, used, bytes });
            }
        }
        entries
    }
}

fn disk_usage(path: &Path) -> u64 {
    let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
    entries.flat_map(|entry| entry.path().symlink_metadata()).map(|file| file.blocks() * 512).sum()
}

fn remove(path: &Path) {
    if fs::remove_file(path).is_err() {
        remove_folder(path);
    }
}
