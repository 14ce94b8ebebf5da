//! Lists folders, and records what is skipped or cannot be read.

mod case_extras;
mod entries;
mod folder_cache;
mod gaps;
mod links;
mod log;
mod script_files;
mod tree;
mod unsearched;

pub use case_extras::extra_extensions;
pub use folder_cache::FolderCache;
pub use gaps::{Gap, is_dependency, is_settings_file, with_first_gap};
pub use log::Log;
pub use tree::{FOLDER_TAGS, OUTPUTS_TAG, Tree, is_empty_file, is_too_deep, is_tools_folder};
