//! What the contents of a Cargo target folder were built from.
//!
//! Cargo rebuilds a crate when a file on its own list is newer than the last build. It overlooks an
//! older file with other contents, and whatever else a build script or a macro reads.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Fingerprint, Inputs};
use crate::fs::Stamp;

#[derive(Serialize, Deserialize)]
pub struct TargetState {
    environment: Fingerprint,
    /// The contents of the files on Cargo's lists.
    tracked: BTreeMap<OsString, Fingerprint>,
    /// All else that its builds have used.
    untracked: Inputs,
    last_build: SystemTime,
    /// The fingerprint of the folder, as that build left it.
    pub contents: Option<Fingerprint>,
}

impl TargetState {
    pub fn new(environment: Fingerprint) -> Self {
        Self {
            environment,
            tracked: BTreeMap::new(),
            untracked: Inputs::default(),
            last_build: SystemTime::UNIX_EPOCH,
            contents: None,
        }
    }

    /// Whether Cargo will notice every change since its last build.
    pub fn is_usable(&self, cache: &Cache, environment: Fingerprint) -> bool {
        let is_noticed = |(path, contents): (&OsString, &Fingerprint)| {
            Stamp::of(path).is_none_or(|stamp| stamp.modified > self.last_build)
                || cache.contents_of(path.as_ref()).is_ok_and(|now| now == *contents)
        };
        self.environment == environment
            && self.untracked.are_current(cache)
            && self.tracked.iter().all(is_noticed)
    }

    /// Records a build. Returns all inputs of its binary, which may use parts of earlier builds.
    pub fn add_build(
        &mut self,
        started: SystemTime,
        mut tracked: Inputs,
        untracked: &Inputs,
    ) -> Inputs {
        self.last_build = started;
        for (path, contents) in tracked.contents() {
            self.tracked.insert(path.into(), contents);
        }
        self.untracked.extend(untracked);
        tracked.extend(&self.untracked);
        tracked
    }
}
