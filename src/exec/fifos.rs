//! Two named pipes, for programs that open the ends of their dialogue themselves.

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
        let [up, down] = self.0.each_ref().map(|path| path.metadata().ok().map(|it| it.ino()));
        Some(Pipes { inputs: [up?, down?], outputs: [up?, down?] })
    }

    /// Opening one end waits for the other. This ends that wait once the partner has left.
    pub(super) fn release(&self) {
        for path in &self.0 {
            let _ = File::options()
                .read(true)
                .write(true)
                .custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW)
                .open(path);
        }
    }
}
