//! `ojrun watch`.

mod watcher;

pub use watcher::Watcher;
