//! Runs programs under limits and reports facts about them.
//!
//! Each worker has a [`Runner`], which hands programs to a *spawner*: a second process of this same
//! binary that holds no test data. There are two reasons. A child's peak memory starts at its
//! parent's size, so the parent must be small. And if ojrun is killed, the spawner survives to kill
//! what it started.
//!
//! One run passes through `runner` and `ipc` to `spawner` and `supervise`. Everything that depends
//! on the system is behind the traits in `platform`, which `linux` and `portable` implement.
#![allow(unsafe_code)]

mod cancel;
mod counter;
mod current_platform;
mod descriptors;
mod environment;
mod fifos;
mod heap;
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
mod valgrind;
mod warm;

pub use cancel::Cancel;
pub use counter::Counter;
pub use descriptors::is_inherited_for_writing;
pub use environment::inherited_environment;
pub use fifos::Fifos;
pub use heap::use_huge_pages;
pub use host::{
    Host, available_cores, host_name, lacks_broker, missing_features, physical_cores,
    processor_features, reload,
};
pub use interactive::{InteractiveProgram, run_interactive};
pub use launch::{Access, Launch, Role};
pub use observation::{FileUse, Observation, Operation};
pub use relay::Transcript;
pub use runner::{Finished, Runner, anonymous_file};
pub use scratch::{Folder, is_disk_full, remove_folder};
pub use ulimits::ulimit_in_errors;
pub use valgrind::Profile;
pub use warm::WarmPolicy;
