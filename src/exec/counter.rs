//! The two ways to count the instructions that a program executes.

use std::path::Path;

use anyhow::{Context, Result};
use rustix::process::{Pid, getpid};

use super::current_platform::platform;
use super::launch::Launch;
use super::platform::HardwareCounter;
use super::scratch::Folder;
use super::valgrind::{self, Profile, Valgrind};

#[derive(Clone)]
pub enum Counter {
    /// The processor's own counter.
    Hardware,
    Valgrind(Valgrind),
}

/// The count of a program that has been started.
pub(super) enum Count {
    Hardware(Box<dyn HardwareCounter>),
    /// The folder for Valgrind's files.
    Valgrind(Folder),
}

impl Counter {
    /// The processor's counter, if this machine has one that this user may read.
    pub fn hardware() -> Option<Self> {
        platform().instruction_counter(getpid()).ok().map(|_| Self::Hardware)
    }

    pub fn valgrind(program: &Path, simulates: bool) -> Self {
        Self::Valgrind(Valgrind { program: program.into(), simulates })
    }

    /// Prepares to count the spawner's next program. Returns how to start that.
    pub(super) fn start(
        &self,
        launch: &Launch,
        spawner: Pid,
        folder: Folder,
    ) -> Result<(Launch, Count)> {
        Ok(match self {
            Self::Hardware => {
                let counter = platform().instruction_counter(spawner);
                let counter = counter.context("cannot open the processor's instruction counter")?;
                (Launch { may_start_warm: false, ..launch.clone() }, Count::Hardware(counter))
            }
            Self::Valgrind(valgrind) => {
                (valgrind.wrap(launch, folder.path()), Count::Valgrind(folder))
            }
        })
    }
}

impl Count {
    /// The total of a program that has ended, and its functions' parts where those are known.
    /// A program that was killed may have no total.
    pub fn finish(self) -> Result<(Option<u64>, Profile)> {
        match self {
            Self::Hardware(mut counter) => Ok((Some(counter.total()?), Profile::new())),
            Self::Valgrind(folder) => {
                let profile = valgrind::read_profile(folder.path())?;
                let sum =
                    |profile: &Profile| profile.values().copied().fold(0, u64::saturating_add);
                Ok((profile.as_ref().map(sum), profile.unwrap_or_default()))
            }
        }
    }
}
