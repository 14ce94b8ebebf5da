//! Decides which files a sandboxed program may read and write.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::{env, fs, slice};

use parking_lot::Mutex;

use super::toolchain::Toolchain;
use crate::discover::{copies_under, paths_to_hide, paths_to_hide_in_library};
use crate::exec::{Access, lacks_broker};
use crate::fs::{cache_folder, extension};
use crate::model::{Language, PairRule, Problem, Sandbox, Source};

/// What every program may read under `strict`.
#[rustfmt::skip]
const SYSTEM: [&str; 29] = [
    "/bin", "/sbin", "/lib", "/lib32", "/lib64",
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec",
    "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
    "/usr/local/include", "/usr/local/share",
    "/nix/store", "/gnu/store", "/var/lib/ghc",
    "/sys/devices/system/cpu", "/sys/devices/system/node", "/sys/fs/cgroup", "/sys/kernel/mm",
    "/proc", "/dev/random", "/dev/urandom",
];

/// The prefixes of the names in `/etc` that toolchains read. The rest may contain secrets.
#[rustfmt::skip]
const SYSTEM_SETTINGS: [&str; 17] = [
    "ld.so", "ld-musl", "localtime", "timezone", "locale", "passwd", "group", "nsswitch.conf",
    "os-release", "java", "mono", "python", "pypy", "perl", "clang",
    "crypto-policies", "ssl/openssl.cnf",
];

/// Process pools in Python and other runtimes keep their semaphores here. Where it can, the sandbox
/// gives each run its own instead.
const SHARED_MEMORY: &str = "/dev/shm";

/// Builds each program's `Access`. Only `strict` restricts reading, so `allow*` do nothing otherwise.
pub struct SandboxPolicy {
    is_strict: bool,
    /// The real path of every input and answer. No program may read these.
    case_files: BTreeSet<PathBuf>,
    /// The real paths that no library may expose: the problems' `private_paths`, and the cache.
    private_paths: BTreeSet<PathBuf>,
    /// The user's rules, by which a library's folder may have the cases of other problems.
    pair_rules: Vec<PairRule>,
    /// What has been found to hide, by a library's folder.
    hidden_in: Mutex<HashMap<PathBuf, BTreeSet<PathBuf>>>,
    baseline: Access,
}

impl SandboxPolicy {
    pub fn new(sandbox: Sandbox, problems: &[Problem]) -> Self {
        let is_strict = sandbox == Sandbox::Strict;
        let pair_rules =
            BTreeSet::from_iter(problems.iter().flat_map(|problem| &problem.pair_rules));
        let mut policy = Self {
            is_strict,
            case_files: BTreeSet::new(),
            private_paths: private_paths(problems),
            pair_rules: pair_rules.into_iter().cloned().collect(),
            hidden_in: Mutex::default(),
            baseline: Access::default(),
        };
        let mut baseline = Access::default();
        if is_strict {
            let files = problems.iter().flat_map(Problem::case_files);
            policy.case_files = files.filter_map(|file| file.canonicalize().ok()).collect();
            for path in SYSTEM.iter().map(PathBuf::from).chain(system_settings()) {
                policy.allow(&mut baseline, &path);
            }
        } else if lacks_broker(sandbox) {
            let folders = problems.iter().map(|problem| problem.folder.clone());
            let protected = folders.chain(env::current_dir()).chain([env::temp_dir()]);
            let mut real_paths = protected.filter_map(|folder| folder.canonicalize().ok());
            if !real_paths.any(|folder| folder.starts_with(SHARED_MEMORY)) {
                baseline.allow_writing(SHARED_MEMORY);
            }
        }
        Self { baseline, ..policy }
    }

    /// What every program gets.
    pub fn baseline(&self) -> Access {
        self.baseline.clone()
    }

    /// Allows reading a file, or a folder except for the cases in it.
    pub fn allow(&self, access: &mut Access, path: &Path) {
        if !self.is_strict {
            return;
        }
        if let Ok(real) = path.canonicalize() {
            self.allow_except(access, real, &BTreeSet::new());
        }
    }

