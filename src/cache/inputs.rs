//! The files that some work was seen to use, and whether they are still as they were.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::file_state::{Aspect, Files, Input, State};
use super::fingerprint::Fingerprint;
use super::store::Cache;
use super::tool_folders::ToolFolders;
use crate::exec::{FileUse, Observation, Operation};
use crate::fs::{Stamp, contains_bytes, is_under};
use crate::units::GIB;

/// The largest input. Work that uses a larger file is done again, since hashing it would take as long.
const LARGEST_FILE: u64 = 4 * GIB;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// The root of the checkout in which they were seen.
    pub(super) root: OsString,
    pub(super) files: Files,
}

/// What it means when a program looks a file up and does not open it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LookUps {
    /// It may rely on the contents: Python checks a module's time, and then loads its `.pyc` instead.
    UseContents,
    /// It keeps nothing from earlier runs, so it has only learned that the file is there.
    UseExistence,
}

impl Inputs {
    /// The inputs of the observed runs, except those at or under `known` paths, which the fingerprint
    /// covers. `None` if the observation is incomplete, or if a file changed while it was in use.
    pub fn record(
        cache: &Cache,
        mut observation: Observation,
        known: &[&Path],
        look_ups: LookUps,
    ) -> Option<Self> {
        cache.interpreters.add_to(&mut observation.files);
        observation.files.retain(|file| is_input(cache, file, known));
        let mut temporary = HashSet::new();
        for FileUse { path, operation, stamp } in &observation.files {
            cache.tracker.add(path.as_ref(), *operation, *stamp);
            if *operation == Operation::Write && stamp.is_none() && Stamp::of(path).is_none() {
                temporary.insert(path);
            }
        }
        if observation.is_partial {
            return None;
        }
        let mut inputs = Self::empty(cache);
        for &FileUse { ref path, operation, stamp } in &observation.files {
            if temporary.contains(path) {
                continue;
            }
            let path = Path::new(path);
            let aspect = match operation {
                Operation::LookUp if look_ups == LookUps::UseExistence => Aspect::Existence,
                Operation::LookUp => Aspect::Metadata,
                Operation::ReadLink => Aspect::LinkTarget,
                Operation::Open | Operation::Execute | Operation::Write => Aspect::Contents,
            };
            if aspect != Aspect::Existence && has_changed_in_use(path, stamp) {
                return None;
            }
            let state = state_of(cache, path, aspect, stamp)?;
            let input = Input { state, stamp: stamp.filter(|stamp| stamp.is_settled()) };
            inputs.files.insert((cache.root.relative(path).into(), aspect), input);
        }
        inputs.add_to_project_files(cache);
        for start_up in &observation.start_ups {
            let record =
                || Self::record(cache, Observation::clone(start_up), &[], LookUps::UseContents);
            let files = cache.start_ups.get_or_record(start_up, || Some(record()?.files))?;
            inputs.files.append(&mut Files::clone(&files));
        }
        Some(inputs)
    }

    /// The inputs of work that runs no program.
    pub fn empty(cache: &Cache) -> Self {
        Self { root: cache.root.path.clone().into(), files: BTreeMap::new() }
    }

    /// Adds a file that ojrun itself has read for the work.
    pub fn with_file(mut self, cache: &Cache, path: &Path) -> Option<Self> {
        let state = state_of(cache, path, Aspect::Contents, Stamp::of(path))?;
        let key = (cache.root.relative(path).into(), Aspect::Contents);
        self.files.entry(key).or_insert(Input { state, stamp: None });
        Some(self)
    }

    /// Adds inputs that were seen in the same checkout.
    pub fn extend(&mut self, other: &Self) {
        if self.root.is_empty() {
            self.root.clone_from(&other.root);
        }
        self.files.extend(other.files.iter().map(|(key, input)| (key.clone(), *input)));
    }

    /// Leaves out the files at or under a folder.
    pub fn without(mut self, folder: &Path) -> Self {
        let root = Path::new(&self.root);
        self.files.retain(|(path, _), _| !root.join(path).starts_with(folder));
        self
    }

    /// Stores them among the cache's facts, and returns their key.
    pub fn store(&self, cache: &Cache) -> Fingerprint {
        let key = self.fingerprint();
        cache.facts.put_once(key, self);
        key
    }

    /// Whether every file is as it was, in the checkout that `cache` is for.
    pub fn are_current(&self, cache: &Cache) -> bool {
        if cache.root.path != self.root && !self.can_move(cache) {
            return false;
        }
        for ((path, aspect), input) in &self.files {
            let path = cache.root.path.join(path);
            let stamp = cache.tracker.first_stamp(&path);
            if !input.matches(cache, &path, *aspect, stamp) {
                return false;
            }
            if *aspect == Aspect::Contents {
                cache.tracker.add(&path, Operation::Open, stamp);
            }
        }
        self.add_to_project_files(cache);
        true
    }

    /// The files whose contents were used, by their absolute paths.
    pub fn contents(&self) -> BTreeMap<PathBuf, Fingerprint> {
        let mut files = BTreeMap::new();
        for ((path, _), input) in &self.files {
            if let State::File { contents, .. } = input.state {
                files.insert(Path::new(&self.root).join(path), contents);
            }
        }
        files
    }

