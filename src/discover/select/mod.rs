//! Applies the paths and filters of the command line.

pub mod filter;
pub mod languages;
pub mod scope;
pub mod selection;
pub mod targets;