    /// Allows reading a real path, except for the cases and the `hidden` paths in it.
    fn allow_except(&self, access: &mut Access, real: PathBuf, hidden: &BTreeSet<PathBuf>) {
        if !has_any_under(&self.case_files, &real) && !has_any_under(hidden, &real) {
            access.allow_reading(real);
        } else if !hidden.contains(&real)
            && let Ok(entries) = fs::read_dir(&real)
        {
            // Rules cannot deny, so everything around those is allowed entry by entry.
            for entry in entries.flatten() {
                if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                    self.allow_except(access, entry.path(), hidden);
                }
            }
            access.allow_listing(real);
        }
    }

    /// Like `allow_around_private`. A library also hides the reports and cases that are kept in it.
    pub fn allow_library(&self, access: &mut Access, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        let is_apart = !has_any_under(&self.private_paths, &real)
            && !real.ancestors().any(|above| self.private_paths.contains(above));
        if !self.is_strict || self.private_paths.is_empty() || !is_apart || !real.is_dir() {
            return self.allow_around_private(access, &real);
        }
        let search = || paths_to_hide_in_library(&real, &self.pair_rules);
        let hidden = self.hidden_in(&real, slice::from_ref(&real), search);
        self.allow_except(access, real, &hidden);
    }

    /// Like `allow`, but also leaves out the submissions and the reference solution, and what lies
    /// around them: hidden files such as `.git`, reports, and other problems.
    fn allow_around_private(&self, access: &mut Access, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        if !has_any_under(&self.private_paths, &real) {
            self.allow(access, &real);
        } else if self.is_strict && !self.private_paths.contains(&real) {
            let mut above_private = Vec::new();
            let mut others = Vec::new();
            for entry in fs::read_dir(&real).into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_name().as_encoded_bytes().starts_with(b".") || path.is_symlink() {
                    continue;
                }
                if has_any_under(&self.private_paths, &path) {
                    above_private.push(path);
                } else {
                    others.push(path);
                }
            }
            let search = || paths_to_hide(&real, &others, &self.pair_rules);
            let hidden = self.hidden_in(&real, &others, search);
            for path in others {
                self.allow_except(access, path, &hidden);
            }
            for path in above_private {
                self.allow_around_private(access, &path);
            }
            access.allow_listing(real);
        }
    }

    /// What `search` finds in a library's folder, and the copies of cases at or under the `places` in it.
    /// Each folder is searched once.
    fn hidden_in(
        &self,
        folder: &Path,
        places: &[PathBuf],
        search: impl FnOnce() -> BTreeSet<PathBuf>,
    ) -> BTreeSet<PathBuf> {
        let mut searched = self.hidden_in.lock();
        let hidden = searched.entry(folder.into()).or_insert_with(|| {
            let mut hidden = search();
            hidden.extend(copies_under(places, &self.case_files));
            hidden
        });
        hidden.clone()
    }

    /// Allows listing a folder, which is how interpreters find modules.
    pub fn allow_names(&self, access: &mut Access, folder: &Path) {
        if self.is_strict && !contains_home(folder) {
            access.allow_listing(folder);
        }
    }

    /// Allows reading a program, and its whole installation if it is in a `bin` folder of its own.
    pub fn allow_tool(&self, access: &mut Access, tool: &Path) {
        if !self.is_strict {
            return;
        }
        // A Python environment links to its interpreter, and both have libraries.
        for path in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
            match path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent) {
                Some(prefix) if !is_shared_prefix(prefix) => {
                    self.allow_around_private(access, prefix)
                }
                _ => self.allow(access, &path),
            }
        }
    }

    /// What a toolchain needs apart from any source.
    pub fn for_toolchain(&self, toolchain: &Toolchain) -> Access {
        let mut access = self.baseline();
        for tool in toolchain.programs() {
            self.allow_tool(&mut access, tool);
        }
        access
    }

    /// What building or running a source needs. `folder` is where its compiler runs.
    pub fn for_source(&self, source: &Source, toolchain: &Toolchain, folder: &Path) -> Access {
        let mut access = self.for_toolchain(toolchain);
        if !self.is_strict {
            return access;
        }
        let language = &source.language;
        // An untrusted source can name any file, or be a link to one, so only code counts.
        for file in source.files() {
            let Ok(real) = file.canonicalize() else { continue };
            let mut extensions = language.extensions.iter().chain(&language.headers);
            let is_code = extensions.any(|known| known.eq_ignore_ascii_case(extension(&real)));
            if is_code || (file == source.entry && !file.is_symlink()) {
                self.allow(&mut access, &real);
                self.allow_names(&mut access, file.parent().unwrap_or(file));
            }
        }
        for path in source.readable.iter().chain(&libraries(language, &source.entry, folder)) {
            self.allow_library(&mut access, path);
        }
        // What a folder's rule covers needs no rule of its own.
        access.read.sort_by(|a, b| Path::new(a).cmp(Path::new(b)));
        access.read.dedup_by(|later, earlier| Path::new(later).starts_with(earlier));
        access.list.dedup();
        access
    }
}

