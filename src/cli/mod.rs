//! The command line: one file for each command.

mod args;
mod doctor;
mod list;
mod outputs;
mod repeat;
mod run;
mod setup;
mod status;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::Note;
use crate::report::Console;
use status::Status;

const EXAMPLES: &str = "\
Examples:
  ojrun                              judge everything under this folder
  ojrun fast.cpp slow.py tests/      judge two solvers on one folder of cases
  ojrun -c 'python3 s.py' -t 2       judge a command, with 2 s for each case
  ojrun list                         see what is found, and run nothing

Exit codes: 0 all as expected, 1 a solver was not, 2 the job could not be done in full.";

/// Runs solvers over folders of test cases, checks their output and reports their timings.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(disable_help_subcommand = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::RunArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Judge everything under each PATH and write the report (the default)
    Run(run::RunArgs),
    /// Show the problems, solvers, cases and settings that are found, and what is ignored
    List(list::ListArgs),
    /// Show this machine's toolchains, sandbox features and timing noise
    Doctor,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(args),
        Command::List(args) => list::list(args),
        Command::Doctor => doctor::doctor(),
    };
    let report = |error| {
        Console::default().note(&Note::error(&error));
        Status::Incomplete
    };
    outcome.unwrap_or_else(report).into()
}
