//! Finds a precompilation's result in the cache, with the files that it was made from.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::precompilation::{Precompilation, SEARCHED_FOLDER};
use crate::cache::{self, Cache, Fingerprint};
use crate::exec::{FileUse, Observation, Operation};
use crate::fs::Stamp;

/// The file in a result's folder that has its `Uses`.
const USES: &str = "uses";

/// The paths that the tool used while it made a result.
#[derive(Default, Serialize, Deserialize)]
pub struct Uses {
    files: Vec<(OsString, Operation)>,
    /// Those in `SEARCHED_FOLDER`, from there.
    searched: Vec<(OsString, Operation)>,
}

/// A result whose inputs are unchanged.
pub struct Stored {
    pub folder: PathBuf,
    /// The files that it was made from, with the stamps that they had when that was checked.
    pub files: Vec<FileUse>,
    /// The names that the compiler would have searched for in any include folder.
    pub searched: Vec<(OsString, Operation)>,
}

/// The results that one command has found, by their precompilations' keys.
#[derive(Default)]
pub struct Loaded(Mutex<HashMap<Fingerprint, Arc<Stored>>>);

impl Loaded {
    pub(super) fn find(
        &self,
        cache: &Cache,
        precompilation: &Precompilation,
    ) -> Option<Arc<Stored>> {
        let key = precompilation.key();
        let mut loaded = self.0.lock();
        if let Some(stored) = loaded.get(&key) {
            return Some(stored.clone());
        }
        let shared = cache.shared().ok()?;
        let folder = cache::get(shared, key)?.folder;
        let Uses { files, searched } =
            postcard::from_bytes(&fs::read(folder.join(USES)).ok()?).ok()?;
        let with_stamp = |(path, operation): (OsString, Operation)| {
            let stamp = shared.tracker.first_stamp(path.as_ref());
            FileUse { path, operation, stamp }
        };
        let files = files.into_iter().map(with_stamp).collect();
        let stored = Arc::new(Stored { folder, files, searched });
        loaded.insert(key, stored.clone());
        Some(stored)
    }
}

impl Stored {
    /// Whether it was made from a file whose path ends with `name`.
    pub fn has_file(&self, name: &Path) -> bool {
        let mut files = self.files.iter().filter(|file| file.stamp.is_some_and(Stamp::is_file));
        files.any(|file| Path::new(&file.path).ends_with(name))
    }
}

impl Uses {
    pub fn of(observation: &Observation, out: &Path) -> Self {
        let searched_folder = out.join(SEARCHED_FOLDER);
        let mut uses = Self::default();
        for FileUse { path, operation, .. } in &observation.files {
            let path = Path::new(path);
            match path.strip_prefix(&searched_folder) {
                Ok(name) if name != "" => uses.searched.push((name.into(), *operation)),
                _ if path.starts_with(out) || out.starts_with(path) => {}
                _ => uses.files.push((path.into(), *operation)),
            }
        }
        uses
    }

    pub fn write(&self, out: &Path) -> Result<()> {
        Ok(fs::write(out.join(USES), postcard::to_stdvec(self)?)?)
    }
}
