//! The fingerprints of files and folders, each computed once.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use super::facts::Facts;
use super::fingerprint::Fingerprint;
use super::memo::{Memo, memoized};
use super::report_paths::ReportPaths;
use crate::fs::{Stamp, open_without_waiting};
use crate::text::read_up_to;
use crate::units::KIB;

/// The size from which hashing a file costs more than looking its fingerprint up on disk.
const WORTH_STORING: u64 = 128 * KIB;
/// The same for listing a folder. A linker lists those of the system's libraries.
const FOLDER_WORTH_STORING: u64 = 8 * KIB;

pub struct Digests {
    facts: Facts,
    contents: Memo<Fingerprint>,
    /// The files that are left out of their folders' listings.
    pub reports: ReportPaths,
}

impl Digests {
    pub fn new(facts: Facts) -> Self {
        Self { reports: ReportPaths::load(facts.clone()), facts, contents: Memo::default() }
    }

    /// The contents of a regular file.
    pub fn of_file(&self, path: &Path) -> io::Result<Fingerprint> {
        let stamp = Stamp::from(&fs::metadata(path)?);
        if !stamp.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        self.of_stamped(path, stamp)
    }

    /// A file's contents or the names in a folder. Fails if it no longer has this stamp.
    pub fn of_stamped(&self, path: &Path, stamp: Stamp) -> io::Result<Fingerprint> {
        memoized(&self.contents, path, stamp, || {
            let is_large_folder = stamp.is_folder() && stamp.length >= FOLDER_WORTH_STORING;
            let fingerprint = if is_large_folder && !self.reports.has_one_in(path) {
                self.facts.about_file(path, "listing", || self.of_listing(path))?
            } else if stamp.is_folder() {
                self.of_listing(path)?
            } else if stamp.length < WORTH_STORING {
                hash_start(path, stamp.length)?
            } else {
                self.facts.about_file(path, "contents", || {
                    Fingerprint::of_reader(open_without_waiting(path)?)
                })?
            };
            if Stamp::of(path) != Some(stamp) {
                return Err(io::Error::new(
                    io::ErrorKind::Interrupted,
                    "it changed while it was being read",
                ));
            }
            Ok(fingerprint)
        })
    }

    /// The contents of a small file, which is quicker to read again than to memoize. `None` if not small.
    pub fn of_small_file(&self, path: &Path, stamp: Stamp) -> Option<io::Result<Fingerprint>> {
        if !stamp.is_file() || stamp.length >= WORTH_STORING {
            return None;
        }
        Some(hash_start(path, stamp.length))
    }

    /// The names and contents of everything under a folder.
    pub fn of_tree(&self, folder: &Path, follows_links: bool) -> io::Result<Fingerprint> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).follow_links(follows_links).sort_by_file_name() {
            let entry = entry?;
            let mut contents = None;
            let mut target = None;
            if entry.file_type().is_file() {
                let stamp = Stamp::from(&fs::metadata(entry.path())?);
                contents = Some((self.of_stamped(entry.path(), stamp)?, stamp.is_executable()));
            } else if entry.file_type().is_symlink() {
                target = Some(fs::read_link(entry.path())?);
            }
            let name = entry.path().strip_prefix(folder).ok().map(Path::to_owned);
            files.push((name, contents, target));
        }
        Ok(Fingerprint::of(files))
    }

    fn of_listing(&self, folder: &Path) -> io::Result<Fingerprint> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let is_temporary = entry.file_name().as_bytes().starts_with(b".ojrun-");
            if !is_temporary && !self.reports.contains(&entry.path()) {
                names.push((entry.file_name(), entry.file_type()?.is_dir()));
            }
        }
        names.sort();
        Ok(Fingerprint::of(names))
    }
}

fn hash_start(path: &Path, length: u64) -> io::Result<Fingerprint> {
    Ok(Fingerprint::of_bytes(&read_up_to(open_without_waiting(path)?, length as usize)?))
}
