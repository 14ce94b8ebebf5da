//! The names that identify a solver or a result.

use serde::{Deserialize, Serialize};

/// The names of a problem, a solver and a case. `TestKey<&str>` borrows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestKey<S = String> {
    pub problem: S,
    pub solver: S,
    pub case: S,
}
