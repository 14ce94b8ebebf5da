//! Text as people store it, sort it and read it.

mod constants;
mod encoding;
mod english;
mod escape;
mod order;

pub use constants::{length_with_constants, with_constants};
pub use encoding::{Bom, Conversion, ReadFrom, clean_text, read_up_to, unix_lines};
pub use english::{counted, did_you_mean, listed, problem_prefix, split_words};
pub use escape::{escape, escape_lines, last_line, quoted};
pub use order::{natural, sort_naturally};
