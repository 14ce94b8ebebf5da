//! The rules for loose layouts: problems that are in no format, and are found by names alone.

pub mod candidates;
pub mod case_names;
pub mod cases;
mod duplicates;
pub mod problem_dir;
pub mod solvers;
pub mod split;
