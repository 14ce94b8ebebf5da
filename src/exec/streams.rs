//! The spawner's own copies of a running program's streams.

use std::os::fd::OwnedFd;

use rustix::fs::fstat;

pub struct Streams {
    /// In a dialogue, the partner sees the end of its input only once this is closed too. That
    /// happens after the program's exit has been timed, so a cause always comes before its effect.
    pub output: Option<OwnedFd>,
    pub errors: OwnedFd,
    pub leash: Option<OwnedFd>,
    pub seems_closed: bool,
}

impl Streams {
    /// Of output and errors.
    pub fn lengths(&self) -> (u64, u64) {
        let length = |file: &OwnedFd| fstat(file).map_or(0, |status| status.st_size as u64);
        let output = self.output.as_ref().filter(|_| self.leash.is_none());
        (output.map_or(0, length), length(&self.errors))
    }

    /// Lets the partner see it when a program closes its output and lives on.
    pub fn pass_on_closing(&mut self, has_closed: impl FnOnce(u64) -> bool) {
        let pipe = self.output.as_ref().filter(|_| self.leash.is_some());
        let Some(Ok(status)) = pipe.map(fstat) else { return };
        // A program that is just exiting looks the same, but not twice in a row.
        let seemed_closed = std::mem::replace(&mut self.seems_closed, has_closed(status.st_ino));
        if seemed_closed && self.seems_closed {
            self.output = None;
        }
    }
}
