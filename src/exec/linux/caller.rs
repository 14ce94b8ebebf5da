//! A thread that waits in a system call: its arguments, its memory and its descriptors.

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use libc::{c_long, seccomp_notif};
use memchr::memchr;
use rustix::fs::Mode;
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::errno::checked;
use super::notifications::Notifications;
use super::seccomp;

pub struct Caller<'a> {
    pub thread: u32,
    /// The number of the call. `None` if it has the numbering of another architecture.
    pub number: Option<c_long>,
    pub arguments: [u64; 6],
    /// What a reply is sent with, and through.
    pub id: u64,
    pub notifications: &'a Arc<Notifications>,
}

impl<'a> Caller<'a> {
    pub fn new(call: &seccomp_notif, notifications: &'a Arc<Notifications>) -> Self {
        let number = seccomp::is_native(&call.data).then_some(call.data.nr.into());
        Self { thread: call.pid, number, arguments: call.data.args, id: call.id, notifications }
    }

    pub fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<()> {
        let local = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: buffer.len() };
        // SAFETY: the kernel writes only to `buffer`, and checks the other process's address itself.
        checked(unsafe { libc::process_vm_readv(self.thread as i32, &local, 1, &remote, 1, 0) })?;
        Ok(())
    }

    pub fn read_string(&self, mut address: u64) -> io::Result<OsString> {
        // A piece never crosses into the next page, which may not be mapped.
        const PIECE: u64 = 256;
        let mut text = Vec::new();
        while text.len() < libc::PATH_MAX as usize {
            let mut buffer = [0; PIECE as usize];
            let piece = &mut buffer[..(PIECE - address % PIECE) as usize];
            self.read(address, piece)?;
            if let Some(end) = memchr(0, piece) {
                text.extend(&piece[..end]);
                break;
            }
            text.extend(&*piece);
            address += piece.len() as u64;
        }
        Ok(OsString::from_vec(text))
    }

    /// Copies the bytes of a value to the caller's memory.
    pub fn write<T: ?Sized>(&self, address: u64, value: &T) -> io::Result<()> {
        let length = size_of_val(value);
        let local = libc::iovec { iov_base: (&raw const *value) as *mut _, iov_len: length };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: length };
        // SAFETY: the kernel only reads `value`, and checks the other process's address itself.
        checked(unsafe { libc::process_vm_writev(self.thread as i32, &local, 1, &remote, 1, 0) })?;
        Ok(())
    }

    /// The link to what a descriptor refers to. `AT_FDCWD` is the working folder.
    pub fn link_to(&self, descriptor: i32) -> PathBuf {
        if descriptor == libc::AT_FDCWD {
            format!("/proc/{}/cwd", self.thread).into()
        } else {
            format!("/proc/{}/fd/{descriptor}", self.thread).into()
        }
    }

    /// A copy of one of the caller's descriptors.
    pub fn copy_descriptor(&self, descriptor: i32) -> io::Result<OwnedFd> {
        let process = Pid::from_raw(self.status("Tgid:", 10)?).ok_or(io::ErrorKind::NotFound)?;
        let process = pidfd_open(process, PidfdFlags::empty())?;
        Ok(pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?)
    }

    pub fn umask(&self) -> io::Result<Mode> {
        Ok(Mode::from_bits_truncate(self.status("Umask:", 8)? as u32))
    }

    fn status(&self, key: &str, radix: u32) -> io::Result<i32> {
        let status = fs::read(format!("/proc/{}/status", self.thread))?;
        let status = String::from_utf8_lossy(&status);
        let value = status.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
        i32::from_str_radix(value.trim(), radix).map_err(io::Error::other)
    }
}
