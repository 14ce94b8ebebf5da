//! Data sets of problems and generated samples, which `ojrun eval` reads from JSON Lines.
//!
//! To add a shape, write one file that exports a `SHAPE`, and list it in `SHAPES` in `index.rs`.

mod apps;
mod fence;
mod humaneval;
mod index;
mod leetcode_dataset;
mod livecodebench;
mod pickled;
mod record;
mod record_file;
mod shape;

pub use fence::code_in;
pub use index::{DataSet, Sample};
pub use shape::{CaseText, Tests};
