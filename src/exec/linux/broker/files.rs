//! Does a call on a file for a program, if the file is its own and the kernel would not do it right.

use std::ffi::OsString;
use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::{
    Access, AtFlags, CWD, Gid, Mode, OFlags, RenameFlags, StatxFlags, Timespec, Timestamps, Uid,
    XattrFlags,
};
use rustix::io::Errno;

use super::file_call::{Buffer, Change, FileCall, NewEntry, PathArgument, Query};
use super::own_files::{OwnFile, OwnFiles};
use super::private_tmp::{Intent, PrivateTmp, is_shared_file};
use super::refusal::Refusal;
use super::restart;
use crate::exec::linux::caller::Caller;
use crate::exec::linux::kernel::LandlockVersion;
use crate::exec::linux::notifications::Reply;
use crate::fs::{absolute, shown};

/// The kernel's limit on an attribute's value, and on the list of their names.
const MAX_ATTRIBUTE_BYTES: u64 = 64 << 10;

/// One call that is being answered.
pub struct FileRequest<'a> {
    caller: &'a Caller<'a>,
    own: &'a OwnFiles,
    tmp: &'a mut PrivateTmp,
    redirections: &'a [(OsString, OsString)],
    /// Whether one of its paths is redirected, or leads to the private temporary files.
    pub is_private: bool,
}

/// A path of the caller's, in the form in which the broker can use it.
struct Target {
    path: PathBuf,
    follows_link: bool,
    /// Where the caller has the path, if that is a private one.
    private_address: Option<u64>,
}

impl<'a> FileRequest<'a> {
    pub fn new(
        caller: &'a Caller,
        own: &'a OwnFiles,
        tmp: &'a mut PrivateTmp,
        redirections: &'a [(OsString, OsString)],
    ) -> Self {
        Self { caller, own, tmp, redirections, is_private: false }
    }

    pub fn answer(&mut self, call: FileCall, landlock: LandlockVersion) -> Result<Reply, Refusal> {
        let may_open_shared = self.tmp.hides_shared && matches!(call, FileCall::Open { .. });
        let has_private_paths = self.tmp.has_entries || !self.redirections.is_empty();
        if call.is_lookup() && !has_private_paths && !may_open_shared {
            return Ok(Reply::Continue);
        }
        // Whether leaving the call to the kernel would skip a check.
        let is_unchecked = match call {
            FileCall::Change(..) => true,
            FileCall::Truncate { .. } => !landlock.covers_truncation(),
            _ => false,
        };
        let is_move = matches!(call, FileCall::Link { .. } | FileCall::Rename { .. });
        let (target, source) = match self.targets(call) {
            Ok(targets) => targets,
            Err(refusal) if is_unchecked => return Err(refusal),
            Err(_) => return Ok(Reply::Continue),
        };
        let changes_contents = matches!(call, FileCall::Open { .. } | FileCall::Remove { .. });
        if target.path == Path::new("/dev/ptmx") && changes_contents {
            return Err(Refusal::unsupported("open a pseudo-terminal"));
        }
        if changes_contents && !call.is_lookup() && is_shared_file(&target.path) {
            let path = shown(&target.path);
            return Err(Refusal::unsupported(format!(
                "change {path}, which is there already; remove it"
            )));
        }
        if !(self.is_private || is_unchecked || (is_move && landlock.refuses_all_moves())) {
            return Ok(Reply::Continue);
        }
        let result = self.perform(call, &target, source.as_ref().unwrap_or(&target));
        // What the broker will not do with a private path, the program may try under Landlock.
        // That includes a link, which may lead anywhere.
        if let Err(Refusal::NeedsRestart | Refusal::NotOwn | Refusal::Error(Errno::LOOP)) = result
            && let Some(address) = target.private_address
            && source.is_none()
        {
            let what =
                "use a file in /tmp in this way on a system that forbids ptrace; use $TMPDIR";
            restart::with_path(self.caller, address, &target.path)
                .map_err(|error| Refusal::if_forbidden(error, what))?;
            return Ok(Reply::Wait);
        }
        result
    }

