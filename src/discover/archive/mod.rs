//! Zip archives, which are unpacked into the cache and then read like any folder.

#[cfg(test)]
mod tests;
mod unpack;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::conventions::is_generic;
use crate::cache::{self, Cache, Fingerprint};
use crate::config::ARCHIVE_TAG;
use crate::fs::{show_as_unpacked, shown};
use crate::units::GIB;

const LARGEST_ARCHIVE: u64 = 16 * GIB;

/// The folder with the archive's contents, which is named after it.
pub fn unpacked(archive: &Path) -> Result<PathBuf> {
    let cache = Cache::open_usual().with_context(|| format!("cannot unpack {}", shown(archive)))?;
    let name = archive
        .file_stem()
        .filter(|it| !it.as_encoded_bytes().starts_with(b"."))
        .unwrap_or("archive".as_ref());
    let length =
        archive.metadata().with_context(|| format!("cannot open {}", shown(archive)))?.len();
    ensure!(
        length <= LARGEST_ARCHIVE,
        "{} is larger than the limit of {} GiB",
        shown(archive),
        LARGEST_ARCHIVE / GIB
    );
    // With its path, since messages name the archive by where it was unpacked.
    let key = Fingerprint::of(("archive", archive, cache.contents_of(archive)?));
    let entry = cache::get_or_fill(&cache, key, None, |folder| {
        fs::write(folder.join(ARCHIVE_TAG), "")
            .and_then(|()| fs::create_dir(folder.join(name)))
            .with_context(|| format!("cannot write to {}", shown(folder)))?;
        unpack::unpack(archive, &folder.join(name))
    })?;
    let folder = entry.folder.join(name);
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
    let is_wrapper = |folder: &PathBuf| only_folder(folder).is_some_and(|it| !is_generic(&it));
    only_folder(tagged).filter(is_wrapper).unwrap_or(tagged.into())
}
