//! Keeps work for later runs, and decides when it still holds.
//!
//! One rule covers builds, generated cases, results and toolchains. Earlier work is reused only if
//! its [`Fingerprint`], which covers what is known beforehand, is the same, and if its [`Inputs`],
//! the files that it was seen to use, are unchanged. Both go by content.

mod digests;
mod facts;
mod fingerprint;
pub mod gc;
mod inputs;
pub mod journal;
mod root;
mod run_inputs;
mod store;
pub mod test_fingerprint;
mod tracker;

pub use fingerprint::Fingerprint;
pub use inputs::{Inputs, LookUps};
pub use root::Root;
pub use run_inputs::RunInputs;
pub use store::{Cache, Entry, lock};
