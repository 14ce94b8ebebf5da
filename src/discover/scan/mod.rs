//! Lists folders, and records what is skipped or cannot be read.

pub mod folder_cache;
pub mod gaps;
mod links;
pub mod log;
pub mod tree;
