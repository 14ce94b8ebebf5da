//! A language's installed compiler or interpreter.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

use crate::fs::{Stamp, file_name};
use crate::text::natural;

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
    let folders = env::var_os("PATH")?;
    let paths = env::split_paths(&folders).map(|folder| base.join(folder).join(name));
    let mut found = paths.filter(is_executable);
    let first = found.next()?;
    if is_in_install_environment(&first) {
        return found.next().or(Some(first));
    }
    Some(first)
}

/// Whether a program is in a Python environment that exists only to hold ojrun. `uvx` puts one first
/// on `PATH`, where its `python3` would hide the user's own and all its packages.
fn is_in_install_environment(program: &Path) -> bool {
    let Some(environment) = program.ancestors().nth(2) else { return false };
    let is_activated = env::var_os("VIRTUAL_ENV").is_some_and(|active| environment == active);
    if is_activated || !environment.join("pyvenv.cfg").is_file() {
        return false;
    }
    // A package's record is `lib/python3.N/site-packages/NAME-VERSION.dist-info`.
    let entries = WalkDir::new(environment.join("lib")).min_depth(3).max_depth(3);
    let names = entries.into_iter().flatten().map(|entry| file_name(entry.path()));
    let packages = Vec::from_iter(names.filter(|name| name.ends_with(".dist-info")));
    matches!(&packages[..], [only] if only.starts_with("ojrun-"))
}

/// Whether a program is a version manager's shim, which chooses the real one and starts it.
pub fn is_shim(tool: &Path) -> bool {
    let real_name = tool.canonicalize().map(|real| file_name(&real)).unwrap_or_default();
    let rustup = Stamp::of(tool.with_file_name("rustup"));
    tool.parent().is_some_and(|folder| folder.ends_with("shims"))
        || (rustup.is_some() && rustup == Stamp::of(tool))
        || ["rustup", "volta-shim", "mise"].contains(&real_name.as_str())
}

/// A shim's program in the newest version that has it, where pyenv and its like install versions.
pub fn in_newest_version(shim: &Path) -> Option<PathBuf> {
    let versions = fs::read_dir(shim.parent()?.with_file_name("versions")).ok()?;
    let program = Path::new("bin").join(shim.file_name()?);
    let found = versions.flatten().filter_map(|version| find_program(&program, &version.path()));
    found.max_by(|left, right| natural(&left.to_string_lossy(), &right.to_string_lossy()))
}