    /// The file that a call concerns, and for a link or a rename also its source.
    fn targets(&mut self, call: FileCall) -> Result<(Target, Option<Target>), Refusal> {
        let (path, intent, source) = match call {
            FileCall::Open { path, flags, .. } => {
                let follows_link = flags & libc::O_NOFOLLOW == 0;
                (PathArgument { follows_link, ..path }, intent_of_open(flags), None)
            }
            FileCall::Query(path, _)
            | FileCall::Enter(path)
            | FileCall::Change(path, _)
            | FileCall::Truncate { path, .. }
            | FileCall::Remove { path, .. } => (path, Intent::Use, None),
            FileCall::Create(path, _) => (path, Intent::Create, None),
            FileCall::Link { from, to } => (to, Intent::Create, Some(from)),
            FileCall::Rename { from, to, .. } => (to, Intent::Replace, Some(from)),
        };
        let source = source.map(|from| self.target(from, Intent::Use)).transpose()?;
        Ok((self.target(path, intent)?, source))
    }

    fn target(&mut self, argument: PathArgument, intent: Intent) -> Result<Target, Refusal> {
        let folder = self.caller.link_to(argument.folder);
        let Some(address) = argument.address else {
            return Ok(Target { path: folder, follows_link: true, private_address: None });
        };
        let path = PathBuf::from(self.caller.read_string(address).map_err(unreadable)?);
        if path.as_os_str().is_empty() {
            let target = Target { path: folder, follows_link: true, private_address: None };
            return if argument.may_be_empty { Ok(target) } else { Err(Errno::NOENT.into()) };
        }
        let base = if path.is_relative() { fs::read_link(&folder)? } else { "/".into() };
        let private =
            self.redirected(&base, &path).or_else(|| self.tmp.redirect(&base, &path, intent));
        self.is_private |= private.is_some();
        let private_address = private.is_some().then_some(address);
        let path = private.unwrap_or_else(|| folder.join(self.as_callers(&path)));
        Ok(Target { path, follows_link: argument.follows_link, private_address })
    }

    fn redirected(&self, base: &Path, path: &Path) -> Option<PathBuf> {
        for (from, to) in self.redirections {
            let from = Path::new(from);
            if from.file_name() == path.file_name() && absolute(&base.join(path)).ok()? == from {
                return Some(to.into());
            }
        }
        None
    }

    /// The path with the caller in the place of `self`, which would otherwise be the spawner.
    fn as_callers(&self, path: &Path) -> PathBuf {
        for (prefix, folder) in [("/proc/self", ""), ("/proc/thread-self", ""), ("/dev/fd", "fd")] {
            if let Ok(rest) = path.strip_prefix(prefix) {
                return Path::new(&format!("/proc/{}", self.caller.thread)).join(folder).join(rest);
            }
        }
        path.into()
    }

