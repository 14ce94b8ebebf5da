//! Reaps child processes, and reads the time and memory that each one used.

use std::mem::MaybeUninit;
use std::time::Duration;

use rustix::process::Pid;

use crate::model::Exit;

pub enum Reaped {
    /// A child that has ended.
    Child {
        pid: Pid,
        exit: Exit,
        cpu: Duration,
        system: Duration,
        page_faults: u64,
        peak_memory: u64,
    },
    /// There are children, and none has ended.
    NotYet,
    /// There are no children left.
    NoChildren,
}

pub fn reap(wait: bool) -> Reaped {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    let options = if wait { 0 } else { libc::WNOHANG };
    // SAFETY: both pointers lead to live locals, and an all-zero `rusage` is a valid one. No safe
    // wrapper returns the usage of a single child.
    let (result, usage) =
        unsafe { (libc::wait4(-1, &mut status, options, usage.as_mut_ptr()), usage.assume_init()) };
    let Some(pid) = Pid::from_raw(result.max(0)) else {
        let is_childless =
            result < 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
        return if is_childless { Reaped::NoChildren } else { Reaped::NotYet };
    };
    // The sandbox traces a process for a moment to redirect a call, and that is reported here too.
    if libc::WIFSTOPPED(status) {
        return reap(wait);
    }
    let exit = if libc::WIFSIGNALED(status) {
        Exit::Signal(libc::WTERMSIG(status))
    } else {
        Exit::Code(libc::WEXITSTATUS(status))
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let memory_unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let system = time(usage.ru_stime);
    let page_faults = (usage.ru_minflt + usage.ru_majflt) as u64;
    Reaped::Child {
        pid,
        exit,
        cpu: time(usage.ru_utime) + system,
        system,
        page_faults,
        peak_memory: usage.ru_maxrss as u64 * memory_unit,
    }
}
