//! Zip archives, which are unpacked into the cache and then read like any folder. Tars are
//! unpacked only among a student's files.

mod members;
#[cfg(test)]
mod tests;
mod unpack;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::conventions::is_generic;
use crate::cache::{self, Cache, Fingerprint};
use crate::config::ARCHIVE_TAG;
use crate::fs::{extension, file_stem, show_as_unpacked, shown};
use crate::units::GIB;
pub use members::{Archive, Member};
use unpack::unpack;
pub use unpack::{EntryKind, MAX_GIB};

/// Whether a file is named like a zip archive. `.kpp` is the Kattis format's own extension for one.
pub fn is_archive(path: &Path) -> bool {
    ["zip", "kpp"].iter().any(|known| extension(path).eq_ignore_ascii_case(known))
}

/// Whether a file is named like an archive that is not a zip, or like a compressed file.
pub fn is_other_archive(path: &Path) -> bool {
    const EXTENSIONS: [&str; 10] =
        ["tar", "tgz", "gz", "bz2", "xz", "zst", "lzma", "lz4", "7z", "rar"];
    let extension = extension(path);
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a file is named like a plain or gzipped tar.
pub fn is_tar(path: &Path) -> bool {
    match &*extension(path).to_lowercase() {
        "tar" | "tgz" => true,
        // A second copy is called `hw.tar-1.gz` or `hw.tar (1).gz`.
        "gz" => file_stem(path).to_lowercase().contains(".tar"),
        _ => false,
    }
}

/// Unpacks an archive unless it is cached. Returns the folder, which is named after the archive.
pub fn unpacked(archive: &Path) -> Result<PathBuf> {
    let cache = Cache::open_usual().with_context(|| format!("cannot unpack {}", shown(archive)))?;
    let name = archive.file_stem().filter(|stem| !is_hidden(stem)).unwrap_or("archive".as_ref());
    let length =
        archive.metadata().with_context(|| format!("cannot open {}", shown(archive)))?.len();
    ensure!(
        length <= MAX_GIB * GIB,
        "{} is larger than the limit of {MAX_GIB} GiB",
        shown(archive)
    );
    // The key includes the path, since messages name the archive by where it was unpacked.
    let key = Fingerprint::of(("archive", archive, cache.contents_of(archive)?));
    let entry = cache::get_or_fill(&cache, key, None, |folder| {
        fs::write(folder.join(ARCHIVE_TAG), "")
            .and_then(|()| fs::create_dir(folder.join(name)))
            .with_context(|| format!("cannot write to {}", shown(folder)))?;
        unpack(archive, &folder.join(name))
    })?;
    let folder = entry.folder.join(name);
    show_as_unpacked(&folder, archive);
    Ok(folder)
}

/// The project's root in a folder that has the `ARCHIVE_TAG`. If one folder wraps the archive's
/// contents, names are relative to its parent, so that the archive's name does not appear too.
pub fn root_of(tagged: &Path) -> PathBuf {
    match only_folder(tagged) {
        Some(top) if only_folder(&top).is_some_and(|wrapper| !is_generic(&wrapper)) => top,
        _ => tagged.into(),
    }
}

/// The only visible entry of a folder, if that is a folder itself.
fn only_folder(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut visible = entries.filter(|entry| !is_hidden(&entry.file_name()));
    let first = visible.next()?.path();
    (first.is_dir() && visible.next().is_none()).then_some(first)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
