//! A Python interpreter that has started, and that forks once for each program.
//!
//! A request is a datagram of fields with NUL between them, in the order of `Server::request`. The
//! program's three streams and its Landlock ruleset are attached. The server sends its process id
//! when it is ready, and each fork sends its own when it is in the sandbox.

use std::ffi::OsString;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;
use std::{fs, str};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
    sendmsg, socketpair,
};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use crate::exec::linux::tree;
use crate::exec::platform::ChildSetup;
use crate::exec::warm::WarmStart;

const FILES: [(&str, &str); 3] = [
    (MAIN_FILE, include_str!("server.py")),
    ("preloaded.py", include_str!("preloaded.py")),
    ("program.py", include_str!("program.py")),
];
const MAIN_FILE: &str = "server.py";
const LARGEST_REQUEST: usize = 1 << 16;
const REPLY_TIME: Duration = Duration::from_secs(10);

pub struct Server {
    pid: Pid,
    socket: OwnedFd,
    /// Whether it has been reaped, after which its id may be another process's.
    is_reaped: bool,
}

impl Server {
    /// Writes the files that servers run.
    pub fn write_files(folder: &Path) -> io::Result<()> {
        FILES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    }

    /// The words that follow the interpreter and its options.
    pub fn arguments(folder: &Path, start: &WarmStart) -> Vec<OsString> {
        let mut words = vec![folder.join(MAIN_FILE).into()];
        for call in [libc::SYS_clone, libc::SYS_landlock_restrict_self] {
            words.push(call.to_string().into());
        }
        for (name, text) in &start.own_modules {
            words.extend([name.into(), text.into()]);
        }
        words
    }

    /// Has `spawn` start the process with the given standard input, and waits until it is ready.
    pub fn start(tool: &Path, spawn: impl FnOnce(OwnedFd) -> io::Result<Pid>) -> io::Result<Self> {
        let (socket, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let server = Self { pid: spawn(theirs)?, socket, is_reaped: false };
        tree::hide(server.pid);
        // A version manager's launcher may choose another interpreter in another folder.
        let executable = format!("/proc/{}/exe", server.pid);
        if server.receive()? != server.pid || fs::read_link(executable)? != tool.canonicalize()? {
            return Err(io::Error::other("it is not the interpreter itself"));
        }
        Ok(server)
    }

    /// The request for a program. `None` if it is too long, or has a NUL in it.
    pub fn request(
        child: &ChildSetup,
        start: &WarmStart,
        variables: &[&(String, OsString)],
    ) -> Option<Vec<u8>> {
        let ChildSetup { launch, rlimits, .. } = child;
        let numbers =
            [rlimits.file, rlimits.cpu_seconds, variables.len() as u64, start.script as u64];
        let numbers = numbers.map(|number| number.to_string());
        let mut fields = vec![launch.folder.as_bytes(), start.script_folder.as_bytes()];
        fields.extend(numbers.iter().map(String::as_bytes));
        for (name, value) in variables {
            fields.extend([name.as_bytes(), value.as_bytes()]);
        }
        fields.extend(launch.words.iter().map(|word| word.as_bytes()));
        let request = fields.join(&0);
        let has_nul = fields.iter().any(|field| field.contains(&0));
        (request.len() < LARGEST_REQUEST && !has_nul).then_some(request)
    }

    /// Starts a program as a child of this process.
    pub fn fork(&self, request: &[u8], files: &[BorrowedFd]) -> io::Result<Pid> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(files));
        let body = [IoSlice::new(request)];
        retry_on_intr(|| sendmsg(&self.socket, &body, &mut control, SendFlags::NOSIGNAL))?;
        self.receive()
    }

    fn receive(&self) -> io::Result<Pid> {
        // This process's standard output is the socket of `Cancel`.
        let sources = [self.socket.as_fd(), rustix::stdio::stdout()];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let timeout = Timespec::try_from(REPLY_TIME).unwrap_or_default();
        retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        if watched[0].revents().is_empty() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let mut reply = [0; 16];
        let length = retry_on_intr(|| rustix::io::read(&self.socket, &mut reply))?;
        let number = str::from_utf8(&reply[..length]).ok().and_then(|text| text.parse().ok());
        number.and_then(Pid::from_raw).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    /// Notes that the spawner has reaped this process. Returns whether it was the server.
    pub fn note_reaped(&mut self, pid: Pid) -> bool {
        self.is_reaped |= pid == self.pid;
        pid == self.pid
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = kill_process(self.pid, Signal::KILL);
            let _ = retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()));
        }
        tree::unhide(self.pid);
    }
}
