//! Some of the cache's functions as methods.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::builds::{self, CachedFolder};
use super::digests::Digests;
use super::fingerprint::Fingerprint;
use super::inputs::Inputs;
use super::recall;
use super::store::Cache;
use crate::exec::Cancel;

impl Cache {
    pub fn recall<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        recall::recall(self, key)
    }

    pub fn remember(&self, key: Fingerprint, value: &impl Serialize, inputs: Option<Inputs>) {
        recall::remember(self, key, value, inputs);
    }

    pub fn get_or_fill(
        &self,
        key: Fingerprint,
        cancel: Option<&Cancel>,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CachedFolder> {
        builds::get_or_fill(self, key, cancel, fill)
    }

    pub fn get_or_make(
        &self,
        key: Fingerprint,
        cancel: Option<&Cancel>,
        make: impl FnOnce(&Path) -> Result<Option<Inputs>>,
    ) -> Result<CachedFolder> {
        builds::get_or_make(self, key, cancel, make)
    }
}

impl Digests {
    pub fn add_reports(&mut self, paths: Vec<PathBuf>) {
        self.reports.add(paths);
    }

    pub fn is_report(&self, path: &Path) -> bool {
        self.reports.contains(path)
    }
}
