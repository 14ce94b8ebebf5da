//! Unpacks an untrusted zip. Nothing is written outside the given folder.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use zip::read::ZipFileEntry;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use crate::fs::shown;
use crate::text::escape;
use crate::units::{GIB, show_size};

pub const MAX_ENTRIES: usize = 500_000;
/// The limit on the size of an archive, both packed and unpacked.
pub const MAX_GIB: u64 = 16;
const MAX_DEPTH: usize = 64;
const MAX_TARGET_BYTES: u64 = 4096;
/// The most names that are looked up to follow one link.
const MAX_LINK_STEPS: usize = 512;

pub type Zip = ZipArchive<BufReader<File>>;

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Folder,
    File { is_executable: bool },
    Link,
}

struct ZipEntry {
    index: usize,
    /// Its name as written in the archive, for messages.
    label: String,
    /// Its relative path, without `.` or `..`.
    path: PathBuf,
    kind: EntryKind,
    size: u64,
}

/// Unpacks into an empty folder. After an error, that may contain some of the files, but no link.
pub fn unpack(archive: &Path, into: &Path) -> Result<()> {
    unpack_entries(archive, into).with_context(|| format!("cannot unpack {}", shown(archive)))
}

fn unpack_entries(archive: &Path, into: &Path) -> Result<()> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    let mut entries = list(&zip)?;
    let implied_folders = check_paths(&entries)?;
    check_space(&entries, implied_folders, into)?;
    // No link exists until every file and folder does, so nothing is written through one.
    for entry in &entries {
        write(&mut zip, entry, into).with_context(|| entry.label.clone())?;
    }
    entries.retain(|entry| entry.kind == EntryKind::Link);
    let outcome = make_links(&mut zip, &entries, into);
    if outcome.is_err() {
        for link in &entries {
            let _ = fs::remove_file(into.join(&link.path));
        }
    }
    outcome
}

fn list(zip: &Zip) -> Result<Vec<ZipEntry>> {
    let count = zip.len();
    ensure!(count <= MAX_ENTRIES, "it has {count} entries, and the limit is {MAX_ENTRIES}");
    ensure!(!zip.has_duplicate_names(), "two of its entries have the same path");
    let mut entries = Vec::new();
    for index in 0..count {
        let header = zip.by_index_data(index)?;
        let label = format!("entry `{}`", escape(header.name()?.as_bytes()));
        if let Some((path, kind)) = examine(&header).with_context(|| label.clone())? {
            entries.push(ZipEntry { index, label, path, kind, size: header.size() });
        }
    }
    Ok(entries)
}

/// Checks an entry, and returns its path and kind, or `None` if it is to be skipped.
pub fn examine(header: &ZipFileEntry) -> Result<Option<(PathBuf, EntryKind)>> {
    // macOS writes UTF-8 without saying so.
    let name = match str::from_utf8(header.name_raw()) {
        Ok(name) => name.into(),
        Err(_) => header.name()?,
    };
    let kind = match header.unix_mode().unwrap_or(0) {
        _ if name.ends_with(['/', '\\']) => EntryKind::Folder,
        _ if header.is_symlink() => EntryKind::Link,
        mode => EntryKind::File { is_executable: mode & 0o111 != 0 },
    };
    let Some(path) = checked_path(&name, kind)? else { return Ok(None) };
    ensure!(!header.encrypted(), "it is encrypted; unpack the archive yourself with its password");
    let method = header.compression();
    ensure!(
        SUPPORTED_COMPRESSION_METHODS.contains(&method),
        "its compression method ({method}) is not supported; unpack the archive yourself"
    );
    Ok(Some((path, kind)))
}

/// The relative path for an entry's name, or `None` if the entry is to be skipped.
pub fn checked_path(name: &str, kind: EntryKind) -> Result<Option<PathBuf>> {
    let name = name.replace('\\', "/");
    // Some tools list the top folder itself.
    if name == "/" || name == "./" {
        return Ok(None);
    }
    ensure!(!name.contains('\0'), "its name contains a NUL");
    ensure!(!is_absolute(name.as_bytes()), "its path is absolute");
    let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    ensure!(!parts.contains(&".."), "its path contains `..`");
    ensure!(!parts.is_empty(), "it has no name");
    if parts.contains(&"__MACOSX") {
        return Ok(None);
    }
    let depth = if kind == EntryKind::Folder { parts.len() } else { parts.len() - 1 };
    ensure!(depth <= MAX_DEPTH, "it has {depth} levels of folders, and the limit is {MAX_DEPTH}");
    Ok(Some(parts.iter().collect()))
}

