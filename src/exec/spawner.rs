//! The spawner's main loop: takes requests on standard input until ojrun is gone.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use anyhow::{Result, anyhow};

use super::current_platform::platform;
use super::ipc::Channel;
use super::launch::{Confinement, Launch};
use super::supervise::{Outcome, Supervisor};
use super::warm::WarmStart;

/// The program name under which this binary is a spawner. `pkill ojrun` does not match it, so
/// the spawner can still clean up.
pub const NAME: &str = "oj-spawner";

pub(super) type SpawnerReply = Result<Outcome, String>;

pub fn serve() -> io::Result<()> {
    close_inherited_files();
    let mut channel = Channel::new(UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?));
    let (confinement, _) = channel.receive()?;
    let mut supervisor = match set_up(confinement) {
        Ok(supervisor) => supervisor,
        Err(error) => return channel.send(&Err::<(), _>(format!("{error:#}")), &[]),
    };
    channel.send(&Ok::<(), String>(()), &[])?;
    loop {
        let ((launch, warm_start), mut files) = channel.receive::<(Launch, Option<WarmStart>)>()?;
        let stop_pipe = if files.len() > 3 { files.pop() } else { None };
        let streams =
            <[OwnedFd; 3]>::try_from(files).map_err(|_| anyhow!("too few file descriptors"));
        let outcome = streams
            .and_then(|streams| supervisor.run(&launch, warm_start.as_ref(), streams, stop_pipe));
        let reply: SpawnerReply = outcome.map_err(|error| format!("{error:#}"));
        channel.send(&reply, &[])?;
    }
}

fn set_up(confinement: Confinement) -> Result<Supervisor> {
    // Ctrl-C then reaches only ojrun, and no program can get at the terminal.
    rustix::process::setsid()?;
    Supervisor::new(|| platform().become_spawner(NAME, &confinement))
}

/// Files that the user's shell left open would otherwise reach solvers, past any sandbox.
fn close_inherited_files() {
    let entries = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: this process has opened nothing yet, so no object owns these descriptors.
        unsafe { libc::close(number) };
    }
}
