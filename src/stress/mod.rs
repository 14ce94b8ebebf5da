//! Searches generated inputs for one that breaks a solver, and makes that one small.

mod reduce;
mod reference;
mod rig;
pub mod save;
mod search;
mod seeds;
mod slowest;
mod vetting;

pub use reduce::{Reduction, reduce};
pub use reference::ReferenceTest;
pub use rig::{Find, Rig, Roles, Tools};
pub use search::{Effort, Search, Tally};
pub use seeds::{Seeds, parse_sizes};
pub use slowest::slowest;
