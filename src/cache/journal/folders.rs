//! The journals' folders: one for each working folder and shard.
//!
//! Each has an index of its last run's solvers, by which another checkout of the project finds it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::facts::{load, store};
use crate::fs::{cache_folder, file_name};
use crate::model::RunId;

const INDEX: &str = "solvers";
/// How many other checkouts' journals are read. Each has all the results of its run, reused or not.
const MOST_CHECKOUTS: usize = 4;
const CHECKOUT_DIGITS: usize = 32;

/// The folder of a run from the working folder.
pub fn of_run(id: &RunId) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let here = &blake3::hash(here.as_os_str().as_encoded_bytes()).to_hex()[..CHECKOUT_DIGITS];
    // Each shard has its own folder, so that a thousand tasks do not prune each other's files.
    Some(cache_folder()?.join("journals").join(match &id.shard {
        Some(id) => format!("{here}-{}of{}", id.shard.number, id.shard.count),
        None => here.into(),
    }))
}

/// Failing to write the index costs only time.
pub fn write_index(folder: &Path, solvers: &BTreeSet<String>) {
    if read_index(folder) != *solvers {
        let _ = store(&folder.join(INDEX), solvers);
    }
}

/// The folders of this working folder, and those of the latest others that have one of these solvers.
pub fn to_resume_from(own: &Path, solvers: &BTreeSet<String>) -> Vec<PathBuf> {
    let entries = fs::read_dir(own.with_file_name("")).into_iter().flatten().flatten();
    let mut folders = Vec::from_iter(entries.map(|entry| entry.path()));
    folders.sort_by_cached_key(|path| {
        Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok())
    });
    let mut checkouts = vec![checkout(own)];
    for folder in &folders {
        if checkouts.len() <= MOST_CHECKOUTS
            && !checkouts.contains(&checkout(folder))
            && !read_index(folder).is_disjoint(solvers)
        {
            checkouts.push(checkout(folder));
        }
    }
    folders.retain(|folder| checkouts.contains(&checkout(folder)));
    folders
}

fn read_index(folder: &Path) -> BTreeSet<String> {
    load(&folder.join(INDEX)).unwrap_or_default()
}

/// The part of a folder's name that stands for the working folder.
fn checkout(folder: &Path) -> String {
    file_name(folder).chars().take(CHECKOUT_DIGITS).collect()
}
