//! Each run's finished rows, kept on disk as they come, for `--resume` and `ojrun watch`.
//!
//! A run writes only a file of its own, and reads all that runs from the same folder have left.

mod forecast;
mod line;
mod past;
#[cfg(test)]
mod tests;
mod writer;

use parking_lot::{Mutex, MutexGuard};
use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::Fingerprint;
use crate::fs::{cache_folder, file_name};
use crate::model::RunId;
use crate::model::{Diagnostic, TestResult};
use crate::runner::{ResultCache, StoredResult};
use forecast::Forecast;
use past::Past;
use writer::Writer;

pub struct Journal {
    folder: PathBuf,
    job: String,
    past: Past,
    writer: Writer,
    forecast: Mutex<Forecast>,
}

impl Journal {
    /// `None` without a cache, of which the builder warns. A run that `resumes` reads all earlier
    /// rows. Otherwise a task of a cluster's job reads those of its own earlier tries, and others none.
    pub fn open(job: &RunId, resumes: bool, task_of: Option<&str>) -> Option<Self> {
        let here =
            blake3::hash(std::env::current_dir().ok()?.as_os_str().as_encoded_bytes()).to_hex();
        let (all, here) = (cache_folder()?.join("journals"), &here[..32]);
        // A folder for each shard, so that a thousand tasks do not prune each other's.
        let shard =
            job.share.as_ref().map(|it| format!("-{}of{}", it.shard.number, it.shard.count));
        let folder = all.join(format!("{here}{}", shard.unwrap_or_default()));
        let mark = task_of.map(|name| format!("{name}-")).unwrap_or_default();
        let past = if resumes {
            let folders = fs::read_dir(&all).into_iter().flatten().flatten().map(|it| it.path());
            Past::read(&Vec::from_iter(folders.filter(|it| file_name(it).starts_with(here))), "")
        } else if task_of.is_some() {
            Past::read(&[&folder], &mark)
        } else {
            Past::default()
        };
        Self::open_in(&folder, &job.keys, &mark, past)
    }

    /// The new file's name has the job and the mark in it.
    fn open_in(folder: &Path, job: &str, mark: &str, past: Past) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        let writer = Writer::start(folder, &format!("{job}-{mark}")).ok()?;
        let forecast = Mutex::new(Forecast::read(folder));
        Some(Self { folder: folder.into(), job: job.into(), past, writer, forecast })
    }

    /// Takes in a timing from elsewhere, such as a baseline.
    pub fn foresee(&self, record: &TestResult) {
        self.forecast().learn(record);
    }

    /// The keys of the rows that are known to take long, the longest first.
    pub fn long_rows(&self) -> Vec<[String; 3]> {
        self.forecast().longest()
    }

    /// A run that `is_complete` has all that earlier ones of the same job had.
    pub fn close(self, is_complete: bool) -> Vec<Diagnostic> {
        self.forecast().save(&self.folder);
        // Its own file is still locked, and so is left alone.
        past::prune(
            &self.folder,
            is_complete.then_some(&self.job).filter(|_| self.writer.is_sound()),
        );
        self.past.faults.into_iter().chain(self.writer.finish()).map(Diagnostic::warning).collect()
    }

    fn forecast(&self) -> MutexGuard<'_, Forecast> {
        self.forecast.lock()
    }
}

impl ResultCache for Journal {
    fn get(&self, test: Fingerprint) -> Option<StoredResult> {
        self.past.get(test)
    }

    fn put(&self, test: Fingerprint, record: &TestResult, input_sets: &[Fingerprint]) {
        self.writer.append(&line::write(test, record, input_sets));
        self.foresee(record);
    }
}
