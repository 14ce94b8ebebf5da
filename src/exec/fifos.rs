//! Two named pipes, for programs that open the two ends of their interaction by path.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::platform::Pipes;

pub struct Fifos(pub [PathBuf; 2]);

impl Fifos {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let paths = ["up", "down"].map(|name| folder.join(name));
        for path in &paths {
            let name = CString::new(path.as_os_str().as_bytes())?;
            // SAFETY: the call only reads the string. The safe wrapper is not there on every Unix.
            if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(Self(paths))
    }

    pub(super) fn pipes(&self) -> Option<Pipes> {
        let inodes = [self.0[0].metadata().ok()?.ino(), self.0[1].metadata().ok()?.ino()];
        Some(Pipes { inputs: inodes, outputs: inodes })
    }

    /// Unblocks a program that is opening a pipe whose other end nobody will open any more.
    pub(super) fn release(&self) {
        let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
        for path in &self.0 {
            let _ = File::options().read(true).write(true).custom_flags(flags).open(path);
        }
    }
}
