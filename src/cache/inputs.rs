//! The files that some work was seen to use, and whether they are still as they were.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Cache, Fingerprint};
use crate::exec::{FileUse, Observation, Operation};
use crate::fs::Stamp;
use crate::fs::is_under;
use crate::units::GIB;

/// Work that uses a larger file is done again, since hashing that would take as long.
const LARGEST_FILE: u64 = 4 * GIB;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// The root of the checkout in which they were seen.
    root: OsString,
    /// By the path from that root, or the absolute one of a file outside it.
    pub(super) files: BTreeMap<(OsString, Aspect), Input>,
}

/// What a program learned about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Aspect {
    Existence,
    /// A file's size and times, for which its contents stand.
    Metadata,
    LinkTarget,
    /// A file's contents, or the names in a folder.
    Contents,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Input {
    pub state: State,
    /// While the file has this stamp, it need not be hashed again.
    stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum State {
    Absent,
    /// It is there, and no more is known.
    Present,
    Folder,
    Listing(Fingerprint),
    Link(Fingerprint),
    File {
        contents: Fingerprint,
        is_executable: bool,
    },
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
    /// The inputs of the observed runs, but for those at or under `known` paths, which the
    /// fingerprint covers. `None` if they are not known in full, or if one changed under a run.
    pub fn record(
        cache: &Cache,
        mut observation: Observation,
        known: &[&Path],
        look_ups: LookUps,
    ) -> Option<Self> {
        add_interpreters(cache, &mut observation.files);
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
        for file in observation.files.iter().filter(|file| !temporary.contains(&file.path)) {
            let (path, stamp) = (Path::new(&file.path), file.stamp);
            let aspect = match file.operation {
                Operation::LookUp if look_ups == LookUps::UseExistence => Aspect::Existence,
                Operation::LookUp => Aspect::Metadata,
                Operation::ReadLink => Aspect::LinkTarget,
                Operation::Open | Operation::Execute | Operation::Write => Aspect::Contents,
            };
            if aspect != Aspect::Existence && has_changed_under_run(path, stamp) {
                return None;
            }
            let state = state_of(cache, path, aspect, stamp)?;
            let input = Input { state, stamp: stamp.filter(|stamp| stamp.is_settled()) };
            inputs.files.insert((cache.root.relative(path).into(), aspect), input);
        }
        cache.note_project_files(&inputs);
        Some(inputs)
    }

    /// Those of work that runs no program.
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

    /// Whether every file is as it was, in the checkout that `cache` is for.
    pub fn are_current(&self, cache: &Cache) -> bool {
        if self.other_root(cache).is_some() && !self.can_move(cache) {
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
        cache.note_project_files(self);
        true
    }

    /// The root in which they were seen, if that is not the current one.
    pub fn other_root(&self, cache: &Cache) -> Option<&Path> {
        Some(Path::new(&self.root)).filter(|root| *root != cache.root.path)
    }

    /// The same inputs, once they have been found current in this checkout.
    pub(super) fn moved_to(self, cache: &Cache) -> Self {
        Self { root: cache.root.path.clone().into(), ..self }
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

    /// Whether a program looked for this file and did not find it.
    pub fn has_missed(&self, file: &Path) -> bool {
        let mut missed = self.files.iter().filter(|(_, input)| input.state == State::Absent);
        missed.any(|((path, _), _)| file.starts_with(Path::new(&self.root).join(path)))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let states = Vec::from_iter(self.files.iter().map(|(key, input)| (key, input.state)));
        Fingerprint::of((&self.root, states))
    }

    /// Whether what was seen in another checkout says what the program would use in this one.
    fn can_move(&self, cache: &Cache) -> bool {
        let old_root = Path::new(&self.root);
        let top_folder = PathBuf::from_iter(old_root.iter().take(2));
        let (is_there, is_sibling) =
            (old_root.exists(), old_root.parent() == cache.root.path.parent());
        for ((path, aspect), input) in &self.files {
            let full = old_root.join(path);
            if Path::new(path).is_absolute() {
                // The program may have got there by going up from the root.
                if !is_sibling && full.starts_with(&top_folder) {
                    return false;
                }
            } else if is_there && !input.matches(cache, &full, *aspect, Stamp::of(&full)) {
                // The program may have that very path written in it.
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

/// `None` for what cannot be checked again, such as the data from a named pipe.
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
fn has_changed_under_run(path: &Path, stamp: Option<Stamp>) -> bool {
    // A package manager replaces a file, and leaves the old one to those that have it open. Every
    // run uses some of these, and the check at the end of the command covers them.
    let is_the_systems = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc"]
        .iter()
        .any(|folder| is_under(path, folder));
    // A folder's stamp changes with its entries, which matters only where it is listed.
    !is_the_systems && !stamp.is_some_and(Stamp::is_folder) && Stamp::of(path) != stamp
}

fn is_input(cache: &Cache, file: &FileUse, known: &[&Path]) -> bool {
    let path = Path::new(&file.path);
    if known.iter().any(|known| is_under(path, known)) {
        return false;
    }
    if !matches!(file.operation, Operation::LookUp | Operation::ReadLink) {
        return true;
    }
    // Resolving a path looks up each folder on the way, and those are certain to be there.
    let is_on_the_way =
        is_under(&cache.root.path, path) || known.iter().any(|known| is_under(known, path));
    !is_on_the_way && !cache.digests.is_report(path)
}

fn add_interpreters(cache: &Cache, files: &mut Vec<FileUse>) {
    // The kernel follows no more `#!` lines than this.
    const MOST_LEVELS: usize = 5;
    for index in 0..files.len() {
        let mut script = &files[index];
        for _ in 0..MOST_LEVELS {
            let stamp = script
                .stamp
                .filter(|stamp| script.operation == Operation::Execute && stamp.is_file());
            let Some(path) =
                stamp.and_then(|stamp| cache.digests.interpreter(script.path.as_ref(), stamp))
            else {
                break;
            };
            let stamp = Stamp::of(&path);
            files.push(FileUse { path: path.into(), operation: Operation::Execute, stamp });
            script = &files[files.len() - 1];
        }
    }
}