    fn perform(&self, call: FileCall, target: &Target, source: &Target) -> Result<Reply, Refusal> {
        match call {
            FileCall::Open { flags, mode, .. } => {
                let flags = OFlags::from_bits_retain(flags as u32);
                let file = self.with_umask(|| self.open(target, flags, mode))?;
                return Ok(Reply::Open { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) });
            }
            FileCall::Query(_, query) => return self.query(target, query).map(Reply::Return),
            FileCall::Enter(_) => return Err(Refusal::NeedsRestart),
            FileCall::Change(_, change) => self.change(&self.file(target)?, change)?,
            FileCall::Truncate { length, .. } => {
                rustix::fs::ftruncate(self.open(target, OFlags::WRONLY, 0)?, length)?;
            }
            FileCall::Create(_, entry) => self.with_umask(|| self.create(target, entry))?,
            FileCall::Remove { flags, .. } => {
                let (folder, name) = self.own.entry(&target.path)?;
                rustix::fs::unlinkat(folder.0, name, AtFlags::from_bits_retain(flags))?;
            }
            FileCall::Link { .. } => {
                let file = self.file(source)?;
                let (folder, name) = self.own.entry(&target.path)?;
                rustix::fs::linkat(CWD, file.path(), folder.0, name, AtFlags::SYMLINK_FOLLOW)?;
            }
            FileCall::Rename { flags, .. } => {
                let (old_folder, old_name) = self.own.entry(&source.path)?;
                let (folder, name) = self.own.entry(&target.path)?;
                let flags = RenameFlags::from_bits_retain(flags);
                rustix::fs::renameat_with(old_folder.0, old_name, folder.0, name, flags)?;
            }
        }
        Ok(Reply::Return(0))
    }

    fn file(&self, target: &Target) -> Result<OwnFile, Refusal> {
        self.own.file(&target.path, target.follows_link)
    }

    fn open(&self, target: &Target, flags: OFlags, mode: u32) -> Result<OwnedFd, Refusal> {
        let mode = Mode::from_bits_truncate(mode);
        // A named pipe or a lease must not block the broker, and an `O_PATH` cannot be passed on.
        let safe_flags = (flags - OFlags::PATH) | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = match self.file(target) {
            Ok(file) if file.is_named_pipe()? => return Err(Refusal::NeedsRestart),
            Ok(file) => rustix::fs::open(file.path(), safe_flags - OFlags::NOFOLLOW, mode)?,
            Err(Refusal::Error(Errno::NOENT)) if flags.contains(OFlags::CREATE) => {
                let (folder, name) = self.own.entry(&target.path)?;
                rustix::fs::openat(folder.0, name, safe_flags | OFlags::NOFOLLOW, mode)?
            }
            Err(refusal) => return Err(refusal),
        };
        rustix::fs::fcntl_setfl(&file, flags)?;
        Ok(file)
    }

    fn create(&self, target: &Target, entry: NewEntry) -> Result<(), Refusal> {
        let (folder, name) = self.own.entry(&target.path)?;
        match entry {
            NewEntry::Folder { mode } => {
                Ok(rustix::fs::mkdirat(folder.0, name, Mode::from_bits_truncate(mode))?)
            }
            NewEntry::Link { target } => {
                let text = PathBuf::from(self.caller.read_string(target)?);
                // The kernel follows a link without asking the broker.
                let text = self.tmp.existing(&text).unwrap_or(text);
                Ok(rustix::fs::symlinkat(text, folder.0, name)?)
            }
            NewEntry::Node => Err(Refusal::NeedsRestart),
        }
    }

    fn query(&self, target: &Target, query: Query) -> Result<i64, Refusal> {
        // After a signal, the caller may be using the memory for the result for something else.
        self.caller.notifications.check_waiting(self.caller.id)?;
        let is_link = matches!(query, Query::ReadLink(_));
        let file = self.own.file(&target.path, target.follows_link && !is_link)?;
        match query {
            Query::Stat { result } => self.caller.write(result, &rustix::fs::fstat(&file.0)?)?,
            Query::StatFs { result } => {
                self.caller.write(result, &rustix::fs::fstatfs(&file.0)?)?
            }
            Query::Statx { mask, result } => {
                let mask = StatxFlags::from_bits_retain(mask);
                let status = rustix::fs::statx(&file.0, "", AtFlags::EMPTY_PATH, mask)?;
                self.caller.write(result, &status)?;
            }
            Query::Access { mode } => {
                rustix::fs::access(file.path(), Access::from_bits_retain(mode as _))?
            }
            Query::ReadLink(buffer) => {
                // With an empty path, a file that is not a link gives another error.
                let text = rustix::fs::readlinkat(&file.0, "", []).map_err(|_| Errno::INVAL)?;
                let text = text.as_bytes();
                return self.fill(buffer, &text[..text.len().min(buffer.length as usize)]);
            }
            Query::Attribute { name, value } => {
                let name = self.caller.read_string(name)?;
                let mut bytes = vec![0; MAX_ATTRIBUTE_BYTES as usize];
                let length = rustix::fs::getxattr(file.path(), name, &mut bytes[..])?;
                return self.fill(value, &bytes[..length]);
            }
            Query::AttributeNames(names) => {
                let mut bytes = vec![0; MAX_ATTRIBUTE_BYTES as usize];
                let length = rustix::fs::listxattr(file.path(), &mut bytes[..])?;
                return self.fill(names, &bytes[..length]);
            }
        }
        Ok(0)
    }

    /// Copies bytes to the caller and returns their number. An empty buffer asks only for that.
    fn fill(&self, buffer: Buffer, bytes: &[u8]) -> Result<i64, Refusal> {
        if buffer.length > 0 {
            if bytes.len() as u64 > buffer.length {
                return Err(Errno::RANGE.into());
            }
            self.caller.write(buffer.address, bytes)?;
        }
        Ok(bytes.len() as i64)
    }

    fn change(&self, file: &OwnFile, change: Change) -> Result<(), Refusal> {
        let path = file.path();
        match change {
            Change::Mode(mode) => rustix::fs::chmod(path, Mode::from_bits_truncate(mode))?,
            Change::Owner { user, group } => {
                let user = (user != u32::MAX).then(|| Uid::from_raw(user));
                let group = (group != u32::MAX).then(|| Gid::from_raw(group));
                rustix::fs::chown(path, user, group)?;
            }
            Change::Times { address, fraction_unit } => {
                let times = self.read_times(address, fraction_unit)?;
                rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?;
            }
            Change::SetAttribute { name, value, flags } => {
                if value.length > MAX_ATTRIBUTE_BYTES {
                    return Err(Errno::TOOBIG.into());
                }
                let mut bytes = vec![0; value.length as usize];
                self.caller.read(value.address, &mut bytes)?;
                let flags = XattrFlags::from_bits_retain(flags);
                rustix::fs::setxattr(path, self.caller.read_string(name)?, &bytes, flags)?;
            }
            Change::RemoveAttribute { name } => {
                rustix::fs::removexattr(path, self.caller.read_string(name)?)?;
            }
        }
        Ok(())
    }

    /// Reads the times of last access and modification. The address 0 means now.
    fn read_times(&self, address: u64, fraction_unit: Option<i64>) -> Result<Timestamps, Refusal> {
        let mut times = [Timespec { tv_sec: 0, tv_nsec: libc::UTIME_NOW }; 2];
        if address != 0 {
            let mut next_address = address;
            let mut next_number = || -> Result<i64, Refusal> {
                let mut bytes = [0; size_of::<i64>()];
                self.caller.read(next_address, &mut bytes).map_err(unreadable)?;
                next_address += bytes.len() as u64;
                Ok(i64::from_ne_bytes(bytes))
            };
            for time in &mut times {
                time.tv_sec = next_number()?;
                time.tv_nsec = match fraction_unit {
                    Some(unit) => next_number()?.saturating_mul(unit),
                    None => 0,
                };
            }
        }
        Ok(Timestamps { last_access: times[0], last_modification: times[1] })
    }

    /// Makes files as the caller would. The spawner's other thread makes none while a program runs.
    fn with_umask<T>(&self, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        let before = rustix::process::umask(self.caller.umask()?);
        let result = work();
        rustix::process::umask(before);
        result
    }
}

fn intent_of_open(flags: i32) -> Intent {
    let discards_contents = flags & libc::O_TRUNC != 0 || flags & libc::O_ACCMODE == libc::O_WRONLY;
    if flags & libc::O_TMPFILE == libc::O_TMPFILE {
        Intent::CreateUnnamed
    } else if flags & libc::O_CREAT == 0 {
        Intent::Read
    } else if discards_contents && flags & libc::O_EXCL == 0 {
        Intent::Replace
    } else {
        Intent::Create
    }
}

fn unreadable(error: std::io::Error) -> Refusal {
    let what = "change a file's mode, times or size on a system that forbids reading its memory";
    Refusal::if_forbidden(error, what)
}
