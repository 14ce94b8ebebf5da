//! How a format describes itself to the registry.

use std::path::Path;

use anyhow::Result;

use super::package_dir::PackageDir;
use super::spec::ProblemSpec;

pub enum Format {
    /// A folder that is one problem.
    Package(PackageFormat),
    /// Files in which an editor keeps the samples of a source. One folder may have many, and other
    /// cases besides. The function is called for every folder, and returns a problem for each file.
    SampleFiles(fn(PackageDir) -> Result<Vec<ProblemSpec>>),
}

pub struct PackageFormat {
    pub name: &'static str,
    /// The names in a folder that make it a package, and whose owners therefore matter.
    pub files: &'static [&'static str],
    /// Whether a folder is such a package. It looks at a few names only, since every folder is asked.
    pub recognises: fn(&Path) -> bool,
    pub read: fn(PackageDir) -> Result<ProblemSpec>,
    /// Whether it describes only a folder of cases, whose solvers are found as any other's.
    pub is_data_only: bool,
    pub warn_if_unread: WarnIfUnread,
}

/// The settings files to warn about where a problem has one, but is not recognised as a package.
pub enum WarnIfUnread {
    Never,
    /// In the problem's folder, or in that of its cases.
    Anywhere(&'static [&'static str]),
    /// Only in the folder of its cases, for a name that other programs use too.
    BesideCases(&'static [&'static str]),
}
