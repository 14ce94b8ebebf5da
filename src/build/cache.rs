//! Builds on disk, each found again only while all that it read is unchanged.
//!
//! A key covers what is known before a build: the sources, the command and the compiler. Under it
//! stands a receipt for what only the compiler could tell, such as headers, and the folder that the
//! build filled. A folder is never changed, since another run may be using it.

use std::env;
use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::exec::{Host, remove_folder};
use crate::text::shown;
use crate::text::store::touch;

/// A hash of everything that is added to it.
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        // Another release may lay its cache out differently.
        Self(blake3::Hasher::new()).with(env!("CARGO_PKG_VERSION"))
    }

    pub fn with(mut self, value: impl Debug) -> Self {
        let _ = writeln!(self.0, "{value:?}");
        self
    }

    pub fn with_contents(self, file: &Path) -> Result<Self> {
        let contents = fs::read(file).with_context(|| format!("cannot read {}", shown(file)))?;
        Ok(self.with((file, blake3::hash(&contents))))
    }

    pub fn finish(self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

/// What a build read beyond its key.
#[derive(Default)]
pub struct Inputs {
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    folder: OsString,
    started: SystemTime,
    files: Vec<(OsString, Option<Stamp>)>,
    variables: Vec<(String, Option<OsString>)>,
}

pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open(root: &Path) -> io::Result<Self> {
        fs::create_dir_all(root)?;
        rustix::fs::access(root, rustix::fs::Access::WRITE_OK)?;
        let tag = root.join("CACHEDIR.TAG");
        if !tag.exists() {
            fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        }
        Ok(Self { root: root.canonicalize()? })
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    /// A lasting folder for a tool's own use.
    pub fn folder(&self, kind: &str, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(kind).join(name);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make the folder {}", shown(&folder)))?;
        touch(&folder);
        Ok(folder)
    }

    /// A key that changes with `what`, and whenever one of the files does.
    pub fn key_of<'a>(&self, files: impl Iterator<Item = &'a Path>, what: impl Debug) -> String {
        files.fold(Key::new().with(what), |key, file| key.with((file, Stamp::of(file)))).finish()
    }

    /// A small fact that was slow to find out.
    pub fn recall<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        load(&self.root.join("facts").join(key))
    }

    pub fn remember(&self, key: &str, fact: &impl Serialize) -> Result<()> {
        store(&self.folder("facts", "")?.join(key), fact)
    }

    /// Whether `test` holds of this file, asking again only after the file has changed.
    pub fn holds_of(
        &self,
        file: &Path,
        property: &str,
        test: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        // On some disks, an edit within two seconds of the last one leaves the same stamp.
        let is_settled = |it: &Stamp| it.changed.elapsed().is_ok_and(|age| age.as_secs() >= 2);
        let Some(stamp) = Stamp::of(file).filter(is_settled) else { return test() };
        let key = Key::new().with((file, property)).finish();
        if self.recall(&key) == Some(stamp) {
            return Ok(true);
        }
        let holds = test()?;
        if holds {
            // Failing to remember costs only time.
            let _ = self.remember(&key, &stamp);
        }
        Ok(holds)
    }

    /// A folder that `fill` has filled, now or in an earlier run with the same description.
    pub fn filled_once(
        &self,
        what: impl Debug,
        host: &Host,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let slot = self.slot(&Key::new().with(what).finish());
        slot.get_or_make(host, |folder| fill(folder).map(|()| Some(Inputs::default())))
    }

    pub fn slot(&self, key: &str) -> Slot {
        Slot { folder: self.root.join("builds").join(key) }
    }
}

/// The place of one key.
pub struct Slot {
    folder: PathBuf,
}

impl Slot {
    /// The folder of the last build, if that still holds.
    pub fn current(&self) -> Option<PathBuf> {
        let receipt: Receipt = load(&self.folder.join("receipt"))?;
        let holds = receipt.files.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
            && receipt.variables.iter().all(|(name, value)| env::var_os(name) == *value);
        Some(self.folder.join(receipt.folder)).filter(|folder| holds && folder.is_dir())
    }

    /// The files that the last build read beyond its key.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = load::<Receipt>(&self.folder.join("receipt")).map(|receipt| receipt.files);
        files.into_iter().flatten().map(|(path, _)| path.into()).collect()
    }

    /// Whether an input was swapped for an older file, which tools that compare dates overlook.
    pub fn has_backdated_input(&self) -> bool {
        load::<Receipt>(&self.folder.join("receipt")).is_some_and(|receipt| {
            let is_backdated =
                |now: Stamp, then| Some(now) != then && now.modified <= receipt.started;
            receipt
                .files
                .iter()
                .any(|(path, then)| Stamp::of(path).is_some_and(|now| is_backdated(now, *then)))
        })
    }

    /// The current build, or else a new one made by `make`. Of several runs, only one makes it.
    ///
    /// `make` returns `None` for a result that is good for this run but should not be found again.
    pub fn get_or_make(
        &self,
        host: &Host,
        make: impl FnOnce(&Path) -> Result<Option<Inputs>>,
    ) -> Result<PathBuf> {
        if let Some(folder) = self.current() {
            touch(&self.folder);
            return Ok(folder);
        }
        let _lock = lock(&self.folder, host)?;
        if let Some(folder) = self.current() {
            return Ok(folder);
        }
        let fresh = tempfile::Builder::new().prefix("out-").tempdir_in(&self.folder);
        let folder =
            fresh.with_context(|| format!("cannot write to {}", shown(&self.folder)))?.keep();
        let started = SystemTime::now();
        if let Some(inputs) = make(&folder).inspect_err(|_| remove_folder(&folder))? {
            let files: Vec<_> =
                inputs.files.into_iter().map(|path| (Stamp::of(&path), path)).collect();
            // The compiler may have seen either version of a file that changed under it.
            if files.iter().all(|(stamp, _)| stamp.is_none_or(|it| it.changed < started)) {
                let receipt = Receipt {
                    folder: folder.file_name().unwrap_or_default().into(),
                    started,
                    files: files.into_iter().map(|(stamp, path)| (path.into(), stamp)).collect(),
                    variables: inputs
                        .variables
                        .into_iter()
                        .map(|name| (name.clone(), env::var_os(name)))
                        .collect(),
                };
                store(&self.folder.join("receipt"), &receipt)?;
            }
        }
        Ok(folder)
    }
}

/// Waits until no other thread or run holds this folder, or until the run is cancelled.
pub fn lock(folder: &Path, host: &Host) -> Result<File> {
    let opened = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
    let file = opened.with_context(|| format!("cannot write to {}", shown(folder)))?;
    // Where locks do not work at all, building twice does no harm.
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        if host.cancel.is_requested() {
            bail!("the run was stopped");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(file)
}

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    postcard::from_bytes(&fs::read(path).ok()?).ok()
}

pub(super) fn store(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
        file.write_all(&postcard::to_stdvec(value)?)?;
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}
