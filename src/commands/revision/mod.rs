//! Today's problems as they were at an earlier git revision.
//!
//! The revision is copied into the cache and discovered like any folder, so it has its own cases,
//! answers, checker, settings and headers.

mod checkout;
mod find;
mod git;
mod old_problems;

pub use checkout::Checkout;
pub use find::Revision;
pub use git::Repository;
pub use old_problems::{OldProblems, OldSolver};
