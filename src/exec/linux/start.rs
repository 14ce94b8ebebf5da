//! Starts a program the way `posix_spawn` does, with limits and a sandbox applied before `exec`.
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

use super::errno::checked;
use super::footprint::Footprint;
use super::observer::START_TAG;
use crate::exec::platform::ChildSetup;

const STACK_BYTES: usize = 64 << 10;

pub struct ProcessStarter {
    inherited_env: Vec<CString>,
}

/// Everything that the child needs, made beforehand because it must not allocate.
struct ExecPlan<'a> {
    child: &'a ChildSetup<'a>,
    folder: &'a CStr,
    words: Vec<*const c_char>,
    env: Vec<*const c_char>,
    ruleset: Option<BorrowedFd<'a>>,
    /// The error that the child reports back if it cannot `exec`.
    error: Option<io::Error>,
}

impl ProcessStarter {
    pub fn new(environment: &BTreeMap<OsString, OsString>) -> Self {
        let entries = environment.iter().filter_map(|(name, value)| env_entry(name, value).ok());
        Self { inherited_env: entries.collect() }
    }

    pub fn start(
        &self,
        child: &ChildSetup,
        ruleset: Option<BorrowedFd>,
        footprint: &mut Footprint,
    ) -> io::Result<Pid> {
        let launch = child.launch;
        let words = launch.words.iter().map(|word| Ok(CString::new(word.as_bytes())?));
        let words: Vec<CString> = words.collect::<io::Result<_>>()?;
        let added = launch.env.iter().map(|(name, value)| env_entry(name.as_ref(), value));
        let added: Vec<CString> = added.collect::<io::Result<_>>()?;
        let is_replaced = |entry: &CString| {
            let rest = |name: &String| entry.as_bytes().strip_prefix(name.as_bytes());
            launch.env.iter().any(|(name, _)| rest(name).is_some_and(|rest| rest.starts_with(b"=")))
        };
        let inherited = self.inherited_env.iter().filter(|entry| !is_replaced(entry));
        let mut plan = ExecPlan {
            child,
            folder: &CString::new(launch.folder.as_bytes())?,
            words: null_terminated(&words),
            env: null_terminated(inherited.chain(&added)),
            ruleset,
            error: None,
        };

        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
        let stack_top = stack.as_mut_ptr_range().end.cast();
        // This comes last, so that the code above does not count in the child's peak memory.
        footprint.trim();
        // SAFETY: the child has an aligned stack of its own, and this thread is suspended
        // until the child has called `exec` or ended. So `plan` has one user at a time.
        let pid = unsafe { libc::clone(run_child, stack_top, flags, (&raw mut plan).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        if let Some(error) = plan.error {
            rustix::process::waitpid(Some(pid), WaitOptions::empty())?;
            return Err(error);
        }
        Ok(pid)
    }
}

extern "C" fn run_child(plan: *mut c_void) -> c_int {
    // SAFETY: `start` passes its `ExecPlan`, and leaves it alone for as long as this runs.
    let plan = unsafe { &mut *plan.cast::<ExecPlan>() };
    let Err(error) = plan.exec();
    plan.error = Some(error);
    127
}

impl ExecPlan<'_> {
    /// Runs in the child. It shares the spawner's memory, so it must not allocate or take a lock.
    fn exec(&mut self) -> io::Result<Infallible> {
        let [input, output, errors] = self.child.streams;
        rustix::stdio::dup2_stdin(input)?;
        rustix::stdio::dup2_stdout(output)?;
        rustix::stdio::dup2_stderr(errors)?;
        rustix::process::setpgid(None, None)?;
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let tag = c_long::from(START_TAG);
        // SAFETY: the call only reads the string, which lives in `start`'s frame.
        checked(unsafe { libc::syscall(libc::SYS_chdir, self.folder.as_ptr(), 0, 0, tag) })?;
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
                tag,
            )
        };
        Err(io::Error::last_os_error())
    }
}

fn env_entry(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn null_terminated<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
