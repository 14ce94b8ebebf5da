//! Reads CSV and JSON reports back, and merges them.

mod merge;
mod read;
mod spreadsheet;
#[cfg(test)]
mod tests;

pub use merge::Merger;
pub use read::{read, read_even_if_empty};
