//! What the formats have in common: what a reader is given, what it returns, and its tools.

pub mod cargo;
pub mod checks;
pub mod dependencies;
pub mod executable;
pub mod file_tree;
pub mod flags;
pub mod format;
pub mod graders;
pub mod key_warnings;
pub mod listed;
pub mod package_dir;
pub mod samples;
pub mod short_name;
pub mod solver_rules;
pub mod spec;
pub mod xml;
pub mod yaml;
