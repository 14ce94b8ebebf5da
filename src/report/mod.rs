//! Terminal output and report files. Each `Format` has a file of its own here.

pub mod by_case;
pub mod class;
mod console;
mod csv;
mod csv_cell;
mod destination;
pub mod evaluation;
pub mod failure;
mod format;
pub mod github;
mod grades;
pub mod history;
mod html;
mod json;
mod junit;
pub mod listing;
mod live;
mod markdown;
pub mod ranking;
mod ratios;
mod run_columns;
pub mod scores;
pub mod shareable;
pub mod stored;
pub mod style;
pub mod summary;
mod table;

pub use console::{Console, show_diagnostic};
pub use destination::Destination;
pub use format::Format;
pub use live::{LiveOutput, Verbosity};
pub use table::Table;
