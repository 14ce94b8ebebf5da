//! The rows that took longest in earlier runs from this folder.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::fs::sibling;
use crate::model::TestResult;

const FILE: &str = "forecast";
/// Only the longest matter, since the rest fill the gaps. Each is held in memory until its row's turn.
const MOST: usize = 1000;
const LONG: Duration = Duration::from_millis(50);

type Timing = ([String; 3], Duration);

#[derive(Default)]
pub struct Forecast {
    /// By the hash of the key, so that a short row is looked up without being copied.
    timings: HashMap<u64, Timing>,
    hasher: RandomState,
    has_changed: bool,
}

impl Forecast {
    pub fn read(folder: &Path) -> Self {
        let timings: Vec<Timing> = fs::read(folder.join(FILE))
            .ok()
            .and_then(|it| postcard::from_bytes(&it).ok())
            .unwrap_or_default();
        let hasher = RandomState::new();
        let timings = timings
            .into_iter()
            .map(|it| (hasher.hash_one(it.0.each_ref().map(String::as_str)), it))
            .collect();
        Self { timings, hasher, has_changed: false }
    }

    pub fn learn(&mut self, record: &TestResult) {
        let Some(usage) = record.usage.as_ref().filter(|_| !record.is_debug) else { return };
        let hash = self.hasher.hash_one(record.names());
        self.has_changed |= self.timings.remove(&hash).is_some() || usage.wall >= LONG;
        if usage.wall >= LONG {
            self.timings.insert(hash, (record.names().map(String::from), usage.wall));
        }
        if self.timings.len() >= 4 * MOST {
            let shortest = self.sorted()[MOST - 1].1;
            self.timings.retain(|_, it| it.1 > shortest);
        }
    }

    pub fn longest(&self) -> Vec<[String; 3]> {
        self.sorted().into_iter().map(|it| it.0.clone()).collect()
    }

    /// Failing to save costs only time.
    pub fn save(&self, folder: &Path) -> Option<()> {
        let path = self.has_changed.then(|| folder.join(FILE))?;
        let mut file = sibling(&path).ok()?;
        file.write_all(&postcard::to_stdvec(&self.sorted()).ok()?).ok()?;
        file.persist(path).ok().map(drop)
    }

    fn sorted(&self) -> Vec<&Timing> {
        let mut timings = Vec::from_iter(self.timings.values());
        timings.sort_by_key(|it| (Reverse(it.1), &it.0));
        timings.truncate(MOST);
        timings
    }
}
