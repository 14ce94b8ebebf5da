//! The command line: its arguments, its help and its exit codes. The work is in `commands`.
//!
//! Each `…Args` struct has the flags as they are typed, and resolves them into a command's options.

mod add;
mod args;
mod argv;
mod bless;
mod cluster;
mod eval;
mod examples;
mod grade;
mod history;
mod init;
mod manual;
mod reports;
mod run;
mod stress;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::analysis::Status;
use crate::commands::cache::using_cache;
use crate::commands::{self, RunOptions};
use crate::discover::Argument;
use crate::fs::{is_present, shell_word};
use crate::model::Diagnostic;
use crate::report::{has_output_failed, show_diagnostic};
use crate::text::did_you_mean;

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

// Only the flags of the command that was typed are set up. So an `…Args` struct must have no doc
// comment, which would replace its command's description.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge everything under each PATH and write the report (the default)
    #[command(after_help = examples::RUN)]
    Run(run::RunArgs),
    /// Show the problems, solvers, cases and settings that are found, and what is ignored
    #[command(after_help = examples::LIST)]
    List(ListArgs),
    /// Say which variant is faster or scores better, by how much, and how sure that is
    #[command(after_help = examples::COMPARE)]
    Compare(run::CompareArgs),
    /// Find the commits that broke a case or changed the speed
    #[command(after_help = examples::HISTORY)]
    History(history::HistoryArgs),
    /// Search for an input that breaks a solver, shrink it, and save it as a case
    #[command(after_help = examples::STRESS)]
    Stress(stress::StressArgs),
    /// Add a case that is typed in or piped, named like the problem's other cases
    #[command(after_help = examples::ADD)]
    Add(add::AddArgs),
    /// Write missing answer files from a trusted solver
    #[command(after_help = examples::BLESS)]
    Bless(bless::BlessArgs),
    /// Grade a class from the zip or folder of Moodle, Canvas or GitHub Classroom
    #[command(after_help = examples::GRADE)]
    Grade(grade::GradeArgs),
    /// Judge generated code on a data set such as HumanEval, and report pass@k
    #[command(after_help = examples::EVAL)]
    Eval(eval::EvalArgs),
    /// Judge again whenever a source or a case changes
    #[command(after_help = examples::WATCH)]
    Watch(run::RunArgs),
    /// Merge CSV or JSON reports and write them in any format, running nothing
    #[command(after_help = examples::REPORT)]
    Report(reports::ReportArgs),
    /// Run on a Slurm cluster, as a job array
    #[command(after_help = examples::CLUSTER)]
    Cluster(Box<cluster::ClusterArgs>),
    /// Start a problem, or take problems from the browser
    #[command(after_help = examples::INIT)]
    Init(init::InitArgs),
    /// Show this machine's toolchains, sandbox features and timing noise
    Doctor,
    /// Show the size of the cache, or clear it
    #[command(after_help = examples::CACHE)]
    Cache {
        #[arg(value_enum, default_value = "size")]
        action: CacheAction,
    },
    /// Print shell completions or the man page
    #[command(after_help = examples::COMPLETIONS)]
    Completions(manual::CompletionsArgs),
}

#[derive(Args)]
struct ListArgs {
    #[command(flatten)]
    problems: args::ProblemArgs,
    /// Show every case and every ignored path
    #[arg(short, long, help_heading = "Options")]
    verbose: bool,
}

#[derive(Clone, ValueEnum)]
enum CacheAction {
    /// Show where it is, and how large
    Size,
    /// Remove all builds, generated cases, unpacked archives and journals
    Clear,
}

