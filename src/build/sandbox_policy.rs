//! Which files a sandboxed program gets to see and to write.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::toolchain::Toolchain;
use crate::exec::Access;
use crate::fs::extension;
use crate::model::{Problem, Sandbox, Source};

const SYSTEM: [&str; 29] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/usr/local/share",
    "/nix/store",
    "/gnu/store",
    "/var/lib/ghc",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/dev/urandom",
];

/// The starts of the names in `/etc` that toolchains read. The rest of it holds secrets.
const SYSTEM_SETTINGS: [&str; 17] = [
    "ld.so",
    "ld-musl",
    "localtime",
    "timezone",
    "locale",
    "passwd",
    "group",
    "nsswitch.conf",
    "os-release",
    "java",
    "mono",
    "python",
    "pypy",
    "perl",
    "clang",
    "crypto-policies",
    "ssl/openssl.cnf",
];

/// Process pools in Python and other runtimes keep their semaphores here.
const SHARED_MEMORY: &str = "/dev/shm";

pub struct SandboxPolicy {
    is_strict: bool,
    /// Every input and answer, by its real path.
    secrets: BTreeSet<PathBuf>,
    baseline: Access,
}

impl SandboxPolicy {
    pub fn new(sandbox: Sandbox, problems: &[Problem]) -> Self {
        let is_strict = sandbox == Sandbox::Strict;
        let mut policy = Self { is_strict, secrets: BTreeSet::new(), baseline: Access::default() };
        let mut baseline = Access::default();
        if is_strict {
            let files = problems.iter().flat_map(Problem::case_files);
            policy.secrets = files.filter_map(|file| file.canonicalize().ok()).collect();
            for path in SYSTEM.iter().map(PathBuf::from).chain(system_settings()) {
                policy.show(&mut baseline, &path);
            }
        } else {
            let folders = problems.iter().map(|problem| problem.folder.clone());
            let mut precious = folders.chain(std::env::current_dir()).chain([std::env::temp_dir()]);
            if !precious
                .any(|folder| folder.canonicalize().is_ok_and(|it| it.starts_with(SHARED_MEMORY)))
            {
                baseline.allow_writing(SHARED_MEMORY);
            }
        }
        Self { baseline, ..policy }
    }

    /// What every program gets.
    pub fn baseline(&self) -> Access {
        self.baseline.clone()
    }

    /// Lets a program read a file, or a folder except for the cases in it.
    pub fn show(&self, access: &mut Access, path: &Path) {
        let Some(real) = self.is_strict.then(|| path.canonicalize().ok()).flatten() else { return };
        let mut from_here_on =
            self.secrets.range::<Path, _>((Bound::Included(real.as_path()), Bound::Unbounded));
        if !from_here_on.next().is_some_and(|secret| secret.starts_with(&real)) {
            access.allow_reading(real);
        } else if let Ok(entries) = fs::read_dir(&real) {
            // Rules can only allow, so the way to a secret is opened piece by piece around it.
            for entry in
                entries.flatten().filter(|entry| entry.file_type().is_ok_and(|it| !it.is_symlink()))
            {
                self.show(access, &entry.path());
            }
            access.allow_listing(real);
        }
    }

    /// Lets a program see the names in a folder, which is how interpreters find modules.
    pub fn show_names(&self, access: &mut Access, folder: &Path) {
        if self.is_strict && !holds_home(folder) {
            access.allow_listing(folder);
        }
    }

    /// Shows a program, and the installation around it if it is in a `bin` folder.
    pub fn show_tool(&self, access: &mut Access, tool: &Path) {
        // A Python environment links to its interpreter, and both have libraries.
        for path in [tool.to_owned()]
            .into_iter()
            .chain(self.is_strict.then(|| tool.canonicalize().ok()).flatten())
        {
            let installation =
                path.parent().filter(|it| it.ends_with("bin")).and_then(Path::parent);
            let is_shared = |it: &Path| {
                holds_home(it)
                    || it.ends_with(".local")
                    || it.ends_with(".cargo")
                    || it == "/usr"
                    || it == "/usr/local"
            };
            self.show(access, installation.filter(|it| !is_shared(it)).unwrap_or(&path));
        }
    }

    /// What building or running this source needs.
    pub fn for_source(
        &self,
        source: &Source,
        toolchain: &Toolchain,
        named_in_flags: &[PathBuf],
    ) -> Access {
        let mut access = self.baseline();
        if !self.is_strict {
            return access;
        }
        let language = &source.language;
        toolchain.programs().for_each(|tool| self.show_tool(&mut access, tool));
        // A stranger's source can name any file, or be a link to one, so only code counts.
        let is_code = |real: &PathBuf| {
            language
                .extensions
                .iter()
                .chain(&language.headers)
                .any(|it| it.eq_ignore_ascii_case(extension(real)))
        };
        for file in source.files() {
            let is_plain_entry = file == source.entry && !file.is_symlink();
            if let Some(real) =
                file.canonicalize().ok().filter(|real| is_plain_entry || is_code(real))
            {
                self.show(&mut access, &real);
                self.show_names(&mut access, file.parent().unwrap_or(file));
            }
        }
        let (absolute, names): (Vec<_>, Vec<_>) =
            language.reads.iter().map(PathBuf::from).partition(|it| it.is_absolute());
        let folders = source.entry.ancestors().skip(1);
        let nearby = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        for path in
            nearby.filter(|it| !it.is_symlink()).chain(absolute).chain(named_in_flags.to_vec())
        {
            self.show(&mut access, &path);
        }
        access.read.dedup();
        access.list.dedup();
        access
    }
}

fn holds_home(folder: &Path) -> bool {
    folder.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}

fn system_settings() -> impl Iterator<Item = PathBuf> {
    let entries = ["/etc", "/etc/ssl"].into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| {
        let name = path.strip_prefix("/etc").unwrap_or(path).to_string_lossy();
        SYSTEM_SETTINGS.iter().any(|start| name.starts_with(start))
    })
}
