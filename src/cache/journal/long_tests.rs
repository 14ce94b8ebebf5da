//! The tests that took longest in earlier runs from this folder, so that they can be started first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::fs::sibling;
use crate::model::{TestKey, TestResult};

const FILE: &str = "forecast";
/// How many are kept. Each one's result waits in memory until its turn in the report.
const MOST: usize = 1000;
const LONG: Duration = Duration::from_millis(50);

type Timing = (TestKey, Duration);

pub struct LongTests {
    /// The timings by the hash of their key, so that a short test's key need not be copied.
    timings: HashMap<u64, Timing>,
    hasher: RandomState,
    has_changed: bool,
}

impl LongTests {
    pub fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(FILE)).unwrap_or_default();
        let hasher = RandomState::new();
        let mut timings = HashMap::new();
        for (key, time) in postcard::from_bytes::<Vec<Timing>>(&bytes).unwrap_or_default() {
            timings.insert(hasher.hash_one(key.borrowed()), (key, time));
        }
        Self { timings, hasher, has_changed: false }
    }

    pub fn record(&mut self, result: &TestResult) {
        let Some(usage) = &result.usage else { return };
        if result.is_debug {
            return;
        }
        let hash = self.hasher.hash_one(result.key());
        if usage.wall >= LONG {
            self.timings.insert(hash, (result.key().owned(), usage.wall));
            self.has_changed = true;
        } else if self.timings.remove(&hash).is_some() {
            self.has_changed = true;
        }
        if self.timings.len() >= 4 * MOST {
            let &(_, shortest) = self.sorted()[MOST - 1];
            self.timings.retain(|_, (_, time)| *time > shortest);
        }
    }

    pub fn longest_first(&self) -> Vec<TestKey> {
        self.sorted().into_iter().map(|(key, _)| key.clone()).collect()
    }

    /// Saves the timings if they have changed. A failure costs only time, and is ignored.
    pub fn save(&self, folder: &Path) {
        let path = folder.join(FILE);
        if self.has_changed
            && let Ok(bytes) = postcard::to_stdvec(&self.sorted())
            && let Ok(mut file) = sibling(&path)
            && file.write_all(&bytes).is_ok()
        {
            let _ = file.persist(path);
        }
    }

    fn sorted(&self) -> Vec<&Timing> {
        let mut timings = Vec::from_iter(self.timings.values());
        timings.sort_by_key(|(key, time)| (Reverse(*time), key));
        timings.truncate(MOST);
        timings
    }
}
