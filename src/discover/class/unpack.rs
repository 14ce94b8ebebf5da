//! Copies one student's files into a folder, and opens the zips among them.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};

use super::download::{Download, ItemKind, is_skipped};
use super::roster::Upload;
use crate::discover::archive::{Archive, is_archive};
use crate::discover::scan::FOLDER_TAGS;
use crate::fs::{file_name, slashed};
use crate::language::Languages;
use crate::limits::{NESTED_ZIPS, PROGRAM_FILES, SOURCE_BYTES, SUBMISSION_BYTES};
use crate::text::listed;
use crate::units::show_size;

/// One student's folder, while it is filled.
pub struct StudentFolder<'a> {
    pub path: &'a Path,
    pub languages: &'a Languages,
    /// The files in it, by their relative paths.
    pub files: Vec<PathBuf>,
    /// The size of all that has been written, including the zips.
    pub bytes: u64,
    /// Whether files were left out because of their number.
    pub has_too_many_files: bool,
    file_count: usize,
    opened_zips: Vec<String>,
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
            has_too_many_files: false,
            file_count: 0,
            opened_zips: Vec::new(),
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
        if !self.opened_zips.is_empty() {
            notes.push(format!("unpacked {}", listed(&self.opened_zips)));
        }
        for (reason, files) in &self.left_out {
            notes.push(format!("left out {}: {reason}", listed(files)));
        }
        notes
    }

    pub fn leave_out(&mut self, path: &Path, reason: impl Into<String>) {
        self.left_out.entry(reason.into()).or_default().push(slashed(path));
    }

    /// Copies the files of the download or, at a `depth` above 0, of the student's zip `zip`.
    fn add_files(
        &mut self,
        download: &mut Download,
        mut uploads: Vec<Upload>,
        zip: &Path,
        depth: usize,
    ) -> Result<()> {
        remove_tools_files(&mut uploads);
        if self.file_count + uploads.len() > PROGRAM_FILES {
            uploads.retain(|upload| upload.path.iter().all(|name| name != "node_modules"));
        }
        if self.file_count + uploads.len() > PROGRAM_FILES {
            self.has_too_many_files = true;
            let name = if depth == 0 { "all files".as_ref() } else { zip };
            self.leave_out(name, format!("the limit is {PROGRAM_FILES} files for one student"));
            return Ok(());
        }
        self.file_count += uploads.len();
        if depth > 0 {
            self.opened_zips.push(slashed(zip));
        }
        // If they do not all fit, it is the largest that are left out.
        uploads.sort_by(|a, b| (a.item.size(), &a.path).cmp(&(b.item.size(), &b.path)));
        for upload in uploads {
            let path = zip.join(&upload.path);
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
                Ok(()) if is_archive(&path) => self.open_zip(&path, depth + 1)?,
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
            Some(format!("the limit is {} for one student", show_size(SUBMISSION_BYTES)))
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

    /// Replaces a zip with a folder of the same name.
    fn open_zip(&mut self, zip: &Path, depth: usize) -> Result<()> {
        let opened = Archive::open(&self.path.join(zip)).map(Download::Zip);
        fs::remove_file(self.path.join(zip))?;
        if depth > NESTED_ZIPS {
            self.leave_out(zip, format!("the limit is {NESTED_ZIPS} zips within each other"));
            return Ok(());
        }
        match opened.and_then(|download| Ok((download.items(|_| true)?, download))) {
            Ok((mut items, mut download)) => {
                items.retain(|item| !matches!(item.kind, ItemKind::Folder));
                let uploads = items.into_iter().map(|item| Upload {
                    path: item.path.clone(),
                    item,
                    number: 0,
                });
                self.add_files(&mut download, uploads.collect(), zip, depth)
            }
            Err(error) => {
                self.leave_out(zip, format!("it cannot be read as a zip ({error})"));
                Ok(())
            }
        }
    }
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

/// Whether a file could not be copied because of its name, or because a student's zip is damaged.
fn is_students_error(error: &Error, depth: usize) -> bool {
    match error.downcast_ref::<io::Error>().filter(|error| error.raw_os_error().is_some()) {
        Some(error) => matches!(
            error.kind(),
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
        ),
        None => depth > 0,
    }
}
