//! Opens a file only if it is one that the program may change.

use std::ffi::OsStr;
use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use super::refusal::Refusal;

/// The places in which a program may change files, as paths without links.
#[derive(Default)]
pub struct OwnFiles {
    writable: Vec<PathBuf>,
    /// The folder of its private temporary files. The next program may get it too, so only its
    /// contents are the program's own.
    private_tmp: PathBuf,
}

/// A file or folder of the program's own. It stays the same file, whatever becomes of its name.
pub struct OwnFile(pub OwnedFd);

impl OwnFiles {
    pub fn new(writable: Vec<PathBuf>, private_tmp: PathBuf) -> Self {
        Self { writable, private_tmp }
    }

    /// Refuses if the path leads to somebody else's file.
    pub fn file(&self, path: &Path, follows_link: bool) -> Result<OwnFile, Refusal> {
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        flags.set(OFlags::NOFOLLOW, !follows_link);
        let file = OwnFile(rustix::fs::open(path, flags, Mode::empty())?);
        let real = fs::read_link(file.path())?;
        let is_own = self.writable.iter().any(|folder| real.starts_with(folder))
            || real.parent().is_some_and(|parent| parent.starts_with(&self.private_tmp));
        if is_own { Ok(file) } else { Err(Refusal::NotOwn) }
    }

    /// The folder that a path is an entry of, and the name of that entry.
    pub fn entry<'a>(&self, path: &'a Path) -> Result<(OwnFile, &'a OsStr), Refusal> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
        Ok((self.file(folder, true)?, name))
    }
}

impl OwnFile {
    pub fn is_named_pipe(&self) -> Result<bool, Errno> {
        Ok(FileType::from_raw_mode(rustix::fs::fstat(&self.0)?.st_mode) == FileType::Fifo)
    }

    /// A path that leads to exactly this file, even if it is a link.
    pub fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }
}
