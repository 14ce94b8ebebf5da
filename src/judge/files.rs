//! Reads and writes files in the folders of sandboxed programs, which may have left links there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::fs::shown;

/// Opens a regular file that a program has written. A link could lead to a file that it may not read.
pub fn open_left_behind(path: &Path) -> Option<File> {
    let flags = libc::O_NONBLOCK | libc::O_NOFOLLOW;
    let file = File::options().read(true).custom_flags(flags).open(path).ok()?;
    let is_in_real_folder = path.parent()?.symlink_metadata().ok()?.is_dir();
    (is_in_real_folder && file.metadata().ok()?.is_file()).then_some(file)
}

/// Writes a new file in place of whatever has this path, and returns the path.
pub fn write(path: &Path, contents: impl Read) -> Result<PathBuf> {
    File::create_new(path)
        .or_else(|_| fs::remove_file(path).and_then(|()| File::create_new(path)))
        .and_then(|file| write_all(contents, &file))
        .with_context(|| format!("cannot write {}", shown(path)))?;
    Ok(path.into())
}

pub fn write_all(mut source: impl Read, file: &File) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    io::copy(&mut source, &mut writer)?;
    writer.into_inner()?;
    Ok(())
}

/// Copies everything in the folder `from` into the folder `to`.
pub fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
