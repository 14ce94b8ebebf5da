//! Applies the paths and filters of the command line.

pub mod filter;
pub mod scope;
pub mod selection;
