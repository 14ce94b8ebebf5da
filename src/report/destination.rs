//! Where a report goes. A file appears whole or not at all.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Format;
use crate::exec::is_inherited_for_writing;
use crate::fs::{absolute, file_name, shown, sibling};

/// The longest chain of symbolic links that is followed.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    Stderr,
    /// Something that is appended to: a device, a pipe, an open descriptor or GitHub's step summary.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn is_stdout(path: &Path) -> bool {
        descriptor_of(path) == Some(libc::STDOUT_FILENO)
    }

    /// Resolves a path, and fails now rather than after a long run if it cannot be written.
    pub fn prepare(path: &Path) -> Result<Self> {
        if let Some(descriptor) = descriptor_of(path) {
            let destination = match descriptor {
                libc::STDOUT_FILENO => Self::Stdout,
                libc::STDERR_FILENO => Self::Stderr,
                _ => Self::Stream(path.into()),
            };
            ensure!(
                is_inherited_for_writing(descriptor),
                "cannot write the report to {}: it is not open for writing",
                destination.name()
            );
            return Ok(destination);
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => {
                bail!("cannot write {}: it is a folder", shown(path))
            }
            Ok(metadata) if !metadata.is_file() || is_step_summary(path) => {
                return Ok(Self::Stream(path.into()));
            }
            _ => {}
        }
        // If the path is a symbolic link, its target is written.
        let end = link_chain(path).pop().unwrap_or_default();
        let target = end.canonicalize().or_else(|_| absolute(&end));
        let usable = target.and_then(|target| {
            fs::create_dir_all(target.with_file_name(""))?;
            // A temporary file shows that the folder is writable.
            sibling(&target)?;
            Ok(target)
        });
        Ok(Self::File(usable.with_context(|| format!("cannot write {}", shown(path)))?))
    }

    /// Fails if writing here would replace anything but an empty file or a report of this format.
    pub fn ensure_replaceable_by(&self, format: Format) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        let Ok(metadata) = fs::metadata(path) else { return Ok(()) };
        let name = shown(path);
        let flag = format.flag();
        let is_replaceable = metadata.is_file()
            && (metadata.len() == 0
                || format.is_format_of(path).with_context(|| format!("cannot read {name}"))?);
        ensure!(
            is_replaceable,
            "the report would overwrite {name}, which is not an earlier `{flag}` report; \
             give `{flag}` another file, or move that one away"
        );
        Ok(())
    }

    /// The first of `files` that writing here would replace.
    pub fn clash<'a>(&self, mut files: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
        let Self::File(path) = self else { return None };
        let own = identity(path)?;
        files.find(|file| identity(file) == Some(own))
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |sink: &mut dyn Write| {
            let mut writer = BufWriter::with_capacity(64 << 10, sink);
            fill(&mut writer)?;
            writer.flush()
        };
        let written = match self {
            Self::Stdout => buffered(&mut io::stdout().lock()),
            Self::Stderr => buffered(&mut io::stderr().lock()),
            Self::Stream(path) => {
                File::options().append(true).open(path).and_then(|mut file| buffered(&mut file))
            }
            Self::File(path) => sibling(path).and_then(|mut file| {
                buffered(file.as_file_mut())?;
                if let Ok(old) = fs::metadata(path) {
                    file.as_file().set_permissions(old.permissions())?;
                }
                file.persist(path)?;
                Ok(())
            }),
        };
        written.with_context(|| format!("cannot write the report to {}", self.name()))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Stdout => "standard output".into(),
            Self::Stderr => "standard error".into(),
            Self::Stream(path) | Self::File(path) => shown(path),
        }
    }
}

/// The descriptor that a path such as `-`, `/dev/stdout` or `/dev/fd/3` names.
fn descriptor_of(path: &Path) -> Option<RawFd> {
    if path == "-" || path == "/dev/stdout" {
        return Some(libc::STDOUT_FILENO);
    }
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    for step in link_chain(path) {
        if step.with_file_name("").canonicalize().is_ok_and(|folder| folder == descriptors) {
            return file_name(&step).parse().ok();
        }
    }
    None
}

/// The path, followed by each path that it leads to as a symbolic link.
fn link_chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).collect()
}

/// Whether this is the file in which GitHub Actions collects what a step's commands report.
fn is_step_summary(path: &Path) -> bool {
    let summary = env::var_os("GITHUB_STEP_SUMMARY").and_then(|file| identity(file.as_ref()));
    summary.is_some() && summary == identity(path)
}

/// The device and inode of a file.
fn identity(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}
