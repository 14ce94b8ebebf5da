//! Records as people and programs read them.

mod console;
mod destination;
pub mod failure;
mod format;
pub mod github;
pub mod html;
pub mod junit;
pub mod listing;
mod live;
pub mod markdown;
pub mod ranking;
pub mod scores;
pub mod stored;
pub mod style;
pub mod summary;
mod table;

pub use console::{Console, show_diagnostic};
pub use destination::Destination;
pub use format::Format;
pub use live::{LiveOutput, Verbosity};
pub use table::Table;
