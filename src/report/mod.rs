//! Records as people and programs read them.

mod console;
pub mod csv;
mod destination;
mod failure;
pub mod listing;
mod live;
mod style;
pub mod summary;
mod table;

pub use console::Console;
pub use destination::Destination;
pub use live::Live;
pub use table::Table;

use crate::model::Record;

/// The rows of one run, with what they all share.
pub struct Report<'a> {
    pub records: &'a [Record],
    pub host: &'a str,
    pub job: &'a str,
}
