//! The flags of `ojrun init`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::analysis::Status;
use crate::commands::init::{self, Starter};

#[derive(Args, Debug)]
pub struct InitArgs {
    /// The problem's folder, or with --listen the one that problems go into
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The solver's language, such as cpp, python, java or rust
    #[arg(short, long, value_name = "ID", default_value = "cpp")]
    language: String,
    /// Start the solver as a copy of this file
    #[arg(long, value_name = "FILE", conflicts_with = "language")]
    template: Option<PathBuf>,
    /// Save each problem that the Competitive Companion browser extension sends, until Ctrl-C
    #[arg(long)]
    listen: bool,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = init::DEFAULT_PORT, requires = "listen")]
    port: u16,
    /// Stop listening after this many problems
    #[arg(long, value_name = "N", requires = "listen")]
    count: Option<usize>,
}

impl InitArgs {
    pub fn run(self) -> Result<Status> {
        let starter = match &self.template {
            Some(template) => Starter::from_file(template)?,
            None => Starter::in_language(&self.language)?,
        };
        if self.listen {
            init::listen(&self.folder, &starter, self.port, self.count)
        } else {
            init::write_example(&self.folder, starter)
        }
    }
}
