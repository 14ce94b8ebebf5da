//! Searches generated inputs for one that breaks a solver, and makes that one small.

mod harness;
pub mod messages;
mod reduce;
mod reference;
mod sanity;
pub mod save;
mod search;
mod seeds;
mod slowest;

pub use harness::{Counterexample, Harness, Roles, Tools};
pub use reduce::{Reduction, reduce};
pub use reference::ReferenceTest;
pub use search::{Effort, Search};
pub use seeds::{Seeds, parse_sizes};
pub use slowest::slowest;
