//! What a set of records amounts to.

mod standing;

pub use standing::{Outcome, Standing, Tolerated};
