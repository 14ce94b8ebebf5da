//! Gives each run its own new files in `/tmp` and the like.
//!
//! When a program makes `/tmp/a.txt`, the file is made in a private folder instead, and from then
//! on that path leads there. So runs cannot see each other's files, and nothing is left behind.

use std::fs;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::refusal::Refusal;
use crate::exec::linux::notifications::Reply;

/// The folders that all programs share, each with the name of its private counterpart. Process
/// pools keep their semaphores in the last one.
const SHARED_FOLDERS: [(&str, &str); 3] =
    [("/tmp", "tmp"), ("/var/tmp", "var-tmp"), ("/dev/shm", "shm")];

/// What a call does with the name that it is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    /// It uses a file that exists.
    Use,
    /// It reads a file, or lists a folder.
    Read,
    /// It makes a file, unless there is one.
    Create,
    /// It makes a file, and has no use for the contents of one that is there.
    Replace,
    /// It makes a file without a name in this folder.
    CreateUnnamed,
}

#[derive(Default)]
pub struct PrivateTmp {
    root: PathBuf,
    /// The folder in which the program starts.
    working_folder: PathBuf,
    /// Whether the program may not open the shared folders themselves.
    pub hides_shared: bool,
    /// Whether any path leads here.
    pub has_entries: bool,
}

impl PrivateTmp {
    pub fn new(root: PathBuf, working_folder: PathBuf, hides_shared: bool) -> Self {
        Self { root, working_folder, hides_shared, has_entries: false }
    }

    /// The private path for a path, if it has one. A relative path starts at `base`.
    pub fn redirect(&mut self, base: &Path, path: &Path, intent: Intent) -> Option<PathBuf> {
        let (folder, rest) = self.private_parts(base, path, intent)?;
        if intent != Intent::Use {
            let _ = fs::create_dir(&folder);
            self.has_entries |= intent != Intent::CreateUnnamed;
        }
        // A trailing slash would make the kernel follow a link.
        Some(folder.components().chain(rest.components()).collect())
    }

    /// The private path for an absolute path, if it has one already.
    pub fn existing(&self, path: &Path) -> Option<PathBuf> {
        let (folder, rest) = self.private_parts(Path::new(""), path, Intent::Use)?;
        Some(folder.join(rest))
    }

    /// Whether a new file with this absolute path would be private.
    pub fn would_create(&self, path: &Path) -> bool {
        self.private_parts(Path::new(""), path, Intent::Create).is_some()
    }

    /// The private folder for a path, and the rest of the path.
    fn private_parts(
        &self,
        base: &Path,
        path: &Path,
        intent: Intent,
    ) -> Option<(PathBuf, PathBuf)> {
        // A problem may itself be in `/tmp`, and a file beside its sources is not a temporary one.
        if path.is_relative() && base == self.working_folder {
            return None;
        }
        let absolute = base.join(path);
        let (shared, name) =
            SHARED_FOLDERS.iter().find(|(shared, _)| absolute.starts_with(shared))?;
        let folder = self.root.join(name);
        let rest = absolute.strip_prefix(shared).ok()?;
        let mut parts = rest.components();
        let is_private = match parts.next() {
            // Once a program has files of its own in a folder, a listing shows those.
            None if intent == Intent::Read => {
                (self.hides_shared || folder.exists()) && absolute != self.working_folder
            }
            None => intent == Intent::CreateUnnamed,
            Some(Component::Normal(first)) => {
                (self.has_entries && folder.join(first).symlink_metadata().is_ok())
                    || (parts.next().is_none() && is_new(&absolute, intent))
            }
            Some(_) => false,
        };
        is_private.then(|| (folder, rest.into()))
    }

    /// Answers `memfd_create` with a file on disk, since the memory of a real one is not measured.
    pub fn memory_file(&self, flags: u32) -> Result<Reply, Refusal> {
        let opening = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = rustix::fs::open(&self.root, opening, Mode::RWXU)?;
        Ok(Reply::Open { file, closes_on_exec: flags & libc::MFD_CLOEXEC != 0 })
    }
}

/// Whether a file is directly in a shared folder, as one is that a run outside the sandbox has left.
pub fn is_shared_file(path: &Path) -> bool {
    SHARED_FOLDERS.iter().any(|(shared, _)| path.parent() == Some(Path::new(shared)))
        && path.is_file()
}

/// Whether a call makes a new file at this path. A file that it replaces stays as it is.
fn is_new(path: &Path, intent: Intent) -> bool {
    match intent {
        Intent::Use | Intent::Read | Intent::CreateUnnamed => false,
        Intent::Create => path.symlink_metadata().is_err(),
        Intent::Replace => path.symlink_metadata().map_or(true, |metadata| metadata.is_file()),
    }
}
