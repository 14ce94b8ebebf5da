//! What each command does, once its arguments are resolved. Start reading at `run::run`.

pub mod add;
mod advice;
pub mod bless;
pub mod cache;
pub mod cluster;
pub mod compare;
pub mod doctor;
pub mod eval;
pub mod grade;
pub mod history;
pub mod init;
pub mod list;
pub mod once;
pub mod report;
pub mod run;
pub mod stress;
pub mod watch;

mod conclusion;
mod destinations;
mod gate;
mod keep;
mod named;
mod options;
mod origin;
mod profile;
mod repeat;
mod revision;
mod stages;
mod standard_input;
mod terminal;

pub use options::{GateOptions, ReportOptions, RunOptions};
