//! Reads the user's files, without waiting for a named pipe and without exceeding a size.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::limits;
use crate::text::{clean_text, into_string};
use crate::units::show_size;

/// Whether a name is taken, even by a broken link. Reading it then says what is wrong.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Fails unless the path leads to a regular file of at most `limit` bytes.
pub fn check_file(path: &Path, limit: u64) -> io::Result<()> {
    let metadata = path.metadata().map_err(|error| explain_broken_link(path, error))?;
    check_metadata(&metadata, limit)
}

/// Opens a regular file of at most `limit` bytes.
pub fn open_regular(path: &Path, limit: u64) -> io::Result<File> {
    open_with_size(path, limit).map(|(file, _)| file)
}

fn open_with_size(path: &Path, limit: u64) -> io::Result<(File, u64)> {
    let file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    check_metadata(&metadata, limit)?;
    Ok((file, metadata.len()))
}

/// Opens any kind of file at once, even a named pipe that has no writer.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    let opened = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path);
    opened.map_err(|error| explain_broken_link(path, error))
}

/// The contents of a regular file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, size) = open_with_size(path, limit)?;
    read_within(file, size, limit)
}

/// The text of a regular file of at most `limit` bytes, whatever its BOM and line ends.
pub fn read_text_within(path: &Path, limit: u64) -> io::Result<String> {
    let (file, size) = open_with_size(path, limit)?;
    read_within(clean_text(&file), size, limit).map(into_string)
}

/// The text of a source.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_text_within(path, limits::SOURCE_BYTES)
}

/// The error for a file that exceeds its limit.
pub fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {}", show_size(limit)))
}

/// Reads to the end. The limit is checked again, because a file may grow while it is read.
fn read_within(reader: impl Read, expected_size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size as usize)?;
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn check_metadata(metadata: &Metadata, limit: u64) -> io::Result<()> {
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    Ok(())
}

fn explain_broken_link(path: &Path, error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::NotFound && path.is_symlink() {
        return io::Error::new(error.kind(), "it is a symbolic link to nothing");
    }
    error
}
