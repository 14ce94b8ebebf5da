//! Starts a program the way `posix_spawn` does, with limits and a sandbox put on before `exec`.
//!
//! The child borrows the spawner's memory until then, which is a sixth cheaper than `fork`.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int, c_long, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::{Pid, Signal, WaitOptions};

use super::observer::START_MARK;
use crate::exec::platform::Child;

const STACK_BYTES: usize = 64 << 10;

pub struct Starter {
    inherited_env: Vec<CString>,
}

/// Everything that the child needs, made beforehand because it must not allocate.
struct Plan<'a> {
    child: &'a Child<'a>,
    folder: &'a CStr,
    words: Vec<*const c_char>,
    env: Vec<*const c_char>,
    ruleset: Option<BorrowedFd<'a>>,
    /// What the child reports back.
    error: Option<io::Error>,
}

impl Starter {
    pub fn new(environment: &BTreeMap<OsString, OsString>) -> Self {
        let entries = environment.iter().filter_map(|(name, value)| env_entry(name, value).ok());
        Self { inherited_env: entries.collect() }
    }

    pub fn start(&self, child: &Child, ruleset: Option<BorrowedFd>) -> io::Result<Pid> {
        let launch = child.launch;
        let words = launch.words.iter().map(|word| Ok(CString::new(word.as_bytes())?));
        let words: Vec<CString> = words.collect::<io::Result<_>>()?;
        let added = launch.env.iter().map(|(name, value)| env_entry(name.as_ref(), value));
        let added: Vec<CString> = added.collect::<io::Result<_>>()?;
        let is_replaced = |entry: &CString| {
            let rest = |name: &String| entry.as_bytes().strip_prefix(name.as_bytes());
            launch.env.iter().any(|(name, _)| rest(name).is_some_and(|rest| rest.starts_with(b"=")))
        };
        let mut plan = Plan {
            child,
            folder: &CString::new(launch.folder.as_bytes())?,
            words: null_terminated(&words),
            env: null_terminated(
                self.inherited_env.iter().filter(|entry| !is_replaced(entry)).chain(&added),
            ),
            ruleset,
            error: None,
        };

        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
        // SAFETY: the child has an aligned stack of its own, and this thread stands still
        // until the child has called `exec` or ended. So `plan` has one user at a time.
        let pid = unsafe {
            libc::clone(
                run_child,
                stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut plan).cast(),
            )
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        match plan.error {
            None => Ok(pid),
            Some(error) => {
                rustix::process::waitpid(Some(pid), WaitOptions::empty()).map(|_| Err(error))?
            }
        }
    }
}

extern "C" fn run_child(plan: *mut c_void) -> c_int {
    // SAFETY: `start` passes its `Plan`, and leaves it alone for as long as this runs.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    let Err(error) = plan.exec();
    plan.error = Some(error);
    127
}

impl Plan<'_> {
    fn exec(&mut self) -> io::Result<Infallible> {
        let [input, output, errors] = self.child.streams;
        rustix::stdio::dup2_stdin(input)?;
        rustix::stdio::dup2_stdout(output)?;
        rustix::stdio::dup2_stderr(errors)?;
        rustix::process::setpgid(None, None)?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let mark = c_long::from(START_MARK);
        // SAFETY: the call only reads the string, which lives in `start`'s frame.
        checked(unsafe { libc::syscall(libc::SYS_chdir, self.folder.as_ptr(), 0, 0, mark) })?;
        self.child.rlimits.apply()?;
        if let Some(ruleset) = self.ruleset {
            // SAFETY: takes integers only. The crate's wrapper would use up the ruleset.
            checked(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        // SAFETY: both lists end in a null pointer, and their strings live in `start`'s frame.
        unsafe {
            libc::syscall(
                libc::SYS_execve,
                self.words[0],
                self.words.as_ptr(),
                self.env.as_ptr(),
                mark,
            )
        };
        Err(io::Error::last_os_error())
    }
}

fn checked(result: c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn env_entry(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn null_terminated<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