/// The paths that a language's `reads` and flags name, for a source whose compiler runs in `folder`.
pub fn libraries(language: &Language, entry: &Path, folder: &Path) -> Vec<PathBuf> {
    let mut paths = named_in_flags(language, folder);
    for name in language.reads.iter().map(Path::new) {
        if name.is_absolute() {
            paths.push(name.into());
        } else {
            // A student's files are unpacked far from the settings.
            let found = entry
                .ancestors()
                .skip(1)
                .chain(language.folder.as_deref())
                .map(|above| above.join(name));
            paths.extend(found.filter(|path| !path.is_symlink()));
        }
    }
    paths
}

fn private_paths(problems: &[Problem]) -> BTreeSet<PathBuf> {
    let mut paths =
        Vec::from_iter(problems.iter().flat_map(|problem| problem.private_paths.clone()));
    if !paths.is_empty() {
        // It has copies of the submissions.
        paths.extend(cache_folder());
    }
    paths.iter().flat_map(|path| path.canonicalize()).collect()
}

/// Whether one of the paths is `folder`, or lies in it.
fn has_any_under(paths: &BTreeSet<PathBuf>, folder: &Path) -> bool {
    let from_folder = (Bound::Included(folder), Bound::Unbounded);
    paths.range::<Path, _>(from_folder).next().is_some_and(|path| path.starts_with(folder))
}

fn contains_home(folder: &Path) -> bool {
    folder.parent().is_none() || env::home_dir().is_some_and(|home| home.starts_with(folder))
}

/// Whether the folder above a `bin` contains more than one tool's installation.
fn is_shared_prefix(prefix: &Path) -> bool {
    contains_home(prefix)
        || [".local", ".cargo", "/usr", "/usr/local"].iter().any(|end| prefix.ends_with(end))
}

fn system_settings() -> impl Iterator<Item = PathBuf> {
    let entries = ["/etc", "/etc/ssl"].into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| {
        let name = path.strip_prefix("/etc").unwrap_or(path).to_string_lossy();
        SYSTEM_SETTINGS.iter().any(|start| name.starts_with(start))
    })
}

/// What `-I dir`, `-Ldir`, `-lname`, `--extern a=b.rlib`, plain paths and search variables refer to.
fn named_in_flags(language: &Language, folder: &Path) -> Vec<PathBuf> {
    const PREFIXES: [&str; 4] = ["-I", "-L", "-isystem", "@"];
    let mut paths = Vec::new();
    let mut add_list = |list: &str| {
        paths.extend(list.split(':').filter(|item| !item.is_empty()).map(|item| folder.join(item)));
    };
    let mut previous = "";
    for flag in &language.flags {
        let attached = PREFIXES.iter().find_map(|prefix| flag.strip_prefix(prefix));
        if attached.is_some() || PREFIXES.contains(&previous) || flag.contains(['/', '.']) {
            add_list(attached.unwrap_or(flag).rsplit('=').next().unwrap_or_default());
        }
        previous = flag;
    }
    for name in &language.build_reads_env {
        if let Some(list) = language.env.get(name).cloned().or_else(|| env::var(name).ok()) {
            add_list(&list);
        }
    }
    let mut libraries = Vec::new();
    for name in language.flags.iter().filter_map(|flag| flag.strip_prefix("-l")) {
        for file in [format!("lib{name}.a"), format!("lib{name}.so")] {
            libraries
                .extend(paths.iter().map(|path| path.join(&file)).filter(|path| path.is_file()));
        }
    }
    [paths, libraries].concat()
}
