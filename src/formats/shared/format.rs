//! How a format describes itself to the registry.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use super::package_dir::PackageDir;
use super::spec::ProblemSpec;

pub enum ProblemFormat {
    /// A folder that is one problem.
    Package(PackageFormat),
    /// Files in which an editor keeps the samples of a source. One folder may have many, and other
    /// cases besides. The function is called for every folder, and returns a problem for each file.
    SampleFiles(fn(PackageDir) -> Result<Vec<ProblemSpec>>),
    /// The same, where a file's name is that of its source with a suffix.
    SourceFile(SourceFormat),
}

/// A format in which an editor keeps the samples of `a.py` in a file such as `a.py.tcs`.
pub struct SourceFormat {
    pub suffixes: &'static [&'static str],
    /// Whether the suffix replaces the source's extension.
    pub uses_stem: bool,
    /// The reader of one file. It is given the folder of the source.
    pub read: fn(PackageDir, &Path) -> Result<ProblemSpec>,
}

impl SourceFormat {
    /// What comes before the suffix, if a file's name has one of the suffixes.
    pub fn source_name<'a>(&self, file_name: &'a [u8]) -> Option<&'a Path> {
        let mut suffixes = self.suffixes.iter();
        let name = suffixes.find_map(|suffix| file_name.strip_suffix(suffix.as_bytes()))?;
        Some(OsStr::from_bytes(name).as_ref())
    }
}

/// A format in which one folder is one problem.
pub struct PackageFormat {
    /// The format's name in messages, such as "Polygon".
    pub name: &'static str,
    /// The files that mark a folder as a package. It has at least one of them, and is not read if an
    /// untrusted user owns one.
    pub files: &'static [&'static str],
    /// The test of whether a folder is such a package. It runs on every folder, so keep it cheap.
    pub recognises: fn(&Path) -> bool,
    /// The reader of a recognised folder. It starts from `ProblemSpec::new`.
    pub read: fn(PackageDir) -> Result<ProblemSpec>,
    /// Whether the package is only a folder of cases, so that solvers are looked for around it.
    pub is_data_only: bool,
    /// The settings files to warn about if a problem has one, although `recognises` said no.
    pub warn_if_unread: WarnIfUnread,
}

/// File names, and where to look for them.
pub enum WarnIfUnread {
    Never,
    /// In the problem's folder, or in that of its cases.
    Anywhere(&'static [&'static str]),
    /// Only in the folder of its cases. This suits a name that other programs use too.
    BesideCases(&'static [&'static str]),
}
