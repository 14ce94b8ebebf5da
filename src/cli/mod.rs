//! The command line: one file for each command.

mod against;
mod args;
mod bless;
mod compare;
mod doctor;
mod examples;
mod init;
mod list;
mod manual;
mod outputs;
mod repeat;
mod report;
mod run;
mod session;
mod status;
mod stress;
mod workers;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::Note;
use crate::report::Console;
use status::Status;

/// Runs solvers over folders of test cases, checks their output and reports their timings.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(disable_help_subcommand = true, after_help = examples::RUN)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::RunArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Judge everything under each PATH and write the report (the default)
    #[command(after_help = examples::RUN)]
    Run(run::RunArgs),
    /// Show the problems, solvers, cases and settings that are found, and what is ignored
    #[command(after_help = examples::LIST)]
    List(list::ListArgs),
    /// Say which variant is faster, by how much, and how sure that is
    #[command(after_help = examples::COMPARE)]
    Compare(compare::CompareArgs),
    /// Search for an input that breaks a solver, shrink it, and save it as a case
    #[command(after_help = examples::STRESS)]
    Stress(stress::StressArgs),
    /// Write missing answer files from a trusted solver
    #[command(after_help = examples::BLESS)]
    Bless(bless::BlessArgs),
    /// Merge CSV or JSON reports and write them in any format, running nothing
    #[command(after_help = examples::REPORT)]
    Report(report::ReportArgs),
    /// Start a problem, or take problems from the browser
    #[command(after_help = examples::INIT)]
    Init(init::InitArgs),
    /// Show this machine's toolchains, sandbox features and timing noise
    Doctor,
    /// Print shell completions or the man page
    #[command(after_help = examples::COMPLETIONS)]
    Completions(manual::CompletionsArgs),
}

impl Command {
    fn subject(&mut self) -> Option<&mut args::Subject> {
        match self {
            Self::Run(args) => Some(&mut args.subject),
            Self::List(args) => Some(&mut args.subject),
            Self::Compare(args) => Some(&mut args.subject),
            Self::Stress(args) => Some(&mut args.subject),
            Self::Bless(args) => Some(&mut args.subject),
            _ => None,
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
        Command::Stress(args) => stress::stress(args),
        Command::Bless(args) => bless::bless(args),
        Command::Init(args) => init::init(args),
        Command::Completions(args) => manual::completions(args, Cli::command()),
        Command::Doctor => doctor::doctor(),
    };
    let report = |error| {
        Console::default().note(&Note::error(&error));
        Status::Incomplete
    };
    outcome.unwrap_or_else(report).into()
}
