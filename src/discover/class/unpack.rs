//! Copies one student's files into a folder, and opens the archives among them.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};

use super::download::{Download, ItemKind, is_skipped};
use super::roster::Upload;
use crate::discover::archive::{Archive, is_archive, is_other_archive, is_tar};
use crate::discover::scan::FOLDER_TAGS;
use crate::fs::{file_name, slashed};
use crate::language::Languages;
use crate::limits::{NESTED_ARCHIVES, PROGRAM_FILES, SOURCE_BYTES, SUBMISSION_BYTES};
use crate::text::listed;
use crate::units::show_size;

/// One student's folder, while it is filled.
pub struct StudentFolder<'a> {
    pub path: &'a Path,
    pub languages: &'a Languages,
    /// The files in it, by their relative paths.
    pub files: Vec<PathBuf>,
    /// The size of all that has been written, including the archives.
    pub bytes: u64,
    /// Whether files were left out because of their number, or with a tar that is too large.
    pub is_incomplete: bool,
    file_count: usize,
    /// How many more bytes may be decompressed from tars.
    tar_allowance: u64,
    opened_archives: Vec<String>,
    /// The files that are not used, by the reason.
    left_out: BTreeMap<String, Vec<String>>,
}

impl<'a> StudentFolder<'a> {
    pub fn new(path: &'a Path, languages: &'a Languages) -> Self {
        Self {
            path,
            languages,
            files: Vec::new(),
            bytes: 0,
            is_incomplete: false,
            file_count: 0,
            tar_allowance: SUBMISSION_BYTES,
            opened_archives: Vec::new(),
            left_out: BTreeMap::new(),
        }
    }

    /// Copies the student's files. What is wrong with them becomes a note. An error is not the
    /// student's: the download cannot be read, or the folder cannot be written.
    pub fn fill(&mut self, download: &mut Download, uploads: Vec<Upload>) -> Result<()> {
        fs::create_dir(self.path).context("cannot make the student's folder in the cache")?;
        self.add_files(download, uploads, "".as_ref(), 0)?;
        self.files.sort();
        Ok(())
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.opened_archives.is_empty() {
            notes.push(format!("unpacked {}", listed(&self.opened_archives)));
        }
        let closed = self.files.iter().filter(|file| is_other_archive(file));
        let closed = listed(closed.map(|file| slashed(file)));
        if !closed.is_empty() {
            notes.push(format!("did not unpack {closed}: only .zip, .tar and .tar.gz are opened"));
        }
        for (reason, files) in &self.left_out {
            notes.push(format!("left out {}: {reason}", listed(files)));
        }
        notes
    }

    pub fn leave_out(&mut self, path: &Path, reason: impl Into<String>) {
        self.left_out.entry(reason.into()).or_default().push(slashed(path));
    }

    /// Copies the files of the download or, at a `depth` above 0, of the student's `archive`.
    fn add_files(
        &mut self,
        download: &mut Download,
        mut uploads: Vec<Upload>,
        archive: &Path,
        depth: usize,
    ) -> Result<()> {
        remove_tools_files(&mut uploads);
        if self.file_count + uploads.len() > PROGRAM_FILES {
            uploads.retain(|upload| upload.path.iter().all(|name| name != "node_modules"));
        }
        if self.file_count + uploads.len() > PROGRAM_FILES {
            self.is_incomplete = true;
            let name = if depth == 0 { "all files".as_ref() } else { archive };
            self.leave_out(name, format!("the limit is {PROGRAM_FILES} files for one student"));
            return Ok(());
        }
        self.file_count += uploads.len();
        if depth > 0 {
            self.opened_archives.push(slashed(archive));
        }
        // If they do not all fit, it is the largest that are left out.
        uploads.sort_by(|a, b| (a.item.size(), &a.path).cmp(&(b.item.size(), &b.path)));
        for upload in uploads {
            let path = archive.join(&upload.path);
            let size = upload.item.size();
            let outcome = match &upload.item.kind {
                ItemKind::Folder => continue,
                ItemKind::Unreadable(reason) => Err(anyhow!("{reason}")),
                ItemKind::Link if depth == 0 && upload.item.path.parent() == Some("".as_ref()) => {
                    Err(anyhow!("it is a symbolic link; replace it with a copy"))
                }
                _ if let Some(reason) = self.reason_to_leave_out(&upload) => {
                    self.leave_out(&path, reason);
                    continue;
                }
                _ => {
                    self.bytes += size;
                    self.create(&path).and_then(|mut file| {
                        download.copy(&upload.item, &mut file).inspect_err(|_| {
                            let _ = fs::remove_file(self.path.join(&path));
                        })
                    })
                }
            };
            match outcome {
                Ok(()) if is_archive(&path) || is_tar(&path) => {
                    self.open_archive(&path, depth + 1)?
                }
                Ok(()) => self.files.push(path),
                Err(error) if is_students_error(&error, depth) => {
                    self.leave_out(&path, format!("{error:#}"));
                }
                Err(error) => bail!("cannot copy {}: {error:#}", slashed(&path)),
            }
        }
        Ok(())
    }

