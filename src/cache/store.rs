//! The cache on disk: folders that programs have filled, each with a manifest.
//!
//! `builds/KEY` holds the folders that were made for one fingerprint, as `out-XXXXXX` with
//! `out-XXXXXX.manifest`. A folder is never changed, since another run may be using it.

use parking_lot::Mutex;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use memchr::memmem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::digests::Digests;
use super::facts::{Facts, load, store};
use super::inputs::{Aspect, State};
use super::tracker::Tracker;
use super::{Fingerprint, Inputs, Root};
use crate::exec::{Cancel, remove_folder};
use crate::fs::touch;
use crate::fs::{absolute, cache_folder, extension, shown, slashed};

const MANIFEST: &str = "manifest";
/// How many folders are kept for one key, as for a source whose header has several versions.
const MOST_VERSIONS: usize = 8;

/// The cache, as one command uses it for one checkout.
pub struct Cache {
    folder: PathBuf,
    pub root: Root,
    pub facts: Facts,
    pub digests: Digests,
    pub tracker: Tracker,
    /// The files under the root that programs have opened, or have looked for in vain.
    project_files: Mutex<BTreeMap<OsString, State>>,
}

/// A folder in the cache that is ready for use.
pub struct Entry {
    pub folder: PathBuf,
    pub contents: Fingerprint,
    /// What making it used, if that is known.
    pub inputs: Option<Inputs>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    contents: Fingerprint,
    inputs: Inputs,
}

