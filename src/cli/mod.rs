//! The command line: one file for each command.

mod args;
mod bless;
mod cache;
mod cluster;
mod compare;
mod doctor;
mod examples;
mod init;
mod list;
mod manual;
mod named;
mod outputs;
mod repeat;
mod report;
mod retype;
mod run;
mod session;
mod status;
mod stress;
mod watch;
mod workers;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cache::gc::{self, CacheLock};
use crate::model::Diagnostic;
use crate::report::show_diagnostic;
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
    /// Judge again whenever a source or a case changes
    #[command(after_help = examples::WATCH)]
    Watch(run::RunArgs),
    /// Merge CSV or JSON reports and write them in any format, running nothing
    #[command(after_help = examples::REPORT)]
    Report(report::ReportArgs),
    /// Run the same job as a job array on Slurm
    #[command(after_help = examples::CLUSTER)]
    Cluster(Box<cluster::ClusterArgs>),
    /// Start a problem, or take problems from the browser
    #[command(after_help = examples::INIT)]
    Init(init::InitArgs),
    /// Show this machine's toolchains, sandbox features and timing noise
    Doctor,
    /// Show the size of the cache, or clear it
    #[command(after_help = examples::CACHE)]
    Cache(cache::CacheArgs),
    /// Print shell completions or the man page
    #[command(after_help = examples::COMPLETIONS)]
    Completions(manual::CompletionsArgs),
}

impl Command {
    fn subject(&mut self) -> Option<&mut args::ProblemArgs> {
        match self {
            Self::Run(args) | Self::Watch(args) => Some(&mut args.subject),
            Self::Cluster(args) => Some(&mut args.run.subject),
            Self::List(args) => Some(&mut args.subject),
            Self::Compare(args) => Some(&mut args.subject),
            Self::Stress(args) => Some(&mut args.subject),
            Self::Bless(args) => Some(&mut args.subject),
            _ => None,
        }
    }
}

pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches_from(arguments());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let report = |error| {
        show_diagnostic(&Diagnostic::error(&error));
        Status::Incomplete
    };
    perform(
        cli.command.unwrap_or(Command::Run(cli.run)),
        matches.subcommand().map_or(&matches, |(_, own)| own),
    )
    .unwrap_or_else(report)
    .into()
}

/// `cache` is no reserved name, so a folder that is called so is still judged.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let is_action =
        |word: &OsString| (word == "clear" || word == "size") && !Path::new(word).exists();
    if words.get(1).is_some_and(|it| it == "cache")
        && Path::new("cache").exists()
        && !words.get(2).is_some_and(is_action)
    {
        words.insert(1, "run".into());
    }
    words
}

fn perform(mut command: Command, matches: &ArgMatches) -> Result<Status> {
    let builds = command.subject().map(|it| it.learn_order(matches)).is_some()
        && !matches!(command, Command::List(_));
    let lock = if builds { Some(gc::limit()?).zip(CacheLock::take()) } else { None };
    let outcome = match command {
        Command::Run(args) => run::run(args),
        Command::List(args) => list::list(args),
        Command::Compare(args) => compare::compare(args),
        Command::Stress(args) => stress::stress(args),
        Command::Bless(args) => bless::bless(args),
        Command::Watch(args) => watch::watch(args),
        Command::Report(args) => report::report(args),
        Command::Cluster(args) => cluster::cluster(*args, matches),
        Command::Init(args) => init::init(args),
        Command::Doctor => doctor::doctor(),
        Command::Cache(args) => cache::cache(args),
        Command::Completions(args) => manual::completions(args, Cli::command()),
    };
    lock.into_iter().for_each(|(limit, lock)| lock.trim(limit));
    outcome
}
