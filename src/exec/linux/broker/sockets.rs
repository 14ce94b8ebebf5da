//! Lets a program's processes talk through Unix sockets in its own folders, as process pools do.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rustix::io::Errno;
use rustix::net::SocketAddrUnix;

use super::own_files::OwnFiles;
use super::private_tmp::PrivateTmp;
use super::refusal::Refusal;
use crate::exec::linux::caller::Caller;
use crate::exec::linux::notifications::Reply;
use crate::model::Limits;

/// Lets Landlock decide on the socket's file, unless that would have to be a private one.
pub fn bind(caller: &Caller, tmp: &PrivateTmp) -> Result<Reply, Refusal> {
    if socket_path(caller).is_some_and(|path| tmp.would_create(&path)) {
        return Err(Refusal::unsupported("make a socket in /tmp; use $TMPDIR instead"));
    }
    Ok(Reply::Continue)
}

/// Listens on a socket that has a file. Any process could connect to one with an abstract name.
pub fn listen(caller: &Caller) -> Result<Reply, Refusal> {
    let socket = callers_socket(caller)?;
    let address = SocketAddrUnix::try_from(rustix::net::getsockname(&socket)?)?;
    if address.path_bytes().is_none() {
        return Err(Refusal::unsupported("listen on a socket with an abstract name"));
    }
    rustix::net::listen(&socket, caller.arguments[1] as i32)?;
    Ok(Reply::Return(0))
}

/// Connects to a socket whose file is the program's own.
pub fn connect(caller: &Caller, own: &OwnFiles) -> Result<Reply, Refusal> {
    static PENDING: AtomicUsize = AtomicUsize::new(0);

    let path = socket_path(caller).ok_or(Refusal::NotOwn)?;
    let file = own.file(&caller.link_to(libc::AT_FDCWD).join(path), true)?;
    let socket = callers_socket(caller)?;
    if PENDING.load(Ordering::Relaxed) >= Limits::STRICT_THREADS {
        return Err(Errno::AGAIN.into());
    }
    // It waits while the other end has too many connections to accept, so it gets its own thread.
    let id = caller.id;
    let notifications = caller.notifications.clone();
    thread::Builder::new().stack_size(64 << 10).spawn(move || {
        PENDING.fetch_add(1, Ordering::Relaxed);
        let address = SocketAddrUnix::new(file.path());
        let result = address.and_then(|address| rustix::net::connect(&socket, &address));
        PENDING.fetch_sub(1, Ordering::Relaxed);
        let _ = notifications.reply(id, result.map_or_else(Reply::Fail, |()| Reply::Return(0)));
    })?;
    Ok(Reply::Wait)
}

fn callers_socket(caller: &Caller) -> Result<OwnedFd, Refusal> {
    caller.copy_descriptor(caller.arguments[0] as i32).map_err(|error| {
        Refusal::if_forbidden(error, "use a Unix socket on a system that forbids `pidfd_getfd`")
    })
}

/// The path in the address that `bind` or `connect` is given, if it has one.
fn socket_path(caller: &Caller) -> Option<PathBuf> {
    let mut address = [0; size_of::<libc::sockaddr_un>()];
    let address = address.get_mut(..caller.arguments[2] as u32 as usize)?;
    caller.read(caller.arguments[1], address).ok()?;
    let (family, name) = address.split_first_chunk()?;
    let path = name.split(|&byte| byte == 0).next()?;
    let is_unix = i32::from(libc::sa_family_t::from_ne_bytes(*family)) == libc::AF_UNIX;
    (is_unix && !path.is_empty()).then(|| OsStr::from_bytes(path).into())
}
