//! The stored state of a cluster job, for `--attach` and `--cancel`. Later releases must read it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::slurm::ArrayId;
use crate::cache::{Cache, Fingerprint};
use crate::exec::remove_folder;
use crate::fs::{Stamp, cache_folder, file_name, shown, sibling};
use crate::text::escape;

const VERSION: u32 = 1;
const FILE: &str = "job.json";
const SCRIPT: &str = "task.sh";
const INPUTS: &str = "inputs";
/// A line for each of the inputs: the fingerprint of its contents when the job was submitted.
const CONTENTS: &str = "contents";

#[derive(Serialize, Deserialize)]
pub struct JobSettings {
    pub working_folder: OsString,
    pub shards: usize,
    /// How often a shard that is lost is submitted again.
    pub retries: usize,
    pub sbatch_options: Vec<String>,
    /// The flags that say how the result is presented.
    pub report_flags: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub struct Array {
    pub id: ArrayId,
    /// The shard of each task, by the task's index.
    pub shards: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct JobFile {
    version: u32,
    #[serde(rename = "order")]
    settings: JobSettings,
    arrays: Vec<Array>,
}

/// A job with the lock on its folder, so that only one process follows it at a time.
pub struct ClusterJob {
    pub folder: PathBuf,
    stored: JobFile,
    _lock: File,
}

impl ClusterJob {
    /// Where a new job would be kept. Its last part is the job's name in Slurm.
    pub fn new_folder() -> Result<PathBuf> {
        Ok(all_jobs()?.join(format!("ojrun-{:012x}", fastrand::u64(..1 << 48))))
    }

    /// Stores a new job. `inputs` are the files that it reads.
    pub fn create<'a>(
        folder: PathBuf,
        settings: JobSettings,
        script: &str,
        inputs: impl Iterator<Item = &'a Path>,
        cache: &Cache,
    ) -> Result<Self> {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write to {}", shown(&folder)))?;
        let job = Self {
            _lock: lock(&folder)?,
            folder,
            stored: JobFile { version: VERSION, settings, arrays: Vec::new() },
        };
        fs::write(job.script(), script)
            .with_context(|| format!("cannot write {}", shown(&job.script())))?;
        let mut paths = Vec::new();
        let mut contents = String::new();
        for path in inputs {
            if let Ok(fingerprint) = cache.contents_of(path) {
                paths.push(path.as_os_str().as_bytes());
                contents += &format!("{fingerprint}\n");
            }
        }
        fs::write(job.folder.join(INPUTS), paths.join(&0))
            .and_then(|()| fs::write(job.folder.join(CONTENTS), contents))
            .with_context(|| format!("cannot write to {}", shown(&job.folder)))?;
        job.save()?;
        Ok(job)
    }

    /// The job of this name, or else the newest from the working folder.
    pub fn find(name: Option<&str>) -> Result<Self> {
        let here = std::env::current_dir()?;
        let is_wanted = |folder: &PathBuf| match name {
            Some(name) => file_name(folder) == name,
            None => read(folder).is_ok_and(|stored| stored.settings.working_folder == here),
        };
        let created = |folder: &PathBuf| folder.join(SCRIPT).metadata().ok()?.modified().ok();
        let folders =
            fs::read_dir(all_jobs()?).into_iter().flatten().flatten().map(|entry| entry.path());
        let folder = folders.filter(is_wanted).max_by_key(created).with_context(|| match name {
            Some(name) => format!("there is no unfinished job `{}`", escape(name)),
            None => "there is no unfinished job from this folder".into(),
        })?;
        Ok(Self { _lock: lock(&folder)?, stored: read(&folder)?, folder })
    }

    pub fn name(&self) -> String {
        file_name(&self.folder)
    }

    pub fn settings(&self) -> &JobSettings {
        &self.stored.settings
    }

    pub fn arrays(&self) -> &[Array] {
        &self.stored.arrays
    }

    pub fn inputs(&self) -> Vec<PathBuf> {
        let bytes = fs::read(self.folder.join(INPUTS)).unwrap_or_default();
        let folder = Path::new(&self.settings().working_folder);
        bytes.split(|&byte| byte == 0).map(|path| folder.join(OsStr::from_bytes(path))).collect()
    }

    /// The first input to have changed since the job was submitted, and whether a task may have seen that.
    pub fn changed_input(&self, cache: &Cache) -> Option<(PathBuf, bool)> {
        let time_of = |file: &Path| Stamp::of(file).map(|stamp| stamp.changed);
        let reports = (1..=self.settings().shards).map(|shard| self.file(shard, "json"));
        let ended = reports.filter_map(|report| time_of(&report)).max()?;
        let contents = fs::read_to_string(self.folder.join(CONTENTS)).ok()?;
        let mut changed = Vec::new();
        for (file, line) in self.inputs().into_iter().zip(contents.lines()) {
            if cache.contents_of(&file).ok() != Fingerprint::parse(line) {
                changed.push((time_of(&file), file));
            }
        }
        let (time, file) = changed.into_iter().min()?;
        Some((file, time <= Some(ended)))
    }

    pub fn cluster(&self) -> Option<&str> {
        self.arrays().first()?.id.cluster.as_deref()
    }

    pub fn add(&mut self, array: Array) -> Result<()> {
        self.stored.arrays.push(array);
        self.save()
    }

    pub fn script(&self) -> PathBuf {
        self.folder.join(SCRIPT)
    }

    /// A task's `json` report or its `log`.
    pub fn file(&self, shard: usize, extension: &str) -> PathBuf {
        self.folder.join(format!("{shard}.{extension}"))
    }

    pub fn discard(self) {
        let Self { folder, _lock, .. } = self;
        drop(_lock);
        remove_folder(&folder);
    }

    fn save(&self) -> Result<()> {
        let path = self.folder.join(FILE);
        let save = || {
            let mut file = sibling(&path)?;
            file.write_all(&serde_json::to_vec(&self.stored)?)?;
            anyhow::Ok(file.persist(&path).map(drop)?)
        };
        save().with_context(|| format!("cannot write {}", shown(&path)))
    }
}

fn all_jobs() -> Result<PathBuf> {
    Ok(cache_folder()
        .context("there is no home folder; set XDG_CACHE_HOME to one that the nodes share")?
        .join("cluster"))
}

fn read(folder: &Path) -> Result<JobFile> {
    let path = folder.join(FILE);
    let read = || {
        let stored: JobFile = serde_json::from_slice(&fs::read(&path)?)?;
        ensure!(stored.version <= VERSION, "it is from a later release of ojrun");
        Ok(stored)
    };
    read().with_context(|| format!("cannot read {}", shown(&path)))
}

fn lock(folder: &Path) -> Result<File> {
    let file = File::create(folder.join("lock"))
        .with_context(|| format!("cannot write to {}", shown(folder)))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another ojrun is following the job {}", file_name(folder));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_stays_readable() {
        let stored =
            read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored")).unwrap();
        assert_eq!(
            (stored.settings.shards, stored.arrays[1].id.number, &stored.arrays[1].shards[..]),
            (3, 12, &[2][..])
        );
    }
}
