//! Files and paths: bounded reads, atomic writes, and paths as messages show them.

mod paths;
mod read;
mod search;
mod stamp;
mod write;

pub use paths::{
    absolute, archive_of, cache_folder, extension, extension_bytes, file_name, file_stem,
    from_here, header_folder, is_under, shell_path, shell_word, show_as_unpacked, shown, slashed,
    split_path,
};
pub use read::{
    check_file, is_present, open_regular, open_without_waiting, read_bytes, read_text,
    read_text_within, too_large,
};
pub use search::contains_bytes;
pub use stamp::Stamp;
pub use write::{replace, sibling, touch, write_new};
