//! A language's installed compiler or interpreter.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::fs::{Stamp, file_name};

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub tool: PathBuf,
    pub runtime: Option<PathBuf>,
    /// The real program behind `tool`, which may be a wrapper.
    pub located: Option<PathBuf>,
    pub version: String,
    /// The flag that selects the newest of the language's standards that the tool knows.
    pub standard: Option<String>,
}

impl Toolchain {
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.tool].into_iter().chain(&self.runtime).chain(&self.located)
    }

    pub fn is_gcc(&self) -> bool {
        let name = self.version.split(' ').next().unwrap_or_default();
        let is_for_c = ["cc", "++"].iter().any(|part| name.contains(part));
        is_for_c && self.version.contains("Free Software Foundation")
    }

    pub fn is_clang(&self) -> bool {
        self.version.contains("clang version")
    }
}

/// Finds an executable. A name is looked up in `PATH`, and a path is relative to `base`.
pub fn find_program(name: impl AsRef<OsStr>, base: &Path) -> Option<PathBuf> {
    let name = name.as_ref();
    let is_executable = |path: &PathBuf| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    if name.as_bytes().contains(&b'/') {
        return Some(base.join(name).components().collect()).filter(is_executable);
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| base.join(folder).join(name))
        .find(is_executable)
}

/// Whether a program is a version manager's shim, which chooses the real one and starts it.
pub fn is_shim(tool: &Path) -> bool {
    let real_name = tool.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    let rustup = Stamp::of(tool.with_file_name("rustup"));
    tool.parent().is_some_and(|folder| folder.ends_with("shims"))
        || (rustup.is_some() && rustup == Stamp::of(tool))
        || ["rustup", "volta-shim", "mise"].contains(&real_name.as_str())
}
