//! Lists folders, and records what is skipped or cannot be read.

pub mod gaps;
mod links;
pub mod log;
pub mod tree;
