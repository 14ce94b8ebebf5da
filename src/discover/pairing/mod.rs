//! Pairs inputs with answers, from their paths alone.
//!
//! A path is split into *role words*, which say what a file contains, and the rest, its *identity*:
//!
//! ```text
//! path            identity   role words
//! big1.in         big 1      in
//! out/big-1.txt   big 1      out
//! big2.ans        big 2      ans
//! ```
//!
//! The first two pair: their identities are equal, one has an input word, and the other an answer
//! word. If several inputs fit an answer, the closest gets it (`pair`). The third is an answer
//! without an input (`unpaired`).
//!
//! A folder may have 100,000 cases. So `X.in` beside `X.out` skips all this (`fast_path`). Names
//! that differ only in their numbers are split and compared once (`patterns`).

mod answer_path;
mod by_rule;
mod exclude_line;
mod fast_path;
mod pair;
mod paired;
mod patterns;
#[cfg(test)]
mod tests;
mod unpaired;
mod words;

pub use answer_path::answer_path;
pub use by_rule::{pair_by_rule, without_leading_zeros};
pub use exclude_line::ExcludeLines;
pub use pair::pair;
pub use paired::{Paired, Pairing};
pub use unpaired::is_prose_or_build_file;
pub use words::{
    FileRole, identity_words, is_first_choice, is_role_folder, role_of_name, role_of_path, words,
};
