//! Pairs inputs with answers, from names alone.
//!
//! Two files pair when their paths differ only in role words, with input words on the one side and
//! answer words on the other: `1.in` and `1.out`, `in/1.txt` and `out/1.txt`, `01` and `01.a`.

mod forms;
mod lone;
mod naming;
mod pair;
mod paired;
mod plain;
#[cfg(test)]
mod tests;
mod words;

pub use naming::answer_path;
pub use pair::{is_role_folder, pair};
pub use paired::{Paired, Pairing};
