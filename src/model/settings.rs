use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// How one problem is judged, after flags, files and defaults have been weighed.
#[derive(Clone, Debug)]
pub struct Settings {
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// `None` lets the answer's size decide.
    pub output_limit: Option<u64>,
    pub comparison: Comparison,
    pub raw_input: bool,
    /// Each of the above as text, for `ojrun list`.
    pub explained: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: &'static str,
    pub value: String,
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Match,
    pub ignore_case: bool,
    /// Absolute or relative to the answer, inclusive.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    /// The same tokens, whatever white space parts them
    #[default]
    Tokens,
    /// The same tokens on each line
    Lines,
    /// The same bytes
    Exact,
}

/// How a checker is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `checker input output answer`; exit 0 accepts, 1 and 2 reject
    #[default]
    Testlib,
    /// `checker input answer feedback/ < output`; exit 42 accepts, 43 rejects
    Kattis,
    /// `checker input answer output`; prints a score from 0 to 1
    Cms,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Sandbox {
    /// Programs may do anything that you may
    Off,
    /// Programs may read anything, but write only their own folders
    #[default]
    Guard,
    /// Programs read only what they need, and reach neither the network nor other processes
    Strict,
}
