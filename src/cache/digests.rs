//! The fingerprints of files and folders, each worked out once.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Fingerprint;
use super::facts::Facts;
use crate::fs::Stamp;
use crate::fs::open_without_waiting;
use crate::text::read_up_to;
use crate::units::KIB;

/// Hashing a file of this size costs more than looking its fingerprint up in the cache.
const WORTH_STORING: u64 = 128 * KIB;
const MOST_REPORTS: usize = 100;

/// Values by path, each good for as long as the file has the same stamp.
type Memo<T> = Mutex<HashMap<OsString, (Stamp, T)>>;

pub struct Digests {
    facts: Facts,
    contents: Memo<Fingerprint>,
    interpreters: Memo<Option<PathBuf>>,
    /// The reports that runs from the working folder have written. Python lists a script's folder,
    /// so writing a report there would otherwise make every result out of date.
    reports: Vec<OsString>,
    reports_key: Fingerprint,
}

impl Digests {
    pub fn new(facts: Facts) -> Self {
        let reports_key = Fingerprint::of(("reports", std::env::current_dir().ok()));
        let reports = facts.get(reports_key).unwrap_or_default();
        Self {
            facts,
            contents: Memo::default(),
            interpreters: Memo::default(),
            reports,
            reports_key,
        }
    }

    /// Leaves these absolute paths out of their folders' listings, in this run and later ones.
    pub fn add_reports(&mut self, mut paths: Vec<PathBuf>) {
        paths.retain(|path| !self.is_report(path));
        if !paths.is_empty() {
            self.reports.splice(..0, paths.into_iter().map(OsString::from));
            self.reports.truncate(MOST_REPORTS);
            self.facts.put(self.reports_key, &self.reports);
        }
    }

    pub fn is_report(&self, path: &Path) -> bool {
        self.reports.iter().any(|report| path.as_os_str() == report)
    }

    /// The contents of a regular file.
    pub fn of_file(&self, path: &Path) -> io::Result<Fingerprint> {
        let stamp = Stamp::from(&fs::metadata(path)?);
        if !stamp.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        self.of_stamped(path, stamp)
    }

    /// A file's contents or the names in a folder. It fails if the stamp is no longer that.
    pub fn of_stamped(&self, path: &Path, stamp: Stamp) -> io::Result<Fingerprint> {
        memoized(&self.contents, path, stamp, || {
            let fingerprint = if stamp.is_folder() {
                self.of_listing(path)?
            } else if stamp.length < WORTH_STORING {
                hash_start(path, stamp.length)?
            } else {
                self.facts.about_file(path, "contents", || {
                    Fingerprint::of_reader(open_without_waiting(path)?)
                })?
            };
            if Stamp::of(path) != Some(stamp) {
                return Err(io::Error::new(io::ErrorKind::Interrupted, "it has changed"));
            }
            Ok(fingerprint)
        })
    }

    /// The contents of a small file, which is quicker to read again than to remember.
    pub fn of_small_file(&self, path: &Path, stamp: Stamp) -> Option<io::Result<Fingerprint>> {
        (stamp.is_file() && stamp.length < WORTH_STORING).then(|| hash_start(path, stamp.length))
    }

    /// The names and contents of everything under a folder.
    pub fn of_tree(&self, folder: &Path, follows_links: bool) -> io::Result<Fingerprint> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).follow_links(follows_links).sort_by_file_name() {
            let entry = entry?;
            let (mut contents, mut target) = (None, None);
            if entry.file_type().is_file() {
                let stamp = Stamp::from(&fs::metadata(entry.path())?);
                contents = Some((self.of_stamped(entry.path(), stamp)?, stamp.is_executable()));
            } else if entry.file_type().is_symlink() {
                target = Some(fs::read_link(entry.path())?);
            }
            files.push((
                entry.path().strip_prefix(folder).ok().map(Path::to_owned),
                contents,
                target,
            ));
        }
        Ok(Fingerprint::of(files))
    }

    /// The program that a script's `#!` line names. The kernel opens it without a system call.
    pub fn interpreter(&self, script: &Path, stamp: Stamp) -> Option<PathBuf> {
        let read = || {
            let head = read_up_to(open_without_waiting(script)?, 256)?;
            let line = head.strip_prefix(b"#!").map(<[u8]>::trim_ascii_start);
            let name = line.and_then(|line| line.split(u8::is_ascii_whitespace).next());
            Ok(name.map(|name| OsStr::from_bytes(name).into()))
        };
        memoized(&self.interpreters, script, stamp, read).ok()?
    }

    fn of_listing(&self, folder: &Path) -> io::Result<Fingerprint> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let is_temporary = entry.file_name().as_bytes().starts_with(b".ojrun-");
            if !is_temporary && !self.is_report(&entry.path()) {
                names.push((entry.file_name(), entry.file_type()?.is_dir()));
            }
        }
        names.sort();
        Ok(Fingerprint::of(names))
    }
}

fn memoized<T: Clone>(
    memo: &Memo<T>,
    path: &Path,
    stamp: Stamp,
    compute: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    let memo = || memo.lock();
    if let Some((known_stamp, value)) = memo().get(path.as_os_str())
        && *known_stamp == stamp
    {
        return Ok(value.clone());
    }
    let value = compute()?;
    memo().insert(path.into(), (stamp, value.clone()));
    Ok(value)
}

fn hash_start(path: &Path, length: u64) -> io::Result<Fingerprint> {
    Ok(Fingerprint::of_bytes(&read_up_to(open_without_waiting(path)?, length as usize)?))
}
