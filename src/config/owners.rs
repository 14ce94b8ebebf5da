//! Decides whether a file that another user owns, or that was submitted, may be used.
//!
//! Anyone can leave an `ojrun.toml` in `/tmp`. Its commands would run as whoever works below it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::submissions::SubmissionFolders;
use crate::fs::{shell_word, shown};
use crate::model::Diagnostic;

/// The variable that lists folders whose files are read whoever owns them. `*` means all.
const TRUST_VARIABLE: &str = "OJRUN_TRUST";
const ROOT: u32 = 0;

pub struct Owners {
    pub submissions: SubmissionFolders,
    /// The user who runs ojrun, and the one who started `sudo`.
    users: Vec<u32>,
    /// The working folder, and the folders of the paths on the command line.
    requested: Vec<PathBuf>,
    trusted_folders: Vec<PathBuf>,
    warnings: RefCell<BTreeMap<PathBuf, Diagnostic>>,
}

impl Owners {
    pub fn new(mut requested: Vec<PathBuf>, submissions: SubmissionFolders) -> Self {
        let mut users = vec![rustix::process::geteuid().as_raw()];
        if users == [ROOT]
            && let Ok(id) = env::var("SUDO_UID").unwrap_or_default().parse()
        {
            users.push(id);
        }
        let trusted_folders = env::split_paths(&env::var_os(TRUST_VARIABLE).unwrap_or_default())
            .map(|folder| folder.canonicalize().unwrap_or(folder))
            .collect();
        requested.sort();
        requested.dedup();
        Self { submissions, users, requested, trusted_folders, warnings: RefCell::default() }
    }

    /// Whether a file exists and may be read. If it is another user's, a warning is recorded.
    pub fn accepts(&self, file: &Path) -> bool {
        self.accepts_under(file.parent().unwrap_or(file), file)
    }

    /// Like `accepts`, but also checks the owners of the folders between `folder` and the file.
    pub fn accepts_under(&self, folder: &Path, file: &Path) -> bool {
        for entry in file.ancestors().take_while(|entry| *entry != folder) {
            if self.submissions.is_entry(entry) {
                return false;
            }
            let Ok(metadata) = entry.symlink_metadata() else { return false };
            if !self.trusts(folder, metadata.uid()) {
                let warning = warning(file, folder, metadata.uid());
                self.warnings.borrow_mut().insert(file.into(), warning);
                return false;
            }
        }
        true
    }

    /// Whether anyone may write to the folder, and it is above the requested ones, as `/tmp` may.
    pub fn is_shared_parent(&self, folder: &Path) -> bool {
        self.is_parent(folder) && folder.metadata().is_ok_and(|metadata| is_shared(&metadata))
    }

    /// Whether the search may use an entry of a shared parent. If not, the error says why.
    pub fn check_entry(&self, folder: &Path, entry: &Path) -> Result<(), Diagnostic> {
        let Ok(metadata) = entry.symlink_metadata() else { return Ok(()) };
        if self.requested_under(entry).next().is_some() || self.trusts(folder, metadata.uid()) {
            return Ok(());
        }
        Err(warning(entry, folder, metadata.uid()))
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take().into_values().collect()
    }

    /// Whether a file in `folder` that belongs to `owner` may be read.
    fn trusts(&self, folder: &Path, owner: u32) -> bool {
        if self.users.contains(&owner) || self.is_listed(folder) {
            return true;
        }
        let Ok(metadata) = folder.metadata() else { return false };
        let is_inside = self.requested.iter().any(|requested| folder.starts_with(requested));
        if !is_shared(&metadata) && (is_inside || !self.is_parent(folder)) {
            return true;
        }
        if metadata.uid() != owner {
            return false;
        }
        if !self.is_parent(folder) || (owner == ROOT && !is_shared(&metadata)) {
            return true;
        }
        // A checkout that is mounted into a container has one owner throughout.
        self.requested_under(folder)
            .any(|requested| requested.metadata().is_ok_and(|metadata| metadata.uid() == owner))
    }

    /// Whether the folder is above a requested one, and was not requested itself.
    fn is_parent(&self, folder: &Path) -> bool {
        self.requested_under(folder).next().is_some()
            && !self.requested.iter().any(|requested| requested == folder)
    }

    fn requested_under(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.requested.iter().filter(move |requested| requested.starts_with(folder))
    }

    fn is_listed(&self, folder: &Path) -> bool {
        let real = folder.canonicalize().unwrap_or(folder.into());
        self.trusted_folders.iter().any(|trusted| *trusted == real || trusted == "*")
    }
}

/// Whether every user may write to a folder.
fn is_shared(folder: &Metadata) -> bool {
    folder.mode() & 0o002 != 0
}

fn warning(file: &Path, folder: &Path, owner: u32) -> Diagnostic {
    Diagnostic::warning(format!(
        "{} is ignored, because it belongs to another user (uid {owner}); \
         set {TRUST_VARIABLE}={} to use it",
        shown(file),
        shell_word(folder.as_os_str().as_encoded_bytes())
    ))
}
