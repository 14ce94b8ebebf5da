//! Writes files so that they appear whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW, utimensat};
use tempfile::NamedTempFile;

/// A temporary file in the same folder, since a rename cannot cross file systems.
pub fn sibling(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ojrun-").permissions(Permissions::from_mode(0o666));
    builder.tempfile_in(path.with_file_name("")).map_err(|error| error.kind().into())
}

/// Creates a file. Fails with `AlreadyExists` if the name is taken.
pub fn write_new(path: &Path, contents: impl Read) -> io::Result<()> {
    write_sibling(path, contents)?.persist_noclobber(path)?;
    Ok(())
}

/// Replaces a file, or the target of a link, and keeps its permissions.
pub fn replace(path: &Path, contents: impl Read) -> io::Result<()> {
    let path = path.canonicalize()?;
    let file = write_sibling(&path, contents)?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    file.persist(path)?;
    Ok(())
}

/// Marks something in the cache as used now. If that fails, it is only evicted sooner.
pub fn touch(path: &Path) {
    let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
    let times = Timestamps { last_access: now, last_modification: now };
    let _ = utimensat(CWD, path, &times, AtFlags::empty());
}

fn write_sibling(path: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = sibling(path)?;
    io::copy(&mut contents, file.as_file_mut())?;
    file.as_file().sync_all()?;
    Ok(file)
}