    fn reason_to_leave_out(&self, upload: &Upload) -> Option<String> {
        let size = upload.item.size();
        if matches!(upload.item.kind, ItemKind::Link) {
            Some("symbolic links are not followed".into())
        } else if size > SOURCE_BYTES && self.languages.is_code(&upload.path) {
            Some(format!("the limit is {} for a source", show_size(SOURCE_BYTES)))
        } else if self.bytes.saturating_add(size) > SUBMISSION_BYTES {
            Some(size_limit())
        } else {
            None
        }
    }

    /// Creates a file. It never overwrites one, and there is no link that it could follow.
    pub fn create(&self, path: &Path) -> Result<File> {
        let path = self.path.join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(File::create_new(path)?)
    }

    /// Replaces an archive with a folder of the same name.
    fn open_archive(&mut self, archive: &Path, depth: usize) -> Result<()> {
        let file = self.path.join(archive);
        if depth > NESTED_ARCHIVES {
            let reason = format!("the limit is {NESTED_ARCHIVES} archives within each other");
            self.leave_out(archive, reason);
            return Ok(fs::remove_file(file)?);
        }
        let opened =
            Archive::open(&file, self.path, &mut self.tar_allowance).map(Download::Archive);
        fs::remove_file(file)?;
        match opened.and_then(|download| Ok((download.items(|_| true)?, download))) {
            Ok((mut items, mut download)) => {
                items.retain(|item| !matches!(item.kind, ItemKind::Folder));
                let uploads = items.into_iter().map(|item| Upload {
                    path: item.path.clone(),
                    item,
                    number: 0,
                });
                self.add_files(&mut download, uploads.collect(), archive, depth)?;
            }
            Err(_) if self.tar_allowance == 0 => {
                self.is_incomplete = true;
                self.leave_out(archive, size_limit());
            }
            Err(error) if is_students_error(&error, depth) => {
                self.leave_out(archive, format!("it cannot be unpacked ({error})"));
            }
            Err(error) => bail!("cannot unpack {}: {error:#}", slashed(archive)),
        }
        Ok(())
    }
}

fn size_limit() -> String {
    format!("the limit is {} for one student", show_size(SUBMISSION_BYTES))
}

/// Removes hidden files, backups, build output and Python environments.
fn remove_tools_files(uploads: &mut Vec<Upload>) {
    let mut tagged = HashSet::new();
    for upload in uploads.iter() {
        if FOLDER_TAGS.contains(&&*file_name(&upload.path)) && upload.path.iter().count() > 1 {
            tagged.insert(upload.path.with_file_name(""));
        }
    }
    uploads.retain(|upload| {
        !is_skipped(&upload.path) && !upload.path.ancestors().any(|above| tagged.contains(above))
    });
}

/// Whether a file could not be copied because of its name, or because a student's archive is damaged.
fn is_students_error(error: &Error, depth: usize) -> bool {
    match error.downcast_ref::<io::Error>().filter(|error| error.raw_os_error().is_some()) {
        Some(error) => matches!(
            error.kind(),
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
        ),
        None => depth > 0,
    }
}
