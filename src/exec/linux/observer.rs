//! Records the paths in a program's system calls, including calls that will fail.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io, mem};

use libc::c_long;

use super::caller::Caller;
use super::seccomp::{Action, SeccompFilter};
use crate::exec::observation::{FileUse, Observation, Operation};
use crate::fs::{Stamp, extension, is_under};

/// The most calls that leave a program's timing reliable. Each costs it some microseconds.
const MAX_CALLS: usize = 10_000;
const MAX_PATHS: usize = 50_000;
const MAX_PRIVATE_FILES: usize = 100;

const STDIN_NAMES: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

/// A value for the unused fourth argument of `chdir` and `execve`. It marks the two calls that
/// start a program, which the runner knows already, so that they need not wait for the listener.
pub const START_TAG: u32 = 0x6f6a_7275;

/// Where the C library asks for the names of users and hosts.
const NAME_SERVICES: [&str; 4] =
    ["/var/run/nscd", "/run/nscd", "/run/systemd/userdb", "/var/lib/sss/pipes"];

/// A system call that names a file.
struct PathCall {
    number: c_long,
    /// Which argument is the path.
    path: usize,
    /// Whether the argument before the path is the folder that it is relative to.
    is_at: bool,
    /// What it does. For `Open`, the flags after the path may make it another operation.
    operation: Operation,
}

const fn plain(number: c_long, path: usize, operation: Operation) -> PathCall {
    PathCall { number, path, is_at: false, operation }
}

const fn at(number: c_long, path: usize, operation: Operation) -> PathCall {
    PathCall { number, path, is_at: true, operation }
}

const PATH_CALLS: &[PathCall] = &[
    at(libc::SYS_openat, 1, Operation::Open),
    at(libc::SYS_openat2, 1, Operation::Open),
    at(libc::SYS_newfstatat, 1, Operation::LookUp),
    at(libc::SYS_statx, 1, Operation::LookUp),
    at(libc::SYS_faccessat, 1, Operation::LookUp),
    at(libc::SYS_faccessat2, 1, Operation::LookUp),
    at(libc::SYS_linkat, 1, Operation::LookUp),
    at(libc::SYS_readlinkat, 1, Operation::ReadLink),
    at(libc::SYS_execveat, 1, Operation::Execute),
    at(libc::SYS_renameat, 3, Operation::Write),
    at(libc::SYS_renameat2, 3, Operation::Write),
    at(libc::SYS_symlinkat, 2, Operation::Write),
    plain(libc::SYS_execve, 0, Operation::Execute),
    plain(libc::SYS_chdir, 0, Operation::LookUp),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_open, 0, Operation::Open),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_stat, 0, Operation::LookUp),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_lstat, 0, Operation::LookUp),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_access, 0, Operation::LookUp),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_link, 0, Operation::LookUp),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_readlink, 0, Operation::ReadLink),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_rename, 1, Operation::Write),
    #[cfg(target_arch = "x86_64")]
    plain(libc::SYS_symlink, 1, Operation::Write),
];

pub struct FileObserver {
    /// The folder that holds all private folders.
    scratch: Arc<Path>,
    files: BTreeMap<(OsString, Operation), Option<Stamp>>,
    calls: usize,
    /// Everything except the files.
    observation: Observation,
}

impl FileObserver {
    pub fn new(scratch: &OsStr) -> Self {
        Self::empty(Path::new(scratch).into())
    }

    fn empty(scratch: Arc<Path>) -> Self {
        Self { scratch, files: BTreeMap::new(), calls: 0, observation: Observation::default() }
    }

    pub fn add_rules(filter: &mut SeccompFilter) {
        for call in PATH_CALLS {
            filter.on(&[call.number], Action::Ask);
        }
        filter.on(&[libc::SYS_connect, libc::SYS_io_uring_setup], Action::Ask);
    }

    /// Returns what has been recorded, and starts afresh. It does not allocate.
    pub fn take(&mut self) -> Self {
        mem::replace(self, Self::empty(self.scratch.clone()))
    }

    pub fn into_observation(self) -> Observation {
        let mut observation = self.observation;
        observation.was_slowed = self.calls > MAX_CALLS;
        for ((path, operation), stamp) in self.files {
            observation.files.push(FileUse { path, operation, stamp });
        }
        observation
    }

    pub fn record(&mut self, caller: &Caller) {
        self.calls += 1;
        let unsupported = Err(io::ErrorKind::Unsupported.into());
        let recorded = match caller.number {
            _ if self.files.len() >= MAX_PATHS => unsupported,
            None | Some(libc::SYS_io_uring_setup) => unsupported,
            Some(libc::SYS_connect) => self.record_connection(caller),
            // The program wants a listener of its own, and there can be only one.
            Some(libc::SYS_seccomp) => {
                self.observation.may_have_failed_a_call = true;
                Ok(())
            }
            Some(number) => match PATH_CALLS.iter().find(|kind| kind.number == number) {
                Some(kind) => self.record_path(caller, kind),
                None => Ok(()),
            },
        };
        // With a bad pointer or a closed descriptor, the call itself fails too.
        if let Err(error) = recorded
            && !matches!(error.raw_os_error(), Some(libc::EFAULT | libc::ESRCH | libc::ENOENT))
        {
            self.observation.is_partial = true;
        }
    }

