//! Messages between a runner and its spawner: a length, a body, and perhaps open files.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER: usize = size_of::<u32>();
const FILES_SPACE: usize = rustix::cmsg_space!(ScmRights(4));
/// Flags that keep programs from inheriting received files. Other systems need extra calls.
#[cfg(target_os = "linux")]
const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();

/// One end of the socket. The two ends take turns, so a read never runs into the next message.
pub struct Channel {
    socket: UnixStream,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self { socket, buffer: Vec::new() }
    }

    pub fn send(&mut self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        self.buffer.clear();
        self.buffer.extend([0; HEADER]);
        postcard::to_io(message, &mut self.buffer).map_err(io::Error::other)?;
        let length = self.buffer.len() as u32;
        self.buffer[..HEADER].copy_from_slice(&length.to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); FILES_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }
        let body = [IoSlice::new(&self.buffer)];
        let sent =
            retry_on_intr(|| sendmsg(&self.socket, &body, &mut control, SendFlags::empty()))?;
        self.socket.write_all(&self.buffer[sent..])
    }

    /// Waits for a message. Fails with `UnexpectedEof` if the other end is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        self.buffer.resize(4096, 0);
        let mut space = [MaybeUninit::uninit(); FILES_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut body = [IoSliceMut::new(&mut self.buffer)];
        let received =
            retry_on_intr(|| recvmsg(&self.socket, &mut body, &mut control, RECEIVE_FLAGS))?.bytes;
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                files.extend(rights);
            }
        }
        if RECEIVE_FLAGS.is_empty() {
            for file in &files {
                fcntl_setfd(file, FdFlags::CLOEXEC)?;
            }
        }

        let header = self.buffer[..received].first_chunk().ok_or(io::ErrorKind::UnexpectedEof)?;
        let length = u32::from_ne_bytes(*header) as usize;
        self.buffer.resize(length.max(received), 0);
        self.socket.read_exact(&mut self.buffer[received..])?;
        Ok((postcard::from_bytes(&self.buffer[HEADER..]).map_err(io::Error::other)?, files))
    }

    /// The socket, which becomes readable when a message arrives.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn close(&self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
    }
}
