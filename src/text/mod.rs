//! Text as people store it, sort it and read it.

mod constants;
mod encoding;
mod escape;
mod files;
mod order;
mod paths;
pub mod store;
mod words;

pub use constants::{length_with_constants, with_constants};
pub use encoding::{Mark, Quirks, ReadFrom, clean_text, read_up_to, unix_lines};
pub use escape::{escape, escape_lines, last_line, quoted};
pub use files::{
    check_file, is_present, open_regular, open_without_waiting, read_bytes, read_text,
    read_text_within, too_large,
};
pub use order::{natural, sort_naturally};
pub use paths::{
    absolute, cache_folder, extension, file_name, file_stem, header_folder, is_under, shell_path,
    shell_word, show_as_unpacked, shown, slashed, split_path,
};
pub use words::{about, counted, did_you_mean, listed, split_words};
