//! Makes a waiting call start again with another path.
//!
//! The broker cannot do `execve` or `chdir` for a program, or wait for a named pipe. So it stops the
//! thread with `ptrace`, and changes the call's argument. Landlock then checks the new path like any
//! other. This is slow, and some systems forbid it, so it is only for what the broker cannot do.
//!
//! The argument's register keeps its new value after the call. The C library does not notice, since
//! its functions for these calls return at once.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use libc::{c_long, user_regs_struct};
use rustix::io::Errno;

use crate::exec::linux::caller::Caller;
use crate::exec::linux::errno::checked;
use crate::exec::linux::notifications::Reply;

/// The kernel's own result for a call that must start again after its thread was stopped.
const ERESTARTNOINTR: i32 = 513;
/// The bytes below the stack pointer that a function may still be using.
const RED_ZONE: u64 = 128;
/// How long a thread gets to stop. It needs only to be scheduled once.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// Replies to the call, which then comes again with `path` in the place of the one at `address`.
pub fn with_path(caller: &Caller, address: u64, path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    ptrace(caller, libc::PTRACE_SEIZE as _)?;
    ptrace(caller, libc::PTRACE_INTERRUPT as _)?;
    // Before Linux 5.19, the interrupt has ended the wait already.
    let restart = Reply::Fail(Errno::from_raw_os_error(ERESTARTNOINTR));
    let _ = caller.notifications.reply(caller.id, restart);
    let result = replace_argument(caller, address, path.as_bytes_with_nul());
    ptrace(caller, libc::PTRACE_DETACH as _)?;
    result
}

fn replace_argument(caller: &Caller, address: u64, text: &[u8]) -> io::Result<()> {
    // SAFETY: the structure has only integers, for which zeros are valid.
    let mut registers: user_regs_struct = unsafe { std::mem::zeroed() };
    // The spawner's main thread may take the news that it has stopped, so this asks until it has.
    let started = Instant::now();
    while let Err(error) = transfer(caller, libc::PTRACE_GETREGSET as _, &mut registers) {
        if started.elapsed() > STOP_TIMEOUT || !caller.link_to(libc::AT_FDCWD).exists() {
            return Err(error);
        }
        std::thread::sleep(Duration::from_micros(50));
    }
    #[cfg(target_arch = "x86_64")]
    let (arguments, stack) =
        ([&mut registers.rdi, &mut registers.rsi, &mut registers.rdx], registers.rsp);
    #[cfg(target_arch = "aarch64")]
    let (arguments, stack) = (&mut registers.regs[..3], registers.sp);
    // A signal may have taken the thread out of the call before it was stopped.
    let Some(argument) = arguments.into_iter().find(|argument| **argument == address) else {
        return Ok(());
    };
    *argument = stack.wrapping_sub(RED_ZONE + text.len() as u64);
    caller.write(*argument, text)?;
    transfer(caller, libc::PTRACE_SETREGSET as _, &mut registers)
}

/// Reads or writes the registers of the stopped thread.
fn transfer(caller: &Caller, request: c_long, registers: &mut user_regs_struct) -> io::Result<()> {
    let iov_base = (&raw mut *registers).cast();
    let mut buffer = libc::iovec { iov_base, iov_len: size_of::<user_regs_struct>() };
    // SAFETY: the kernel uses only `buffer` and the registers that it points to.
    checked(unsafe {
        libc::syscall(
            libc::SYS_ptrace,
            request,
            caller.thread,
            libc::NT_PRSTATUS as usize,
            &mut buffer,
        )
    })?;
    Ok(())
}

/// Makes a request that has no arguments.
fn ptrace(caller: &Caller, request: c_long) -> io::Result<()> {
    // SAFETY: the call takes only integers.
    checked(unsafe { libc::syscall(libc::SYS_ptrace, request, caller.thread, 0usize, 0usize) })?;
    Ok(())
}
