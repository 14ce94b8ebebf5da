//! JSON values: the arguments and results of functions, and what `--match json` compares.
//!
//! `serde_json` does not do here. Cases are also written as in a statement or as Python prints
//! them, and an integer of any length must stay exact.

mod data;
mod parser;

pub use data::{Argument, Value};
pub use parser::{parse_answer, parse_arguments, parse_json};
