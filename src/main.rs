//! An online-judge batch runner. `docs/architecture.md` is the map of these modules.

mod analysis;
mod build;
mod cache;
mod cli;
mod commands;
mod config;
mod diff;
mod discover;
mod exec;
mod formats;
mod fs;
mod function;
mod judge;
mod language;
mod limits;
mod model;
mod report;
mod runner;
mod shrink;
mod stats;
#[cfg(test)]
mod testing;
mod text;
mod units;
mod value;

use std::process::ExitCode;

#[cfg(not(unix))]
compile_error!("ojrun needs a Unix system; on Windows, build and run it in WSL");

fn main() -> ExitCode {
    if std::env::args_os().next().is_some_and(|name| name == exec::spawner::NAME) {
        // It runs until the main process is gone, so there is nobody to report an error to.
        let _ = exec::spawner::serve();
        return ExitCode::SUCCESS;
    }
    cli::main()
}
