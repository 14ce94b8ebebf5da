//! Zip archives, which are unpacked into the cache and then read like any folder.

#[cfg(test)]
mod tests;
mod unpack;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::text::store::touch;
use crate::text::{cache_folder, show_as_unpacked, shown};

/// Marks the folder that holds an unpacked archive. Names count from there.
pub const TAG: &str = ".ojrun-archive";

/// The folder with the archive's contents, which is named after it.
pub fn unpacked(archive: &Path) -> Result<PathBuf> {
    let metadata = archive.metadata().with_context(|| format!("cannot open {}", shown(archive)))?;
    let identity =
        (archive, metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec());
    let archives = cache_folder()
        .context("there is no home folder to unpack in; set XDG_CACHE_HOME")?
        .join("archives");
    let cannot_write =
        || format!("cannot unpack {} in {}; set XDG_CACHE_HOME", shown(archive), shown(&archives));
    fs::create_dir_all(&archives).with_context(cannot_write)?;
    let root = archives
        .canonicalize()?
        .join(&blake3::hash(format!("{identity:?}").as_bytes()).to_hex()[..32]);
    let name = archive
        .file_stem()
        .filter(|it| !it.as_encoded_bytes().starts_with(b"."))
        .unwrap_or("archive".as_ref());
    if !root.is_dir() {
        let fresh = tempfile::tempdir_in(&archives).with_context(cannot_write)?;
        fs::write(fresh.path().join(TAG), "")
            .and_then(|()| fs::create_dir(fresh.path().join(name)))
            .with_context(cannot_write)?;
        unpack::unpack(archive, &fresh.path().join(name))?;
        // Of two runs that unpack it at once, the second finds the work done.
        fs::rename(fresh.path(), &root)
            .or_else(|error| if root.is_dir() { Ok(()) } else { Err(error) })
            .with_context(cannot_write)?;
    }
    touch(&root);
    let folder = root.join(name);
    show_as_unpacked(&folder, archive);
    Ok(folder)
}

/// The folder that names count from: past a single folder that wraps the archive's contents.
pub fn root_of(tagged: &Path) -> PathBuf {
    let only_folder = |folder: &Path| {
        let mut paths = fs::read_dir(folder)
            .ok()?
            .flatten()
            .filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|it| it.path());
        paths.next().filter(|only| only.is_dir() && paths.next().is_none())
    };
    let is_wrapper =
        |folder: &PathBuf| only_folder(folder).is_some_and(|it| !super::names::is_generic(&it));
    only_folder(tagged).filter(is_wrapper).unwrap_or(tagged.into())
}

/// Whether a file of an unpacked archive, whose real path is `real`, lies in that archive.
pub fn holds(path: &Path, real: &Path) -> bool {
    let is_unpacked = cache_folder()
        .and_then(|it| it.join("archives").canonicalize().ok())
        .is_some_and(|it| path.starts_with(it));
    is_unpacked && path.ancestors().any(|root| root.join(TAG).is_file() && real.starts_with(root))
}
