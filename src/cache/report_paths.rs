//! The reports that runs from the working folder have written, which never count as inputs.
//!
//! Python lists a script's folder, so a new report there would otherwise invalidate every result.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::facts::Facts;
use super::fingerprint::Fingerprint;

const MOST_REPORTS: usize = 100;

pub struct ReportPaths {
    facts: Facts,
    key: Fingerprint,
    /// Absolute paths, the newest first.
    paths: Vec<OsString>,
}

impl ReportPaths {
    pub fn load(facts: Facts) -> Self {
        let key = Fingerprint::of(("reports", std::env::current_dir().ok()));
        Self { paths: facts.get(key).unwrap_or_default(), facts, key }
    }

    /// Adds absolute paths, for this run and later ones.
    pub fn add(&mut self, mut paths: Vec<PathBuf>) {
        paths.retain(|path| !self.contains(path));
        if !paths.is_empty() {
            self.paths.splice(..0, paths.into_iter().map(OsString::from));
            self.paths.truncate(MOST_REPORTS);
            self.facts.put(self.key, &self.paths);
        }
    }

    pub fn has_one_in(&self, folder: &Path) -> bool {
        self.paths.iter().any(|report| Path::new(report).parent() == Some(folder))
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.paths.iter().any(|report| path.as_os_str() == report)
    }
}
