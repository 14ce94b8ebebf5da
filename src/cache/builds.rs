//! Cached folders, such as builds and generated cases, each with a manifest.
//!
//! `builds/KEY` contains the versions that were made for one fingerprint, as `out-XXXXXX` with
//! `out-XXXXXX.manifest`. A version is never changed, since another run may be using it.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::facts::{load, store};
use super::fingerprint::Fingerprint;
use super::inputs::Inputs;
use super::store::Cache;
use crate::exec::{Cancel, remove_folder};
use crate::fs::{contains_bytes, extension, shown, touch};

const MANIFEST: &str = "manifest";
/// How many versions are kept for one key, as for a source whose header changes back and forth.
const MOST_VERSIONS: usize = 8;

/// A folder in the cache that is ready for use.
pub struct CachedFolder {
    pub folder: PathBuf,
    pub contents: Fingerprint,
    /// The files that were used to make it, if they are known.
    pub inputs: Option<Inputs>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// The cache's folder when it was made.
    cache: OsString,
    contents: Fingerprint,
    inputs: Inputs,
}

/// The current folder for this key, if there is one. It does not wait for one that is being made.
pub fn get(cache: &Cache, key: Fingerprint) -> Option<CachedFolder> {
    let versions = versions_of(cache, key);
    first_current(cache, &versions, &manifests(&versions))
}

/// The current folder for this key, or else a new one that `make` fills. Of concurrent runs, only
/// one makes it. `make` returns its inputs; if they are unknown, later runs do not reuse the folder.
pub fn get_or_make(
    cache: &Cache,
    key: Fingerprint,
    cancel: Option<&Cancel>,
    make: impl FnOnce(&Path) -> Result<Option<Inputs>>,
) -> Result<CachedFolder> {
    let versions = versions_of(cache, key);
    let checked = manifests(&versions);
    if let Some(current) = first_current(cache, &versions, &checked) {
        return Ok(current);
    }
    let _lock = lock_folder(&versions, cancel)?;
    // Another run may have made it while this one waited for the lock.
    let mut added = manifests(&versions).into_iter().filter(|manifest| !checked.contains(manifest));
    if let Some(current) = added.find_map(|manifest| load_if_current(cache, &manifest)) {
        return Ok(current);
    }
    let created = tempfile::Builder::new().prefix("out-").tempdir_in(&versions);
    let folder = created.with_context(|| format!("cannot write to {}", shown(&versions)))?.keep();
    let made = make(&folder);
    if made.is_err() {
        remove_folder(&folder);
    }
    let inputs = made?;
    let contents = cache.digests.of_tree(&folder, false);
    let contents = contents.with_context(|| format!("cannot read {}", shown(&folder)))?;
    if let Some(inputs) = inputs.clone() {
        // Failing to store it costs only time.
        let manifest = Manifest { cache: cache.folder.clone().into(), contents, inputs };
        let _ = store(&folder.with_extension(MANIFEST), &manifest);
    }
    Ok(CachedFolder { folder, contents, inputs })
}

/// Like `get_or_make`, for a folder that depends only on what the key covers.
pub fn get_or_fill(
    cache: &Cache,
    key: Fingerprint,
    cancel: Option<&Cancel>,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<CachedFolder> {
    get_or_make(cache, key, cancel, |folder| {
        fill(folder)?;
        Ok(Some(Inputs::empty(cache)))
    })
}

fn versions_of(cache: &Cache, key: Fingerprint) -> PathBuf {
    cache.folder.join("builds").join(key.to_string())
}

/// The first of a key's versions that is current. The key then counts as used.
fn first_current(cache: &Cache, versions: &Path, manifests: &[PathBuf]) -> Option<CachedFolder> {
    let current = manifests.iter().find_map(|manifest| load_if_current(cache, manifest))?;
    touch(versions);
    Some(current)
}

fn load_if_current(cache: &Cache, manifest: &Path) -> Option<CachedFolder> {
    let Manifest { cache: old_cache, contents, mut inputs } = load(manifest)?;
    let folder = manifest.with_extension("");
    if !inputs.are_current(cache) || cache.digests.of_tree(&folder, false).ok()? != contents {
        return None;
    }
    // A program that has the path of another checkout or cache built in would go on using that one.
    for (now, then) in [(&cache.root.path, &inputs.root), (&cache.folder, &old_cache)] {
        if now != then && contains_bytes(&folder, then.as_bytes()).ok()? {
            return None;
        }
    }
    inputs.root = cache.root.path.clone().into();
    Some(CachedFolder { folder, contents, inputs: Some(inputs) })
}

/// Removes the versions of one key that no later run would use. No run may be using the cache.
pub(super) fn remove_old_versions(versions: &Path) {
    let kept = manifests(versions);
    for entry in fs::read_dir(versions).into_iter().flatten().flatten() {
        let path = entry.path();
        let manifest = path.with_extension(MANIFEST);
        if path.is_dir() && !kept.contains(&manifest) {
            let _ = fs::remove_file(manifest);
            remove_folder(&path);
        }
    }
}

/// The newest manifests of one key, the newest first.
fn manifests(versions: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(versions).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| extension(path) == MANIFEST);
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    paths.truncate(MOST_VERSIONS);
    paths
}

/// Locks a folder against other threads and runs. It waits for them, unless the run is cancelled.
pub fn lock_folder(folder: &Path, cancel: Option<&Cancel>) -> Result<File> {
    let opened = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
    let file = opened.with_context(|| format!("cannot write to {}", shown(folder)))?;
    // Where locks do not work at all, building twice does no harm.
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        if cancel.is_some_and(Cancel::is_requested) {
            bail!("the run was stopped");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(file)
}