    /// The paths that a program looked for and did not find.
    pub fn missed(&self) -> Vec<PathBuf> {
        let missed = self.files.iter().filter(|(_, input)| input.state == State::Absent);
        missed.map(|((path, _), _)| Path::new(&self.root).join(path)).collect()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let states = Vec::from_iter(self.files.iter().map(|(key, input)| (key, input.state)));
        // The `Debug` text of hundreds of files takes as long to make as a tiny test run.
        let bytes = postcard::to_stdvec(&(&self.root, states)).expect("plain data is serializable");
        Fingerprint::of(Fingerprint::of_bytes(&bytes))
    }

    fn add_to_project_files(&self, cache: &Cache) {
        let mut project_files = cache.project_files.lock();
        for ((path, aspect), input) in &self.files {
            let contents = match input.state {
                State::File { contents, .. } if *aspect == Aspect::Contents => Some(contents),
                State::Absent => None,
                _ => continue,
            };
            if Path::new(path).is_relative() {
                project_files.insert(path.clone(), contents);
            }
        }
    }

    /// Whether these inputs, seen in another checkout, are what the program would use in this one.
    fn can_move(&self, cache: &Cache) -> bool {
        let old_root = Path::new(&self.root);
        let top_folder = PathBuf::from_iter(old_root.iter().take(2));
        let old_root_exists = old_root.exists();
        let is_sibling = old_root.parent() == cache.root.path.parent();
        let tool_folders = ToolFolders::new(&cache.folder, old_root);
        for ((path, aspect), input) in &self.files {
            let full = old_root.join(path);
            if Path::new(path).is_absolute() {
                let is_of_a_tool = tool_folders.contains(&full)
                    || (input.state == State::Folder && tool_folders.lie_under(&full));
                // The program may have got there by going up from the root.
                if !is_sibling && !is_of_a_tool && full.starts_with(&top_folder) {
                    return false;
                }
                continue;
            }
            // The program may have the old checkout's absolute path written in it.
            if old_root_exists {
                if !input.matches(cache, &full, *aspect, Stamp::of(&full)) {
                    return false;
                }
            } else if matches!(input.state, State::File { .. })
                && contains_bytes(&cache.root.path.join(path), self.root.as_bytes()).unwrap_or(true)
            {
                return false;
            }
        }
        true
    }
}

impl Input {
    fn matches(&self, cache: &Cache, path: &Path, aspect: Aspect, stamp: Option<Stamp>) -> bool {
        let is_untouched =
            matches!(self.state, State::File { .. }) && stamp.is_some() && stamp == self.stamp;
        is_untouched || state_of(cache, path, aspect, stamp) == Some(self.state)
    }
}

/// A path's current state. `None` if it cannot be checked again later, as with a named pipe.
fn state_of(cache: &Cache, path: &Path, aspect: Aspect, stamp: Option<Stamp>) -> Option<State> {
    if aspect == Aspect::LinkTarget
        && let Ok(target) = fs::read_link(path)
    {
        return Some(State::Link(cache.root.fingerprint(target)));
    }
    let Some(stamp) = stamp else { return Some(State::Absent) };
    if stamp.is_folder() && aspect != Aspect::Contents {
        return Some(State::Folder);
    }
    let uses_contents =
        aspect == Aspect::Contents || (aspect == Aspect::Metadata && stamp.is_file());
    if !uses_contents {
        return Some(State::Present);
    }
    if !(stamp.is_file() || stamp.is_folder()) || stamp.length > LARGEST_FILE {
        return None;
    }
    match cache.digests.of_stamped(path, stamp) {
        Ok(names) if stamp.is_folder() => Some(State::Listing(names)),
        Ok(contents) => Some(State::File { contents, is_executable: stamp.is_executable() }),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Some(State::Present),
        Err(_) => None,
    }
}

/// Whether a file is no longer as it was when a run began to use it.
fn has_changed_in_use(path: &Path, stamp: Option<Stamp>) -> bool {
    // A package manager replaces a file, and leaves the old one to those that have it open. Every
    // run uses some of these, and the check at the end of the command covers them.
    let is_system_file = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc"]
        .iter()
        .any(|folder| is_under(path, folder));
    // A folder's stamp changes with its entries, which matters only where it is listed.
    !is_system_file && !stamp.is_some_and(Stamp::is_folder) && Stamp::of(path) != stamp
}

/// Whether the use of a file has to be recorded.
fn is_input(cache: &Cache, file: &FileUse, known: &[&Path]) -> bool {
    let path = Path::new(&file.path);
    if known.iter().any(|known| is_under(path, known)) {
        return false;
    }
    if !matches!(file.operation, Operation::LookUp | Operation::ReadLink) {
        return true;
    }
    // Resolving a path looks up each folder on the way, and those are certain to exist.
    let is_ancestor =
        is_under(&cache.root.path, path) || known.iter().any(|known| is_under(known, path));
    !is_ancestor && !cache.digests.reports.contains(path)
}
