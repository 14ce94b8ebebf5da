//! Reads CSV and JSON reports back, and merges them.

mod merge;
mod read;
mod spreadsheet;
#[cfg(test)]
mod tests;

pub use merge::Merger;
pub use read::{read, read_even_if_empty};

// These two remain only until `cli/outputs.rs` calls `Format::write`.
pub use super::json;
pub mod csv {
    pub use crate::report::csv::write;
    pub use crate::report::grades::write as write_grades;
    pub use crate::report::ratios::write as write_ratios;
}
