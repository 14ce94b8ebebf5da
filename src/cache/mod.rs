//! Keeps work for later runs, and decides when it is still valid.
//!
//! One rule covers builds, generated cases, results and toolchains. Earlier work is reused only if
//! its [`Fingerprint`], which covers what is known beforehand, is the same, and if its [`Inputs`],
//! the files that it was seen to use, are unchanged. Both compare contents, not times.

mod builds;
mod class_folder;
mod digests;
mod facts;
mod file_state;
mod fingerprint;
pub mod gc;
mod inputs;
mod interpreters;
pub mod journal;
mod memo;
mod recall;
mod report_paths;
mod root;
mod run_inputs;
mod start_ups;
mod store;
pub mod test_fingerprint;
mod tool_folders;
mod tracker;

pub use builds::{CachedFolder, get, get_or_fill, get_or_make, lock_folder};
pub use class_folder::{ClassFolder, without_class_folder};
pub use facts::Facts;
pub use fingerprint::Fingerprint;
pub use inputs::{Inputs, LookUps};
pub use recall::{recall, remember};
pub use root::Root;
pub use run_inputs::RunInputs;
pub use store::Cache;