    fn record_path(&mut self, caller: &Caller, kind: &PathCall) -> io::Result<()> {
        let arguments = caller.arguments;
        let mut path = PathBuf::from(caller.read_string(arguments[kind.path])?);
        if path.as_os_str().is_empty() {
            return Ok(());
        }
        if path.is_relative() {
            let folder = if kind.is_at { arguments[kind.path - 1] as i32 } else { libc::AT_FDCWD };
            path = fs::read_link(caller.link_to(folder))?.join(path);
        }
        let mut operation = kind.operation;
        if operation == Operation::Open {
            let mut flags = arguments[kind.path + 1].to_ne_bytes();
            if kind.number == libc::SYS_openat2 {
                caller.read(arguments[kind.path + 1], &mut flags)?;
            }
            let flags = u64::from_ne_bytes(flags) as i32;
            operation = operation_of_open(flags);
            // The mode `r+` reads a file too, and does not create it.
            let is_update = flags & (libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC) == libc::O_RDWR;
            if is_update && operation == Operation::Write && is_under(&path, &self.scratch) {
                self.add_private(&path, Operation::Open);
            }
        }
        self.add(path, operation);
        Ok(())
    }

    /// Marks the observation as partial, since what another process says cannot be checked later.
    fn record_connection(&mut self, caller: &Caller) -> io::Result<()> {
        let address = caller.arguments[1];
        let mut family = [0; size_of::<libc::sa_family_t>()];
        caller.read(address, &mut family)?;
        if i32::from(libc::sa_family_t::from_ne_bytes(family)) == libc::AF_UNIX {
            let path = PathBuf::from(caller.read_string(address + family.len() as u64)?);
            if NAME_SERVICES.iter().any(|folder| path.starts_with(folder)) {
                return Ok(());
            }
        }
        self.observation.is_partial = true;
        Ok(())
    }

    fn add_private(&mut self, path: &Path, operation: Operation) {
        let files = &mut self.observation.private_files;
        // A program may test for its input before it opens it. Runtimes test for many other files.
        let may_be_input = operation == Operation::LookUp
            && ["in", "inp", "txt"].iter().any(|known| extension(path).eq_ignore_ascii_case(known));
        if (matches!(operation, Operation::Open | Operation::Write) || may_be_input)
            && files.len() < MAX_PRIVATE_FILES
            && !files.iter().any(|file| file.path == *path && file.operation == operation)
        {
            files.push(FileUse { path: path.into(), operation, stamp: Stamp::of(path) });
        }
    }

    fn add(&mut self, mut path: PathBuf, operation: Operation) {
        if is_under(&path, &self.scratch) {
            self.add_private(&path, operation);
            // A link or `..` may lead out of the private folder.
            match real_path(&path) {
                Some(real) if !real.starts_with(&self.scratch) => path = real,
                _ => return,
            }
        }
        if is_machine_state(&path) {
            self.observation.has_opened_stdin |=
                STDIN_NAMES.iter().any(|name| path == Path::new(name));
            let leads_elsewhere = |part: &OsStr| part == "cwd" || part == "root";
            self.observation.is_partial |= path.iter().take(4).any(leads_elsewhere);
            return;
        }
        let key = (path.into_os_string(), operation);
        let stamp = *self.files.entry(key).or_insert_with_key(|(path, _)| Stamp::of(path));
        // Under a seccomp filter, a set-user-ID program does not get its rights.
        if operation == Operation::Execute && stamp.is_some_and(Stamp::is_set_id) {
            self.observation.may_have_failed_a_call = true;
        }
    }
}

fn operation_of_open(flags: i32) -> Operation {
    if flags & libc::O_PATH != 0 || flags & libc::O_TMPFILE == libc::O_TMPFILE {
        Operation::LookUp
    } else if flags & (libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC) != 0 {
        Operation::Write
    } else {
        Operation::Open
    }
}

/// Whether a path is a device, a kernel file, or a JVM's counters, which every other JVM reads.
/// Like the clock, these do not count as inputs.
fn is_machine_state(path: &Path) -> bool {
    let is_device = is_under(path, "/dev") && !is_under(path, "/dev/shm");
    let is_of_a_jvm = path.as_os_str().as_encoded_bytes().starts_with(b"/tmp/hsperfdata_");
    is_device || is_of_a_jvm || is_under(path, "/proc") || is_under(path, "/sys")
}

/// The path without links, as far as it exists.
fn real_path(path: &Path) -> Option<PathBuf> {
    for existing in path.ancestors() {
        if let Ok(mut real) = existing.canonicalize() {
            real.extend(path.strip_prefix(existing).ok()?);
            return Some(real);
        }
    }
    None
}
