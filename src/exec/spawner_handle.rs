//! A runner's handle on a spawner process.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};
use rustix::process::Pid;

use super::cancel::Cancel;
use super::current_platform::platform;
use super::ipc::Channel;
use super::launch::Confinement;
use super::spawner;

pub struct Spawner {
    process: Child,
    pub channel: Channel,
}

impl Spawner {
    /// Starts the process. It cannot be used until `ready` has returned.
    pub fn start(confinement: &Confinement, cancel: &Cancel) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(platform().own_executable()?)
            .arg0(spawner::NAME)
            .stdin(OwnedFd::from(theirs))
            .stdout(cancel.watched_end()?)
            .stderr(Stdio::null())
            .spawn()?;
        let mut spawner = Self { process, channel: Channel::new(ours) };
        spawner.channel.send(confinement, &[])?;
        Ok(spawner)
    }

    pub fn ready(mut self) -> Result<Self> {
        let (ready, _) = self.channel.receive::<Result<(), String>>()?;
        ready.map_err(|message| anyhow!(message))?;
        Ok(self)
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}
