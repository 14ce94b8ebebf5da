//! The journal: each run's results, written to disk as they come, for `--resume` and `ojrun watch`.
//!
//! A run writes only a file of its own, and reads those that earlier runs left. A result is found by
//! its fingerprint, so it may come from another checkout.

mod folders;
mod line;
mod long_tests;
mod past;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::Fingerprint;
use crate::model::{Diagnostic, RunId, TestKey, TestResult};
pub use line::StoredResult;
use long_tests::LongTests;
use past::Past;
use writer::Writer;

pub struct Journal {
    folder: PathBuf,
    /// The hash of the run's keys, with which the names of its journal files begin.
    keys: String,
    past: Past,
    writer: Writer,
    long_tests: Mutex<LongTests>,
}

impl Journal {
    /// Starts the journal of a run, unless there is no cache.
    ///
    /// A run that `resumes` can reuse all earlier results. Otherwise, a task of a `cluster_job` can
    /// reuse those of its own earlier tries, and any other run none.
    pub fn open(
        id: &RunId,
        solvers: &BTreeSet<String>,
        resumes: bool,
        cluster_job: Option<&str>,
    ) -> Option<Self> {
        let folder = folders::of_run(id)?;
        let tag = cluster_job.map(|name| format!("{name}-")).unwrap_or_default();
        let past = if resumes {
            Past::read(&folders::to_resume_from(&folder, solvers), "")
        } else if cluster_job.is_some() {
            Past::read(&[&folder], &tag)
        } else {
            Past::default()
        };
        let journal = Self::open_in(&folder, &id.keys, &tag, past)?;
        folders::write_index(&folder, solvers);
        Some(journal)
    }

    fn open_in(folder: &Path, keys: &str, tag: &str, past: Past) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        let writer = Writer::start(folder, &format!("{keys}-{tag}")).ok()?;
        let long_tests = Mutex::new(LongTests::read(folder));
        Some(Self { folder: folder.into(), keys: keys.into(), past, writer, long_tests })
    }

    pub fn get(&self, test: Fingerprint) -> Option<StoredResult> {
        self.past.get(test)
    }

    pub fn put(&self, test: Fingerprint, result: &TestResult, input_sets: &[Fingerprint]) {
        self.writer.append(&line::write(test, result, input_sets));
        self.record_timing(result);
    }

    /// Notes how long a test took, which may be in another report such as a baseline.
    pub fn record_timing(&self, result: &TestResult) {
        self.long_tests.lock().record(result);
    }

    /// The tests that are known to take long, the longest first.
    pub fn longest_tests(&self) -> Vec<TestKey> {
        self.long_tests.lock().longest_first()
    }

    /// Ends the journal, and returns its warnings. A run that `is_complete` replaces the journals of
    /// earlier runs with the same keys.
    pub fn close(self, is_complete: bool) -> Vec<Diagnostic> {
        self.long_tests.lock().save(&self.folder);
        let replaces_earlier = is_complete && !self.writer.has_failed();
        // The run's own file is still locked, and so is not removed.
        past::prune(&self.folder, replaces_earlier.then_some(&self.keys));
        let warnings = self.past.warnings.into_iter().chain(self.writer.finish());
        warnings.map(Diagnostic::warning).collect()
    }
}
