//! Reads a zip or a tar one entry at a time, so that a bad entry does not keep the others from being
//! read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use flate2::bufread::GzDecoder;
use tar::EntryType;
use zip::ZipArchive;

use super::unpack::{EntryKind, MAX_ENTRIES, Zip, checked_path, copy_contents, examine};

const GZIP_START: u8 = 0x1f;
/// How a zip starts: with an entry, with its end if it is empty, or with the sign of a split zip.
const ZIP_STARTS: [&[u8]; 4] = [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK"];
/// The longest name in a tar. It is the longest that a zip can have.
const MAX_NAME_BYTES: usize = u16::MAX as usize;

/// An open archive.
pub enum Archive {
    Zip(Zip),
    /// A tar that is not compressed.
    Tar(File),
}

/// One entry of an archive.
pub struct Member {
    /// Its number in a zip, or the offset of its contents in a tar.
    pub position: usize,
    /// Its relative path, without `.` or `..`.
    pub path: PathBuf,
    /// What it is, or why it cannot be unpacked.
    pub kind: Result<EntryKind, String>,
    pub size: u64,
}

impl Archive {
    pub fn open_zip(path: &Path) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let count = zip.len();
        ensure!(count <= MAX_ENTRIES, "it has {count} entries, and the limit is {MAX_ENTRIES}");
        Ok(Self::Zip(zip))
    }

    /// Opens a zip or a tar, by its contents, since students give one the other's extension.
    ///
    /// A gzipped tar is decompressed into a temporary file in `scratch`. Those bytes are taken from `allowance`,
    /// even if it fails, and it fails if they use all of it.
    pub fn open(path: &Path, scratch: &Path, allowance: &mut u64) -> Result<Self> {
        let mut reader = BufReader::new(File::open(path)?);
        let start = reader.fill_buf()?;
        ensure!(!start.is_empty(), "it is empty");
        if ZIP_STARTS.iter().any(|sign| start.starts_with(sign)) {
            return Self::open_zip(path);
        }
        if start.first() != Some(&GZIP_START) {
            return Ok(Self::Tar(reader.into_inner()));
        }
        let mut tar = tempfile::tempfile_in(scratch)?;
        // A gzip file may have several streams, and padding after the last.
        while reader.fill_buf()?.first() == Some(&GZIP_START) {
            let mut stream = GzDecoder::new(&mut reader).take(*allowance);
            let copied = io::copy(&mut stream, &mut tar);
            *allowance = stream.limit();
            copied?;
            ensure!(*allowance > 0, "it is too large");
        }
        Ok(Self::Tar(tar))
    }

    pub fn members(&self) -> Result<Vec<Member>> {
        match self {
            Self::Zip(zip) => members_of_zip(zip),
            Self::Tar(tar) => members_of_tar(tar),
        }
    }

    /// Writes the contents of a member, which must have its declared size.
    pub fn copy(&mut self, position: usize, size: u64, to: &mut impl Write) -> Result<()> {
        match self {
            Self::Zip(zip) => copy_contents(zip, position, size, to),
            Self::Tar(tar) => {
                tar.seek(SeekFrom::Start(position as u64))?;
                ensure!(io::copy(&mut tar.take(size), to)? == size, "the archive ends within it");
                Ok(())
            }
        }
    }
}

impl Member {
    /// An entry that cannot be unpacked. Its path is what is safe of its name.
    fn invalid(name: &str, reason: impl ToString) -> Self {
        let parts = name.split(['/', '\\', '\0']);
        let path = parts.filter(|part| !matches!(*part, "" | "." | "..")).collect();
        Self { position: 0, path, kind: Err(reason.to_string()), size: 0 }
    }
}

fn members_of_zip(zip: &Zip) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for position in 0..zip.len() {
        let header = zip.by_index_data(position)?;
        members.push(match examine(&header) {
            Ok(None) => continue,
            Ok(Some((path, kind))) => {
                Member { position, path, kind: Ok(kind), size: header.size() }
            }
            Err(error) => Member::invalid(&String::from_utf8_lossy(header.name_raw()), error),
        });
    }
    Ok(members)
}

fn members_of_tar(mut file: &File) -> Result<Vec<Member>> {
    file.rewind()?;
    let mut members = Vec::new();
    for (count, entry) in tar::Archive::new(file).entries_with_seek()?.enumerate() {
        ensure!(count < MAX_ENTRIES, "it exceeds the limit of {MAX_ENTRIES} entries");
        // The crate's message would quote the damaged bytes.
        let entry = entry.map_err(|_| anyhow!("it is damaged, or in another format"))?;
        let name = entry.path_bytes();
        ensure!(name.len() <= MAX_NAME_BYTES, "it has a name of more than {MAX_NAME_BYTES} bytes");
        let name = String::from_utf8_lossy(&name);
        let kind = match entry.header().entry_type() {
            EntryType::Directory | EntryType::XGlobalHeader => continue,
            EntryType::Regular if name.ends_with('/') => continue,
            EntryType::Regular => EntryKind::File { is_executable: false },
            EntryType::Symlink => EntryKind::Link,
            _ => {
                members.push(Member::invalid(&name, "it is not a regular file"));
                continue;
            }
        };
        let position = entry.raw_file_position().try_into()?;
        members.push(match checked_path(&name, kind) {
            Ok(None) => continue,
            Ok(Some(path)) => Member { position, path, kind: Ok(kind), size: entry.size() },
            Err(error) => Member::invalid(&name, error),
        });
    }
    // `tar --update` appends a file's new version, which replaces the earlier ones.
    members.reverse();
    members.sort_by(|a, b| a.path.cmp(&b.path));
    members.dedup_by(|a, b| a.path == b.path);
    Ok(members)
}
