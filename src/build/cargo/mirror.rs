//! A package seen through links in the cache, where Cargo may write its lock file.
//!
//! Stable Cargo has no flag for where that file goes. The folders above the package are mirrored
//! too, for the sake of workspaces and `path = "../lib"`.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::exec::remove_folder;

pub struct Mirror {
    /// Stands for `/`.
    pub root: PathBuf,
}

impl Mirror {
    /// Lays the links anew, and returns the manifest's image. Earlier lock files are kept.
    pub fn reflect(&self, manifest: &Path) -> io::Result<PathBuf> {
        let folders: Vec<&Path> = manifest.ancestors().skip(1).collect();
        let lock_in = |folder: &Path| folder.join("Cargo.lock");
        let best_lock =
            |it: &&Path| fs::read(lock_in(it)).or_else(|_| fs::read(lock_in(&self.image(it))));
        let locks: Vec<_> = folders.iter().map(best_lock).collect();
        remove_folder(&self.root);
        fs::create_dir_all(self.image(folders[0]))?;
        for (folder, lock) in folders.iter().zip(locks) {
            if let Ok(lock) = lock {
                fs::write(lock_in(&self.image(folder)), lock)?;
            }
            let is_package = folder.join("Cargo.toml").is_file();
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let link = self.image(&entry.path());
                if !link.exists() && (is_package || entry.path().is_dir()) {
                    symlink(entry.path(), link)?;
                }
            }
        }
        Ok(self.image(manifest))
    }

    /// The user's own path for one that may be in the mirror.
    pub fn original(&self, path: PathBuf) -> PathBuf {
        path.strip_prefix(&self.root).map(|rest| Path::new("/").join(rest)).unwrap_or(path)
    }

    fn image(&self, path: &Path) -> PathBuf {
        self.root.join(path.strip_prefix("/").unwrap_or(path))
    }
}
