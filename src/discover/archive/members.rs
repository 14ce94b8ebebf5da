//! Reads a zip one entry at a time, so that a bad entry does not keep the others from being read.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::ZipArchive;

use super::unpack::{EntryKind, MAX_ENTRIES, Zip, copy_contents, examine};

/// An open zip.
pub struct Archive(Zip);

/// One entry of a zip.
pub struct Member {
    pub index: usize,
    /// Its relative path, without `.` or `..`.
    pub path: PathBuf,
    /// What it is, or why it cannot be unpacked.
    pub kind: Result<EntryKind, String>,
    pub size: u64,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let count = zip.len();
        ensure!(count <= MAX_ENTRIES, "it has {count} entries, and the limit is {MAX_ENTRIES}");
        Ok(Self(zip))
    }

    pub fn members(&self) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let header = self.0.by_index_data(index)?;
            let (path, kind) = match examine(&header) {
                Ok(None) => continue,
                Ok(Some((path, kind))) => (path, Ok(kind)),
                Err(error) => {
                    let name = String::from_utf8_lossy(header.name_raw());
                    let parts = name.split(['/', '\\', '\0']);
                    let path = parts.filter(|part| !matches!(*part, "" | "." | "..")).collect();
                    (path, Err(error.to_string()))
                }
            };
            members.push(Member { index, path, kind, size: header.size() });
        }
        Ok(members)
    }

    /// Writes the contents of a member, which must have its declared size.
    pub fn copy(&mut self, index: usize, size: u64, to: &mut impl Write) -> Result<()> {
        copy_contents(&mut self.0, index, size, to)
    }
}
