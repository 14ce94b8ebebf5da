//! Keeps the cache within its size, and clears it, but never under a run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use walkdir::WalkDir;

use super::facts::{load, store};
use super::store::remove_old_versions;
use crate::exec::remove_folder;
use crate::fs::{cache_folder, shown};
use crate::units::{GIB, parse_size};

pub const LIMIT_VARIABLE: &str = "OJRUN_CACHE_LIMIT";
const USUAL_LIMIT: u64 = 10 * GIB;
/// Each thing in these folders goes whole or not at all. Slurm jobs are not among them.
const KINDS: [&str; 6] = ["builds", "cargo", "languages", "archives", "facts", "journals"];
/// The sizes as they were last measured.
const SIZES: &str = "sizes";
/// Without a new build, the size is looked at this seldom.
const INTERVAL: Duration = Duration::from_secs(3600);
/// A journal cannot be made again cheaply, so it is safe for this long.
const JOURNAL_GRACE: Duration = Duration::from_secs(14 * 86_400);

/// A run's claim on the cache. Nothing is removed while another run has one.
pub struct CacheLock {
    root: PathBuf,
    lock: File,
    taken: SystemTime,
}

struct Entry {
    path: PathBuf,
    used: SystemTime,
    bytes: u64,
}

pub fn limit() -> Result<u64> {
    let text = std::env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty());
    text.map_or(Ok(USUAL_LIMIT), |text| {
        parse_size(&text).map_err(|error| anyhow!("{LIMIT_VARIABLE}: {error}"))
    })
}

impl CacheLock {
    /// `None` where there is no cache to be had.
    pub fn take() -> Option<Self> {
        let root = cache_folder()?;
        fs::create_dir_all(&root).ok()?;
        let lock =
            File::options().read(true).append(true).create(true).open(root.join("lease")).ok()?;
        let _ = lock.lock_shared();
        // The clock that stamps files lags a little.
        Some(Self { root, lock, taken: SystemTime::now() - Duration::from_millis(20) })
    }

    /// Removes what was used longest ago, but nothing that this run used.
    pub fn trim(self, limit: u64) {
        let modified =
            |name: &str| self.root.join(name).metadata().and_then(|file| file.modified()).ok();
        let is_due = modified(SIZES).is_none_or(|last| {
            last.elapsed().is_ok_and(|age| age > INTERVAL) || modified("builds") >= Some(last)
        });
        if !is_due || self.take_alone().is_err() {
            return;
        }
        for slot in fs::read_dir(self.root.join("builds")).into_iter().flatten().flatten() {
            if slot.metadata().and_then(|slot| slot.modified()).ok() >= modified(SIZES) {
                remove_old_versions(&slot.path());
            }
        }
        let mut entries = self.entries();
        entries.sort_by_key(|entry| entry.used);
        let mut excess = entries.iter().map(|entry| entry.bytes).sum::<u64>().saturating_sub(limit);
        entries.retain(|entry| {
            let is_journal = entry.path.starts_with(self.root.join("journals"));
            let stays = excess == 0
                || entry.used + if is_journal { JOURNAL_GRACE } else { Duration::ZERO }
                    >= self.taken;
            if !stays {
                remove(&entry.path);
                excess = excess.saturating_sub(entry.bytes);
            }
            stays
        });
        let sizes: Vec<(OsString, (SystemTime, u64))> = entries
            .into_iter()
            .map(|entry| (entry.path.into(), (entry.used, entry.bytes)))
            .collect();
        // Failing to remember costs only time.
        let _ = store(&self.root.join(SIZES), &sizes);
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|entry| entry.bytes).sum()
    }

    pub fn clear(&self) -> Result<()> {
        if let Err(TryLockError::WouldBlock) = self.take_alone() {
            bail!("another ojrun is using {}; clear it when that has ended", shown(&self.root));
        }
        for folder in KINDS.iter().map(|kind| self.root.join(kind)) {
            remove(&folder);
            folder
                .symlink_metadata()
                .err()
                .with_context(|| format!("cannot remove {}", shown(&folder)))?;
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn take_alone(&self) -> Result<(), TryLockError> {
        let _ = self.lock.unlock();
        self.lock.try_lock()
    }

    /// Only what has been used since the last time is measured again.
    fn entries(&self) -> Vec<Entry> {
        let known: Vec<(OsString, (SystemTime, u64))> =
            load(&self.root.join(SIZES)).unwrap_or_default();
        let known = HashMap::<_, _>::from_iter(known);
        let entry = |found: fs::DirEntry| {
            let (path, used) = (found.path(), found.metadata().ok()?.modified().ok()?);
            let measure = || {
                WalkDir::new(&path)
                    .follow_root_links(false)
                    .into_iter()
                    .filter_map(|entry| entry.ok()?.path().symlink_metadata().ok())
                    .map(|file| file.blocks() * 512)
                    .sum()
            };
            let bytes = known
                .get(path.as_os_str())
                .filter(|(time, _)| *time == used)
                .map_or_else(measure, |&(_, bytes)| bytes);
            Some(Entry { path, used, bytes })
        };
        KINDS
            .iter()
            .flat_map(|kind| fs::read_dir(self.root.join(kind)))
            .flatten()
            .flatten()
            .filter_map(entry)
            .collect()
    }
}

fn remove(path: &Path) {
    if fs::remove_file(path).is_err() {
        remove_folder(path);
    }
}
