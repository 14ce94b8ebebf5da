//! Makes and empties the folder in which the broker's `PrivateTmp` keeps a program's files.

use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{Dir, Mode, OFlags};

use crate::exec::scratch::remove_folder;

pub struct TmpFolder {
    path: PathBuf,
    entries: Dir,
}

impl TmpFolder {
    /// Makes a folder in the run's scratch folder, with which it is removed in the end.
    pub fn create(scratch: &Path) -> io::Result<Self> {
        let path = tempfile::Builder::new().prefix("tmp-").tempdir_in(scratch)?.keep();
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let entries = Dir::new(rustix::fs::open(&path, flags, Mode::empty())?)?;
        Ok(Self { path, entries })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the folder by a new one, if the last program has left something in it.
    pub fn clear(&mut self) -> io::Result<()> {
        self.entries.rewind();
        // Every folder has `.` and `..`.
        if self.entries.nth(2).is_some() {
            remove_folder(&self.path);
            *self = Self::create(self.path.parent().unwrap_or(&self.path))?;
        }
        Ok(())
    }
}
