//! The cache's folder, and all that one command knows about its checkout's files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::digests::Digests;
use super::facts::Facts;
use super::fingerprint::Fingerprint;
use super::interpreters::Interpreters;
use super::root::{Root, replace_folder};
use super::start_ups::StartUps;
use super::tracker::Tracker;
use crate::fs::{absolute, cache_folder, shown, slashed, touch};

/// The cache, as one command uses it for one checkout.
pub struct Cache {
    pub(super) folder: PathBuf,
    pub root: Root,
    pub facts: Facts,
    pub digests: Digests,
    pub tracker: Tracker,
    pub(super) interpreters: Interpreters,
    pub(super) start_ups: StartUps,
    /// The contents of the files under the root that programs have opened, or `None` for missing ones.
    pub(super) project_files: Mutex<BTreeMap<OsString, Option<Fingerprint>>>,
    shared: OnceLock<Box<Cache>>,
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
        let facts = Facts::new(folder.join("facts"));
        Ok(Self {
            folder,
            root,
            digests: Digests::new(facts.clone()),
            facts,
            tracker: Tracker::default(),
            interpreters: Interpreters::default(),
            start_ups: StartUps::default(),
            project_files: Mutex::default(),
            shared: OnceLock::new(),
        })
    }

    /// The user's cache, for work that involves no checkout.
    pub fn open_usual() -> Result<Self> {
        let folder = cache_folder().context("there is no home folder; set XDG_CACHE_HOME")?;
        Self::open(&folder, Root { path: folder.clone(), work_tree: None })
            .with_context(|| format!("cannot write to {}; set XDG_CACHE_HOME", shown(&folder)))
    }

    /// A cache in another folder that shares only this one's facts.
    pub fn with_builds_in(&self, folder: &Path) -> Result<Self> {
        let cache = Self::open(folder, self.root.clone());
        let cache = cache.with_context(|| format!("cannot write to {}", shown(folder)))?;
        Ok(Self { facts: self.facts.clone(), ..cache })
    }

    /// The fingerprint of a value that contains paths. It is the same wherever the checkout and the cache are.
    pub fn portable_fingerprint(&self, value: impl Debug) -> Fingerprint {
        Fingerprint::of(replace_folder(self.root.debug_text(value), &self.folder, '\x01'))
    }

    /// The cache that has this one's facts, for work that is the same in every checkout.
    pub fn shared(&self) -> Result<&Self> {
        if let Some(shared) = self.shared.get() {
            return Ok(shared);
        }
        let folder = self.facts.folder.parent().unwrap_or(&self.folder);
        let opened = Self::open(folder, Root { path: folder.into(), work_tree: None });
        let opened = opened.with_context(|| format!("cannot write to {}", shown(folder)))?;
        Ok(self.shared.get_or_init(|| Box::new(opened)))
    }

    /// Whether a path is inside the cache.
    pub fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// A folder in which a tool keeps its own files between runs.
    pub fn tool_folder(&self, kind: &str, key: Fingerprint) -> Result<PathBuf> {
        let folder = self.tool_folders(kind).join(key.to_string());
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make the folder {}", shown(&folder)))?;
        touch(&folder);
        Ok(folder)
    }

    /// The folder that has all the tool folders of one kind.
    pub fn tool_folders(&self, kind: &str) -> PathBuf {
        self.folder.join(kind)
    }

    /// The fingerprint of one of the user's files.
    pub fn contents_of(&self, file: &Path) -> Result<Fingerprint> {
        self.digests.of_file(file).with_context(|| format!("cannot read {}", shown(file)))
    }

    /// The checkout's files that programs have opened or looked for, each with a short fingerprint.
    /// Tools' own folders are left out, because they differ between any two checkouts.
    pub fn project_files(&self) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for (path, contents) in self.project_files.lock().iter() {
            let Ok(full) = absolute(&self.root.path.join(path)) else { continue };
            let path = self.root.relative(&full);
            let is_tool_data = path.iter().any(|part| part == ".git" || part == "__pycache__");
            if path.is_relative() && !is_tool_data && !self.contains(&full) {
                files.insert(slashed(path), contents.map_or("absent".into(), Fingerprint::short));
            }
        }
        files
    }
}