fn is_absolute(path: &[u8]) -> bool {
    matches!(path, [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

/// Refuses paths that clash. Returns the number of folders that paths imply but no entry lists.
fn check_paths(entries: &[ZipEntry]) -> Result<usize> {
    let mut listed = HashSet::new();
    for ZipEntry { label, path, .. } in entries {
        ensure!(listed.insert(path.as_path()), "{label}: another entry has the same path");
    }
    let leaves = entries.iter().filter(|entry| entry.kind != EntryKind::Folder);
    let leaves: HashSet<&Path> = leaves.map(|entry| entry.path.as_path()).collect();
    for ZipEntry { label, path, .. } in entries {
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != Path::new("")) {
            ensure!(!leaves.contains(folder), "{label}: its path goes through a file or a link");
            if !listed.insert(folder) {
                break;
            }
        }
        ensure!(
            listed.len() <= MAX_ENTRIES,
            "with its folders, it exceeds the limit of {MAX_ENTRIES} entries"
        );
    }
    Ok(listed.len() - entries.len())
}

fn check_space(entries: &[ZipEntry], implied_folders: usize, into: &Path) -> Result<()> {
    let total = entries.iter().map(|entry| entry.size).fold(0, u64::saturating_add);
    let size = show_size(total);
    ensure!(total <= MAX_GIB * GIB, "it unpacks to {size}, and the limit is {MAX_GIB} GiB");
    let disk = rustix::fs::statvfs(into).with_context(|| format!("cannot use {}", shown(into)))?;
    let block = disk.f_frsize.max(1);
    let blocks: u64 = entries.iter().map(|entry| entry.size.div_ceil(block).max(1)).sum();
    let blocks = blocks + implied_folders as u64;
    // A file system that does not know its size reports no blocks at all.
    if blocks > disk.f_bavail && disk.f_blocks > 0 {
        let [needed, free] = [blocks, disk.f_bavail].map(|count| show_size(count * block));
        bail!("it needs {needed}, and the disk of {} has {free} free", shown(into));
    }
    Ok(())
}

/// Creates a file or a folder. For a link, it creates only the parent folder.
fn write(zip: &mut Zip, entry: &ZipEntry, into: &Path) -> Result<()> {
    let path = into.join(&entry.path);
    let folder =
        if entry.kind == EntryKind::Folder { &path } else { path.parent().unwrap_or(&path) };
    fs::create_dir_all(folder)?;
    if let EntryKind::File { is_executable } = entry.kind {
        let mode = if is_executable { 0o755 } else { 0o644 };
        // Never overwrites, since the disk may treat two names, such as `a` and `A`, as one.
        let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
        copy_contents(zip, entry.index, entry.size, &mut file)?;
    }
    Ok(())
}

pub fn copy_contents(zip: &mut Zip, index: usize, size: u64, to: &mut impl Write) -> Result<()> {
    let copied = io::copy(&mut zip.by_index(index)?.take(size + 1), to)?;
    ensure!(copied == size, "its size is not the declared {}", show_size(size));
    Ok(())
}

fn make_links(zip: &mut Zip, links: &[ZipEntry], into: &Path) -> Result<()> {
    for link in links {
        make_link(zip, link, into).with_context(|| link.label.clone())?;
    }
    // They are checked only now, since each new link can change where an earlier one leads.
    for link in links {
        check_link(&link.path, into).with_context(|| link.label.clone())?;
    }
    Ok(())
}

fn make_link(zip: &mut Zip, link: &ZipEntry, into: &Path) -> Result<()> {
    ensure!(
        (1..=MAX_TARGET_BYTES).contains(&link.size),
        "a link's target must have 1 to {MAX_TARGET_BYTES} bytes"
    );
    let mut target = Vec::new();
    copy_contents(zip, link.index, link.size, &mut target)?;
    for byte in target.iter_mut().filter(|byte| **byte == b'\\') {
        *byte = b'/';
    }
    ensure!(!is_absolute(&target), "it is a link that leads outside the archive");
    Ok(symlink(OsStr::from_bytes(&target), into.join(&link.path))?)
}

/// Refuses a link that leads outside. It is followed as the kernel would, except that a missing
/// name counts as a folder. Only the disk knows which names mean the same link, so it is asked.
fn check_link(link: &Path, into: &Path) -> Result<()> {
    let mut here = PathBuf::new();
    let mut ahead: Vec<_> = link.iter().rev().map(OsStr::to_owned).collect();
    for _ in 0..MAX_LINK_STEPS {
        match ahead.pop() {
            None => return Ok(()),
            Some(name) if name == "." => {}
            Some(name) if name == ".." => {
                ensure!(here.pop(), "it is a link that leads outside the archive");
            }
            Some(name) => match fs::read_link(into.join(&here).join(&name)) {
                Ok(target) => ahead.extend(target.iter().rev().map(OsStr::to_owned)),
                Err(error) if means_no_link(error.kind()) => here.push(name),
                Err(error) => return Err(error).context("cannot tell where the link leads"),
            },
        }
    }
    bail!("it is a link that leads in a circle, or through more than {MAX_LINK_STEPS} names")
}

fn means_no_link(error: ErrorKind) -> bool {
    matches!(error, ErrorKind::InvalidInput | ErrorKind::NotFound | ErrorKind::NotADirectory)
}
