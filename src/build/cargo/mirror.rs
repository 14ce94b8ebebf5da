//! A tree of links to a package, kept in the cache so that Cargo can write its lock file there.
//!
//! Stable Cargo has no flag for where that file goes. The folders above the package are mirrored
//! too, for the sake of workspaces and `path = "../lib"`.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::exec::remove_folder;

pub struct Mirror {
    /// The folder that corresponds to `/`.
    pub root: PathBuf,
}

impl Mirror {
    /// Makes the links again, keeping earlier lock files. Returns the manifest's path in the mirror.
    pub fn create(&self, manifest: &Path) -> io::Result<PathBuf> {
        let folders: Vec<&Path> = manifest.ancestors().skip(1).collect();
        let mut locks = Vec::new();
        for file in folders.iter().map(|folder| folder.join("Cargo.lock")) {
            locks.push(fs::read(&file).or_else(|_| fs::read(self.mirrored(&file))));
        }
        remove_folder(&self.root);
        fs::create_dir_all(self.mirrored(folders[0]))?;
        for (folder, lock) in folders.iter().zip(locks) {
            if let Ok(lock) = lock {
                fs::write(self.mirrored(folder).join("Cargo.lock"), lock)?;
            }
            let is_package = folder.join("Cargo.toml").is_file();
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let link = self.mirrored(&entry.path());
                if !link.exists() && (is_package || entry.path().is_dir()) {
                    symlink(entry.path(), link)?;
                }
            }
        }
        Ok(self.mirrored(manifest))
    }

    /// The user's own path for one that may be in the mirror.
    pub fn original(&self, path: PathBuf) -> PathBuf {
        path.strip_prefix(&self.root).map(|rest| Path::new("/").join(rest)).unwrap_or(path)
    }

    fn mirrored(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }
}
