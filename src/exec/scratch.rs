//! Private folders that do not outlive a run.
//!
//! A run locks its folder and then marks it. A marked folder that nobody has locked belongs to a
//! run that was killed, and the next run removes it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use crate::fs::{Stamp, shown};
use crate::units::MIB;

const PREFIX: &str = "ojrun-scratch-";
const MARKER: &str = ".remove-when-unlocked";

/// The folder that holds all the private folders of one run.
pub struct Scratch {
    root: Folder,
    next_number: AtomicU64,
    _lock: File,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        let parent = std::env::temp_dir();
        let create = || -> io::Result<Self> {
            let parent = parent.canonicalize()?;
            remove_abandoned(&parent);
            let mut builder = tempfile::Builder::new();
            builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700));
            let root = Folder::new(builder.tempdir_in(parent)?.keep());
            let lock = File::open(root.path())?;
            // Where locks do not work, nobody could tell that the folder is in use.
            if lock.lock().is_ok() {
                File::create(root.path().join(MARKER))?;
            }
            Ok(Self { root, next_number: AtomicU64::new(0), _lock: lock })
        };
        create().with_context(|| {
            format!("cannot make a scratch folder in {} (set TMPDIR)", shown(&parent))
        })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn folder(&self) -> Result<Folder> {
        let path =
            self.root.path().join(self.next_number.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path)
            .with_context(|| format!("cannot make the folder {}", shown(&path)))?;
        Ok(Folder::new(path))
    }
}

/// A folder that is removed when this is dropped.
pub struct Folder {
    path: PathBuf,
    /// Its stamp when it was known to be empty.
    empty_stamp: Option<Stamp>,
}

impl Folder {
    fn new(path: PathBuf) -> Self {
        // With its time set back, even an entry made within the same tick of the clock changes its stamp.
        let long_ago = SystemTime::now() - Duration::from_secs(60);
        let is_set_back =
            File::open(&path).and_then(|folder| folder.set_modified(long_ago)).is_ok();
        Self { empty_stamp: if is_set_back { Stamp::of(&path) } else { None }, path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Notes that its times may have been set, so that they no longer show whether it is unused.
    pub fn mark_used(&mut self) {
        self.empty_stamp = None;
    }

    /// Whether nothing has been put in it, which is quicker to check than whether it is empty.
    pub fn is_unused(&self) -> bool {
        self.empty_stamp.is_some() && Stamp::of(&self.path) == self.empty_stamp
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove_folder(&self.path);
    }
}

/// Removes a folder, even where a program has taken the permissions off parts of it.
pub fn remove_folder(folder: &Path) {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {}
        _ => return,
    }
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_dir()) {
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(entries.map(|entry| entry.path()));
        }
    }
    let _ = fs::remove_dir_all(folder);
}

/// Whether a program that writes here could have failed for lack of space.
pub fn is_disk_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        let is_root = rustix::process::geteuid().is_root();
        let free_blocks = if is_root { disk.f_bfree } else { disk.f_bavail };
        let out_of_space =
            disk.f_blocks > 0 && free_blocks.saturating_mul(disk.f_frsize) < MIB / 16;
        out_of_space || (disk.f_files > 0 && disk.f_ffree == 0)
    })
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = |metadata: fs::Metadata| {
            metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw()
        };
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(is_ours)
            && entry.path().join(MARKER).exists()
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            remove_folder(&entry.path());
        }
    }
}
