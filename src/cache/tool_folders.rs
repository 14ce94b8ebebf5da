//! The folders that programs find through their environment, and not from their own place.
//!
//! So they stay the same when a checkout moves. They are the cache, the installations on `PATH`, and
//! the hidden folders in the home folder, such as `.pyenv`.

use std::env;
use std::path::{Path, PathBuf};

pub struct ToolFolders<'a> {
    root: &'a Path,
    home: Option<PathBuf>,
    others: Vec<PathBuf>,
}

impl<'a> ToolFolders<'a> {
    /// A folder that contains the checkout's `root` does not count.
    pub fn new(cache: &Path, root: &'a Path) -> Self {
        let mut others = vec![cache.to_owned()];
        for entry in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
            if entry.is_absolute() && entry.ends_with("bin") {
                others.extend(entry.parent().map(PathBuf::from));
            }
        }
        others.retain(|folder| !root.starts_with(folder));
        Self { root, home: env::home_dir(), others }
    }

    pub fn contains(&self, path: &Path) -> bool {
        if let Some(home) = &self.home
            && let Some(name) = path.strip_prefix(home).ok().and_then(|rest| rest.iter().next())
            && name.as_encoded_bytes().starts_with(b".")
            && !self.root.starts_with(home.join(name))
        {
            return true;
        }
        self.others.iter().any(|folder| path.starts_with(folder))
    }

    /// Whether `folder` is on the way to one of them.
    pub fn lie_under(&self, folder: &Path) -> bool {
        self.others.iter().chain(&self.home).any(|other| other.starts_with(folder))
    }
}
