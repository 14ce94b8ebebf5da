//! The command line: one file for each command.

mod against;
mod args;
mod compare;
mod doctor;
mod list;
mod outputs;
mod repeat;
mod report;
mod run;
mod session;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::Note;
use crate::report::Console;
use status::Status;

const EXAMPLES: &str = "\
Examples:
  ojrun                              judge everything under this folder
  ojrun fast.cpp slow.py tests/      judge two solvers on one folder of cases
  ojrun -c 'python3 s.py' -t 2       judge a command, with 2 s for each case
  ojrun compare a.cpp b.cpp tests/   say which is faster, and how sure that is
  ojrun --against origin/main        fail on new wrong verdicts and on slowdowns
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
    /// Say which variant is faster, by how much, and how sure that is
    Compare(compare::CompareArgs),
    /// Merge CSV or JSON reports and write them in any format, running nothing
    Report(report::ReportArgs),
    /// Show this machine's toolchains, sandbox features and timing noise
    Doctor,
    /// Kept free, so that giving them a meaning cannot change what a script does
    #[command(name = "stress", hide = true, aliases = ["bless", "watch", "cluster", "init", "completions"])]
    Reserved,
}

impl Command {
    fn subject(&mut self) -> Option<&mut args::Subject> {
        match self {
            Self::Run(args) => Some(&mut args.subject),
            Self::List(args) => Some(&mut args.subject),
            Self::Compare(args) => Some(&mut args.subject),
            Self::Report(_) | Self::Doctor | Self::Reserved => None,
        }
    }
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut command = cli.command.unwrap_or(Command::Run(cli.run));
    if let Some(subject) = command.subject() {
        subject.learn_order(matches.subcommand().map_or(&matches, |(_, own)| own));
    }
    let outcome = match command {
        Command::Run(args) => run::run(args),
        Command::List(args) => list::list(args),
        Command::Compare(args) => compare::compare(args),
        Command::Report(args) => report::report(args),
        Command::Reserved => Err(anyhow::anyhow!(
            "that name is kept for a command; write a folder of that name as ./NAME"
        )),
        Command::Doctor => doctor::doctor(),
    };
    let report = |error| {
        Console::default().note(&Note::error(&error));
        Status::Incomplete
    };
    outcome.unwrap_or_else(report).into()
}
