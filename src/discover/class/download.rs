//! Lists the files of a folder or an archive, and copies them out one by one.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::discover::archive::{Archive, EntryKind};
use crate::discover::conventions::reason_to_skip;
use crate::fs::open_regular;
use crate::limits::SOURCE_BYTES;
use crate::text::{clean_text, into_string, read_up_to};

/// A folder or an archive with students' files.
pub enum Download {
    Folder(PathBuf),
    Archive(Archive),
}

/// A file or folder in a download.
pub struct Item {
    /// Its path in the download.
    pub path: PathBuf,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Folder,
    /// `position` is where it is in an archive.
    File {
        size: u64,
        position: usize,
    },
    Link,
    /// Something that cannot be read, and the reason.
    Unreadable(String),
}

impl Item {
    pub fn size(&self) -> u64 {
        match self.kind {
            ItemKind::File { size, .. } => size,
            _ => 0,
        }
    }
}

impl Download {
    /// All the items, in no order. A folder is not searched for those that `is_wanted` rejects.
    pub fn items(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<Item>> {
        match self {
            Self::Folder(folder) => items_in_folder(folder, is_wanted),
            Self::Archive(archive) => items_in_archive(archive),
        }
    }

    /// Copies a file, of no more than its listed size.
    pub fn copy(&mut self, item: &Item, to: &mut File) -> Result<()> {
        let ItemKind::File { size, position } = item.kind else { return Ok(()) };
        match self {
            Self::Archive(archive) => archive.copy(position, size, to),
            Self::Folder(folder) => {
                let file = open_regular(&folder.join(&item.path), size)?;
                let copied = io::copy(&mut file.take(size), to)?;
                ensure!(copied == size, "it changed while it was read");
                Ok(())
            }
        }
    }

    /// The start of a source's text, where its imports are.
    pub fn text(&mut self, item: &Item) -> Result<String> {
        ensure!(item.size() <= SOURCE_BYTES, "it is too large for a source");
        let mut file = tempfile::tempfile()?;
        self.copy(item, &mut file)?;
        Ok(into_string(read_up_to(clean_text(&file), 1 << 20)?))
    }

    /// Makes a link count as a file, if it leads to one in `entry`, the student's own folder.
    pub fn follow_link(&self, item: &mut Item, entry: &Path) {
        if let (Self::Folder(folder), ItemKind::Link) = (self, &item.kind)
            && item.path != entry
            && let Ok(target) = folder.join(&item.path).canonicalize()
            && folder.join(entry).canonicalize().is_ok_and(|own| target.starts_with(own))
            && let Ok(metadata) = target.metadata()
            && metadata.is_file()
        {
            item.kind = ItemKind::File { size: metadata.len(), position: 0 };
        }
    }
}

fn items_in_archive(archive: &Archive) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for member in archive.members()? {
        let kind = match member.kind {
            Ok(EntryKind::Folder) => ItemKind::Folder,
            Ok(EntryKind::File { .. }) => {
                ItemKind::File { size: member.size, position: member.position }
            }
            Ok(EntryKind::Link) => ItemKind::Link,
            Err(reason) => ItemKind::Unreadable(reason),
        };
        items.push(Item { path: member.path, kind });
    }
    Ok(items)
}

fn items_in_folder(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<Item>> {
    std::fs::read_dir(folder)?;
    let mut items = Vec::new();
    let mut walk = WalkDir::new(folder).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        let (path, kind) = match found {
            Ok(entry) => {
                let is_wanted = is_wanted(entry.path());
                // A folder such as `.git` is listed, since it shows what its parent is.
                let is_git = entry.file_name() == ".git";
                if entry.file_type().is_dir() && (is_git || !is_wanted) {
                    walk.skip_current_dir();
                }
                if !is_wanted {
                    continue;
                }
                (entry.path().to_owned(), kind_of(&entry))
            }
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                (error.path().unwrap_or(folder).to_owned(), ItemKind::Unreadable(cause))
            }
        };
        items.push(Item { path: path.strip_prefix(folder)?.into(), kind });
    }
    Ok(items)
}

fn kind_of(entry: &DirEntry) -> ItemKind {
    match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => ItemKind::Folder,
        Ok(metadata) if metadata.is_symlink() => ItemKind::Link,
        Ok(metadata) if metadata.is_file() => ItemKind::File { size: metadata.len(), position: 0 },
        Ok(_) => ItemKind::Unreadable("it is not a regular file".into()),
        Err(error) => ItemKind::Unreadable(error.to_string()),
    }
}

/// Whether a student's file is hidden, a backup, or in a folder of build output.
pub fn is_skipped(path: &Path) -> bool {
    let count = path.iter().count();
    path.iter().enumerate().any(|(index, name)| {
        let is_folder = index + 1 < count;
        let has_reason = reason_to_skip(name.as_encoded_bytes(), is_folder).is_some();
        (has_reason && name != "node_modules") || (is_folder && name == "target")
    })
}
