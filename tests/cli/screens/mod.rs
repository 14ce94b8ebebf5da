//! Snapshots of whole screens and whole reports.
//!
//! After changing some output on purpose, run `INSTA_UPDATE=always cargo test --test cli screens`
//! and read the difference in `snapshots/`.

mod commands;
mod errors;
mod failures;
mod help;
mod layouts;
mod masks;
mod packages;
mod regressions;
mod reports;
mod setters;
mod summaries;
mod terminal;
mod widths;
