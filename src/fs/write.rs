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

/// Fails with `AlreadyExists` rather than touch what has that name.
pub fn write_new(path: &Path, contents: impl Read) -> io::Result<()> {
    filled(path, contents)?.persist_noclobber(path).map(drop).map_err(|it| it.error)
}

/// Through a link, it is the file at its end that is replaced.
pub fn replace(path: &Path, contents: impl Read) -> io::Result<()> {
    let path = path.canonicalize()?;
    let file = filled(&path, contents)?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    file.persist(path).map(drop).map_err(|it| it.error)
}

/// Marks something in the cache as used now. Failing to do so only lets it go sooner.
pub fn touch(path: &Path) {
    let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
    let _ = utimensat(
        CWD,
        path,
        &Timestamps { last_access: now, last_modification: now },
        AtFlags::empty(),
    );
}

fn filled(path: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = sibling(path)?;
    io::copy(&mut contents, file.as_file_mut())?;
    file.as_file().sync_all().map(|()| file)
}
