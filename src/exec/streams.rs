//! The spawner's own copies of a running program's streams.

use std::os::fd::OwnedFd;

use rustix::fs::fstat;

pub struct Streams {
    /// Its output. In an interaction, the other program sees the end of its input only once this
    /// copy is closed too. That happens after the exit is timed, so a cause precedes its effect.
    pub output: Option<OwnedFd>,
    pub errors: OwnedFd,
    /// A pipe that the runner closes to stop the program. Only an interaction has one.
    pub stop_pipe: Option<OwnedFd>,
    pub seems_closed: bool,
}

impl Streams {
    /// The lengths of the output and the errors. The output of an interaction counts as empty.
    pub fn lengths(&self) -> (u64, u64) {
        let length = |file: &OwnedFd| fstat(file).map_or(0, |status| status.st_size as u64);
        match (&self.output, &self.stop_pipe) {
            (Some(output), None) => (length(output), length(&self.errors)),
            _ => (0, length(&self.errors)),
        }
    }

    /// Closes this copy of an interaction's output if the program has closed its own and runs on.
    pub fn forward_close(&mut self, has_closed: impl FnOnce(u64) -> bool) {
        let (Some(output), Some(_)) = (&self.output, &self.stop_pipe) else { return };
        let Ok(status) = fstat(output) else { return };
        // A program that is just exiting looks the same, but not twice in a row.
        let seemed_closed = std::mem::replace(&mut self.seems_closed, has_closed(status.st_ino));
        if seemed_closed && self.seems_closed {
            self.output = None;
        }
    }
}
