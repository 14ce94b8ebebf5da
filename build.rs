//! Hashes the source into `OJRUN_SOURCE_HASH`, so that no result is reused from a different ojrun.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    add_folder(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=OJRUN_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}

fn add_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    for path in paths {
        if path.is_dir() {
            add_folder(&path, hasher)?;
        } else if path.is_file() {
            fs::read(&path)?.hash(hasher);
        }
    }
    Ok(())
}
