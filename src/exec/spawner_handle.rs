//! The harness's handle on a spawner process.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};

use super::ipc::Channel;
use super::launch::Confinement;
use super::{Cancel, platform, spawner};

pub struct Spawner {
    pub process: Child,
    pub wire: Channel,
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
        let mut spawner = Self { process, wire: Channel::new(ours) };
        spawner.wire.send(confinement, &[])?;
        Ok(spawner)
    }

    pub fn ready(mut self) -> Result<Self> {
        let (ready, _) = self.wire.receive::<Result<(), String>>()?;
        ready.map_err(|message| anyhow!(message))?;
        Ok(self)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        self.wire.close();
        let _ = self.process.wait();
    }
}
