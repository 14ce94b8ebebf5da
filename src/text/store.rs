//! Writes a user's file so that it appears whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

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

fn filled(path: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = sibling(path)?;
    io::copy(&mut contents, file.as_file_mut())?;
    file.as_file().sync_all().map(|()| file)
}
