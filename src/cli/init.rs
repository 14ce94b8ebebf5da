//! The flags of `ojrun init`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use crate::analysis::Status;
use crate::commands::init::{self, Starter};

#[derive(Args, Debug)]
pub struct InitArgs {
    /// A folder for each problem, or with --listen the one that problems go into
    #[arg(value_name = "DIR", default_value = ".")]
    folders: Vec<PathBuf>,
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
            let [folder] = &self.folders[..] else { bail!("--listen takes one folder") };
            init::listen(folder, &starter, self.port, self.count)
        } else {
            init::write_examples(&self.folders, starter)
        }
    }
}