pub fn main() -> ExitCode {
    let matches = match Cli::command().try_get_matches() {
        Ok(matches) => matches,
        // This is also how `--help` and `--version` end.
        Err(error) => {
            let is_lost = error.print().is_err_and(|error| error.kind() != ErrorKind::BrokenPipe);
            return ExitCode::from(if is_lost || error.use_stderr() { 2 } else { 0 });
        }
    };
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let own_matches = matches.subcommand().map_or(&matches, |(_, own)| own);
    let status = match cli.command {
        Some(command) => dispatch(command, own_matches),
        None => {
            refuse_unknown_command().and_then(|()| dispatch(Command::Run(cli.run), own_matches))
        }
    };
    let least = if has_output_failed() { Status::Incomplete } else { Status::Success };
    ExitCode::from(match status.map(|status| status.max(least)) {
        Ok(Status::Success) => 0,
        Ok(Status::Failure) => 1,
        Ok(Status::Incomplete) => 2,
        Ok(Status::Interrupted { signal }) => 128 + signal,
        Err(error) => {
            show_diagnostic(&Diagnostic::error(&error));
            2
        }
    })
}

/// Fails if the first argument is no path, and looks like a command of ojrun or of a similar tool.
fn refuse_unknown_command() -> Result<()> {
    const WORDS_FOR_RUN: [&str; 6] = ["test", "t", "judge", "check", "verify", "all"];
    let mut arguments = std::env::args_os().skip(1);
    let Some(word) = arguments.next().filter(|word| !is_present(word.as_ref())) else {
        return Ok(());
    };
    let Some(word) = word.to_str().filter(|word| word.chars().all(char::is_alphabetic)) else {
        return Ok(());
    };
    let command = Cli::command();
    let advice = if WORDS_FOR_RUN.contains(&word) {
        let rest = String::from_iter(
            arguments.map(|word| format!(" {}", shell_word(word.as_encoded_bytes()))),
        );
        format!("; judging needs no command, so try `ojrun{rest}`")
    } else if word == "help" {
        "; try `ojrun --help`".into()
    } else {
        did_you_mean(word, command.get_subcommands().map(clap::Command::get_name))
    };
    ensure!(advice.is_empty(), "there is no command, file or folder `{word}`{advice}");
    Ok(())
}

fn dispatch(command: Command, matches: &ArgMatches) -> Result<Status> {
    match command {
        Command::Run(args) => using_cache(|| run_or_run_once(args.options(matches)?)),
        Command::List(args) => commands::list::list(&args.problems.request(matches)?, args.verbose),
        Command::Compare(args) => using_cache(|| args.run(matches)),
        Command::History(args) => using_cache(|| args.run(matches)),
        Command::Stress(args) => using_cache(|| commands::stress::stress(&args.options(matches)?)),
        Command::Add(args) => commands::add::add(&args.options()),
        Command::Bless(args) => using_cache(|| commands::bless::bless(&args.options(matches)?)),
        Command::Grade(args) => using_cache(|| commands::grade::grade(&args.options(matches)?)),
        Command::Eval(args) => using_cache(|| commands::eval::eval(&args.options()?)),
        Command::Watch(args) => using_cache(|| commands::watch::watch(args.options(matches)?)),
        Command::Report(args) => commands::report::report(&args.files, &args.options()),
        Command::Cluster(args) => using_cache(|| args.run(matches)),
        Command::Init(args) => args.run(),
        Command::Doctor => commands::doctor::doctor(),
        Command::Cache { action: CacheAction::Size } => commands::cache::size(),
        Command::Cache { action: CacheAction::Clear } => commands::cache::clear(),
        Command::Completions(args) => manual::completions(args, Cli::command()),
    }
}

/// Judges the cases or, if one of the paths is `-`, runs a solver on standard input.
fn run_or_run_once(mut options: RunOptions) -> Result<Status> {
    let arguments = &mut options.request.arguments;
    let count = arguments.len();
    arguments
        .retain(|argument| !matches!(argument, Argument::Path(path) if path.as_os_str() == "-"));
    if arguments.len() == count {
        commands::run::run(&options)
    } else {
        commands::once::run_once(&options)
    }
}
