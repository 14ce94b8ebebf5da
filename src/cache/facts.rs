//! Small values in the cache, one to a file.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fingerprint::Fingerprint;
use crate::fs::{Stamp, touch};

/// Values that were slow to compute. Failing to store one costs only time.
#[derive(Clone)]
pub struct Facts {
    pub(super) folder: PathBuf,
    /// The keys that `put_once` has seen.
    present: Arc<Mutex<HashSet<Fingerprint>>>,
}

impl Facts {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, present: Arc::default() }
    }

    pub fn get<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        let path = self.folder.join(key.to_string());
        let value = load(&path)?;
        // The least recently used values are evicted first.
        touch(&path);
        Some(value)
    }

    pub fn put(&self, key: Fingerprint, value: &impl Serialize) {
        let _ = fs::create_dir_all(&self.folder);
        let _ = store(&self.folder.join(key.to_string()), value);
    }

    /// Stores a value that its key determines, unless it is there.
    pub fn put_once<T: Serialize + DeserializeOwned>(&self, key: Fingerprint, value: &T) {
        let is_new = self.present.lock().insert(key);
        if is_new && self.get::<T>(key).is_none() {
            self.put(key, value);
        }
    }

    /// A property of a file's contents, which is computed again only when its stamp has changed.
    pub fn about_file<T: Serialize + DeserializeOwned, E>(
        &self,
        path: &Path,
        property: &str,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(stamp) = Stamp::of(path).filter(|stamp| stamp.is_settled()) else {
            return compute();
        };
        let key = Fingerprint::of((path, property));
        if let Some((known_stamp, value)) = self.get::<(Stamp, T)>(key)
            && known_stamp == stamp
        {
            return Ok(value);
        }
        let value = compute()?;
        self.put(key, &(stamp, &value));
        Ok(value)
    }
}

/// Reads what `store` wrote. Returns `None` for a file that is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    if blake3::hash(body) != blake3::Hash::from_bytes(*checksum) {
        return None;
    }
    postcard::from_bytes(body).ok()
}

/// Writes a value with a checksum, atomically.
pub fn store(path: &Path, value: &impl Serialize) -> Result<()> {
    let body = postcard::to_stdvec(value)?;
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(&[blake3::hash(&body).as_bytes(), &body[..]].concat())?;
    file.persist(path)?;
    Ok(())
}
