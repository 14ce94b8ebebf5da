//! Reads the raw entries of folders. A wide search reads many at once, on several threads.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{io, thread};

use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

/// Fewer folders than this are not worth a thread.
const FEWEST_FOR_THREAD: usize = 16;
const MOST_THREADS: usize = 4;

/// The contents of a folder.
#[derive(Default)]
pub struct Entries {
    /// The paths, each with its type. Links are not followed.
    pub found: Vec<(PathBuf, FileType)>,
    /// The error that ended the reading early.
    pub error: Option<io::Error>,
    /// The names without a digit. That leaves out nearly all cases, and no settings file.
    names: Vec<Vec<u8>>,
}

/// The folders that have been read.
#[derive(Default)]
pub struct EntryReader {
    /// The entries that were read ahead, and have not been taken yet.
    ahead: RefCell<HashMap<OsString, Entries>>,
    /// The `names` of each folder that was read to its end.
    names: RefCell<HashMap<OsString, Vec<Vec<u8>>>>,
}

impl EntryReader {
    /// The entries of a folder. They are not kept.
    pub fn take(&self, folder: &Path) -> Entries {
        let ahead = self.ahead.borrow_mut().remove(folder.as_os_str());
        ahead.unwrap_or_else(|| self.remember_names(folder, read(folder)))
    }

    /// The subfolders among the entries of a folder, without links. The entries are kept for `take`.
    pub fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.take(folder);
        let folders = entries.found.iter().filter(|(_, kind)| *kind == FileType::Directory);
        let folders = folders.map(|(path, _)| path.clone()).collect();
        self.ahead.borrow_mut().insert(folder.into(), entries);
        folders
    }

    /// Reads those of the folders that have not been read, if there are many.
    pub fn read_ahead(&self, mut folders: Vec<PathBuf>) {
        folders.retain(|folder| !self.names.borrow().contains_key(folder.as_os_str()));
        if folders.len() < FEWEST_FOR_THREAD {
            return;
        }
        let threads = num_cpus::get().min(MOST_THREADS);
        thread::scope(|scope| {
            let mut started = Vec::new();
            for chunk in folders.chunks(folders.len().div_ceil(threads)) {
                let read_all = || Vec::from_iter(chunk.iter().map(|folder| (folder, read(folder))));
                // If no thread can be started, `take` reads these folders later.
                started.extend(thread::Builder::new().spawn_scoped(scope, read_all));
            }
            for (folder, entries) in started.into_iter().flat_map(|thread| thread.join()).flatten()
            {
                let entries = self.remember_names(folder, entries);
                self.ahead.borrow_mut().insert(folder.into(), entries);
            }
        });
    }

    /// Whether a folder may have an entry of this name, which has no digit. It makes no system call.
    pub fn may_contain(&self, folder: &Path, name: &str) -> bool {
        let known = self.names.borrow();
        let Some(names) = known.get(folder.as_os_str()) else { return true };
        // Some file systems ignore letter case.
        names.iter().any(|other| other.eq_ignore_ascii_case(name.as_bytes()))
    }

    fn remember_names(&self, folder: &Path, mut entries: Entries) -> Entries {
        if entries.error.is_none() {
            self.names.borrow_mut().insert(folder.into(), std::mem::take(&mut entries.names));
        }
        entries
    }
}

fn read(folder: &Path) -> Entries {
    let mut entries = Entries::default();
    entries.error = read_into(folder, &mut entries).err();
    entries
}

/// This runs for every file. `std::fs::read_dir` and `walkdir` copy each name several times.
fn read_into(folder: &Path, entries: &mut Entries) -> io::Result<()> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let start = folder.join("").into_os_string().into_vec();
    let opened = rustix::fs::open(folder, flags, Mode::empty())?;
    // Only Linux has the reader that does not allocate for each name.
    #[cfg(target_os = "linux")]
    let mut buffer = [std::mem::MaybeUninit::uninit(); 32 << 10];
    #[cfg(target_os = "linux")]
    let mut reader = rustix::fs::RawDir::new(opened, &mut buffer);
    #[cfg(not(target_os = "linux"))]
    let mut reader = rustix::fs::Dir::new(opened)?;
    #[allow(clippy::while_let_on_iterator, reason = "`RawDir` is not an iterator")]
    while let Some(entry) = reader.next() {
        let entry = match entry {
            Err(Errno::INTR) => continue,
            // The folder has been removed.
            Err(Errno::NOENT) => break,
            entry => entry?,
        };
        let name = entry.file_name().to_bytes();
        if matches!(name, b"." | b"..") {
            continue;
        }
        let mut path = Vec::with_capacity(start.len() + name.len());
        path.extend_from_slice(&start);
        path.extend_from_slice(name);
        let path = PathBuf::from(OsString::from_vec(path));
        let mut kind = entry.file_type();
        // Some file systems do not list the types.
        if kind == FileType::Unknown {
            kind = FileType::from_raw_mode(rustix::fs::lstat(&path)?.st_mode);
        }
        if !name.iter().any(u8::is_ascii_digit) {
            entries.names.push(name.into());
        }
        entries.found.push((path, kind));
    }
    Ok(())
}
