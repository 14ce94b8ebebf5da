//! Where a report goes. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::text::store::sibling;
use crate::text::{absolute, shown};

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn is_stdout(path: &Path) -> bool {
        path == "-" || path == "/dev/stdout"
    }

    /// Fails now, rather than after a long run, if the report could not be written.
    pub fn prepare(path: &Path) -> Result<Self> {
        if Self::is_stdout(path) {
            return Ok(Self::Stdout);
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => {
                bail!("cannot write {}: it is a folder", shown(path))
            }
            Ok(metadata) if !metadata.is_file() => return Ok(Self::Stream(path.into())),
            _ => {}
        }
        // Through a link, it is the file at its end that is replaced.
        let target = path.canonicalize().or_else(|_| absolute(path));
        let usable = target.and_then(|target| {
            fs::create_dir_all(target.with_file_name(""))?;
            sibling(&target).map(|_| target)
        });
        Ok(Self::File(usable.with_context(|| format!("cannot write {}", shown(path)))?))
    }

    /// The first of `files` that writing here would replace.
    pub fn clash<'a>(&self, mut files: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
        let Self::File(path) = self else { return None };
        let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
        let own = identity(path)?;
        files.find(|file| identity(file) == Some(own))
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |sink: &mut dyn Write| {
            let mut writer = BufWriter::with_capacity(64 << 10, sink);
            fill(&mut writer).and_then(|()| writer.flush())
        };
        let written = match self {
            Self::Stdout => buffered(&mut io::stdout().lock()),
            Self::Stream(path) => {
                File::options().append(true).open(path).and_then(|mut it| buffered(&mut it))
            }
            Self::File(path) => sibling(path).and_then(|mut file| {
                buffered(file.as_file_mut())?;
                if let Ok(old) = fs::metadata(path) {
                    file.as_file().set_permissions(old.permissions())?;
                }
                file.persist(path).map(drop).map_err(|error| error.error)
            }),
        };
        written.with_context(|| format!("cannot write the report to {}", self.name()))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Stdout => "standard output".into(),
            Self::Stream(path) | Self::File(path) => shown(path),
        }
    }
}
