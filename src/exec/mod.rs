//! Runs programs under limits and reports facts about them.
//!
//! Each worker has a [`Runner`], which hands programs to a spawner: this same binary, started once
//! more, with no test data. A child's peak memory starts at its parent's size, so
//! the parent has to be small; and the spawner outlives a killed harness to end what it started.
#![allow(unsafe_code)]

mod cancel;
mod descriptors;
mod environment;
mod fifos;
mod host;
mod interactive;
mod ipc;
mod launch;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
mod observation;
mod platform;
mod portable;
mod reap;
mod relay;
mod rlimits;
mod runner;
mod scratch;
pub mod spawner;
mod spawner_handle;
mod streams;
mod supervise;
mod ulimits;

use std::sync::LazyLock;

pub use cancel::Cancel;
pub use descriptors::is_inherited_for_writing;
pub use environment::inherited_environment;
pub use fifos::Fifos;
pub use host::{
    Host, available_cores, host_name, missing_features, physical_cores, processor_features,
};
pub use interactive::{Party, run_interactive};
pub use launch::{Access, Launch, Role};
pub use observation::{FileUse, Observation, Operation};
use platform::Platform;
pub use relay::Transcript;
pub use runner::{Finished, Runner, anonymous_file};
pub use scratch::{Folder, is_disk_full, remove_folder};
pub use ulimits::ulimit_in_errors;

/// The system's own way of running programs, or the one that any Unix has.
fn platform() -> &'static dyn Platform {
    static CHOSEN: LazyLock<&dyn Platform> = LazyLock::new(|| {
        #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
        if std::env::var_os("OJRUN_PORTABLE").is_none() && linux::Linux::is_usable() {
            return &linux::Linux;
        }
        &portable::Portable
    });
    *CHOSEN
}