impl Cache {
    pub fn open(folder: &Path, root: Root) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        let tag = folder.join("CACHEDIR.TAG");
        if !tag.exists() {
            fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        }
        let folder = folder.canonicalize()?;
        let facts = Facts { folder: folder.join("facts") };
        let (tracker, project_files) = Default::default();
        Ok(Self {
            folder,
            root,
            digests: Digests::new(facts.clone()),
            facts,
            tracker,
            project_files,
        })
    }

    /// The user's cache, for work that involves no checkout.
    pub fn open_usual() -> Result<Self> {
        let folder = cache_folder().context("there is no home folder; set XDG_CACHE_HOME")?;
        Self::open(&folder, Root { path: folder.clone(), work_tree: None })
            .with_context(|| format!("cannot write to {}; set XDG_CACHE_HOME", shown(&folder)))
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// A lasting folder for a tool's own use.
    pub fn tool_folder(&self, kind: &str, key: Fingerprint) -> Result<PathBuf> {
        let folder = self.folder.join(kind).join(key.to_string());
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make the folder {}", shown(&folder)))?;
        touch(&folder);
        Ok(folder)
    }

    /// The contents of one of the user's files.
    pub fn contents_of(&self, file: &Path) -> Result<Fingerprint> {
        self.digests.of_file(file).with_context(|| format!("cannot read {}", shown(file)))
    }

    /// A value that `remember` has stored, if its inputs are unchanged.
    pub fn recall<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        let (value, inputs): (T, Inputs) = self.facts.get(key)?;
        inputs.are_current(self).then_some(value)
    }

    pub fn remember(&self, key: Fingerprint, value: &impl Serialize, inputs: Option<Inputs>) {
        if let Some(inputs) = inputs {
            self.facts.put(key, &(value, inputs));
        }
    }

    /// Returns the key under which `facts` has them.
    pub fn store_inputs(&self, inputs: &Inputs) -> Fingerprint {
        let key = inputs.fingerprint();
        if self.facts.get::<Inputs>(key).is_none() {
            self.facts.put(key, inputs);
        }
        key
    }

    /// A folder that `fill` has filled from nothing but what the key covers.
    pub fn get_or_fill(
        &self,
        key: Fingerprint,
        cancel: Option<&Cancel>,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        self.get_or_make(key, cancel, |folder| {
            fill(folder)?;
            Ok(Some(Inputs::empty(self)))
        })
    }

    /// The current folder for this key, or else a new one that `make` fills. Of several runs, only
    /// one makes it. `make` returns its inputs; without them, the folder serves only this run.
    pub fn get_or_make(
        &self,
        key: Fingerprint,
        cancel: Option<&Cancel>,
        make: impl FnOnce(&Path) -> Result<Option<Inputs>>,
    ) -> Result<Entry> {
        let slot = self.folder.join("builds").join(key.to_string());
        let checked = manifests(&slot);
        if let Some(entry) = checked.iter().find_map(|manifest| self.entry_if_current(manifest)) {
            touch(&slot);
            return Ok(entry);
        }
        let _lock = lock(&slot, cancel)?;
        let mut added = manifests(&slot).into_iter().filter(|manifest| !checked.contains(manifest));
        if let Some(entry) = added.find_map(|manifest| self.entry_if_current(&manifest)) {
            return Ok(entry);
        }
        let fresh = tempfile::Builder::new().prefix("out-").tempdir_in(&slot);
        let folder = fresh.with_context(|| format!("cannot write to {}", shown(&slot)))?.keep();
        let inputs = make(&folder).inspect_err(|_| remove_folder(&folder))?;
        let contents = self.digests.of_tree(&folder, false);
        let contents = contents.with_context(|| format!("cannot read {}", shown(&folder)))?;
        if let Some(inputs) = inputs.clone() {
            // Failing to store it costs only time.
            let _ = store(&folder.with_extension(MANIFEST), &Manifest { contents, inputs });
        }
        Ok(Entry { folder, contents, inputs })
    }

    fn entry_if_current(&self, manifest: &Path) -> Option<Entry> {
        let Manifest { contents, inputs } = load(manifest)?;
        let folder = manifest.with_extension("");
        if !inputs.are_current(self) || self.digests.of_tree(&folder, false).ok()? != contents {
            return None;
        }
        // A program that has another checkout's path built in would go on to use that checkout.
        if let Some(root) = inputs.other_root(self)
            && holds_bytes(&folder, root.as_os_str().as_bytes()).ok()?
        {
            return None;
        }
        Some(Entry { folder, contents, inputs: Some(inputs.moved_to(self)) })
    }

    pub(super) fn note_project_files(&self, inputs: &Inputs) {
        let mut files = self.project_files.lock();
        for ((path, aspect), input) in &inputs.files {
            let is_opened =
                *aspect == Aspect::Contents && matches!(input.state, State::File { .. });
            if Path::new(path).is_relative() && (is_opened || input.state == State::Absent) {
                files.insert(path.clone(), input.state);
            }
        }
    }

    /// The checkout's files that programs have opened or missed, each with a short fingerprint.
    /// What tools keep there for themselves differs between any two checkouts, and is left out.
    pub fn project_files(&self) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for (path, state) in self.project_files.lock().iter() {
            let Ok(full) = absolute(&self.root.path.join(path)) else { continue };
            let path = self.root.relative(&full);
            let is_a_tools = path.iter().any(|part| part == ".git" || part == "__pycache__");
            if path.is_relative() && !is_a_tools && !self.holds(&full) {
                let text = match state {
                    State::File { contents, .. } => contents.short(),
                    _ => "absent".into(),
                };
                files.insert(slashed(path), text);
            }
        }
        files
    }
}

/// Removes the folders of one key that no later run would use. No run may be using the cache.
pub(super) fn remove_old_versions(slot: &Path) {
    let kept = manifests(slot);
    for entry in fs::read_dir(slot).into_iter().flatten().flatten() {
        let (path, manifest) = (entry.path(), entry.path().with_extension(MANIFEST));
        if path.is_dir() && !kept.contains(&manifest) {
            let _ = fs::remove_file(manifest);
            remove_folder(&path);
        }
    }
}

/// The newest manifests of one key, the newest first.
fn manifests(slot: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(slot).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| extension(path) == MANIFEST);
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    paths.truncate(MOST_VERSIONS);
    paths
}

/// Whether any file under the folder holds these bytes.
fn holds_bytes(folder: &Path, bytes: &[u8]) -> io::Result<bool> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let (mut file, mut window) = (File::open(entry.path())?, Vec::new());
        while file.by_ref().take(1 << 20).read_to_end(&mut window)? > 0 {
            if memmem::find(&window, bytes).is_some() {
                return Ok(true);
            }
            window.drain(..window.len().saturating_sub(bytes.len()));
        }
    }
    Ok(false)
}

/// Waits until no other thread or run holds this folder, or until the run is cancelled.
pub fn lock(folder: &Path, cancel: Option<&Cancel>) -> Result<File> {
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
