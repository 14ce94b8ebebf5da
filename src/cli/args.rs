//! The flags that commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::workers::Workers;
use crate::analysis::Tolerated;
use crate::discover::{Argument, CheckerChoice, Filters, Overrides, Request};
use crate::fs::absolute;
use crate::model::Shard;
use crate::model::{Match, Objective, Protocol, Sandbox, Tolerance};
use crate::units::{parse_duration, parse_factor, parse_file_name, parse_size, parse_tolerance};

/// What to judge, and by which rules.
#[derive(Args, Debug)]
pub struct ProblemArgs {
    /// Folders, zip archives, solvers' source files, or single cases' input files [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// A source file or an executable, in place of the solvers that are found
    #[arg(short, long = "solver", value_name = "FILE", help_heading = "Selection")]
    pub solvers: Vec<PathBuf>,
    /// A solver as a command line, split as a shell would but run without one
    #[arg(short, long = "command", value_name = "CMD", help_heading = "Selection")]
    pub commands: Vec<String>,
    /// Only these problems
    #[arg(long = "problem", value_name = "GLOB", help_heading = "Selection")]
    pub problems: Vec<String>,
    /// Only these solvers
    #[arg(long = "variant", value_name = "GLOB", help_heading = "Selection")]
    pub variants: Vec<String>,
    /// Only these cases
    #[arg(long = "case", value_name = "GLOB", help_heading = "Selection")]
    pub cases: Vec<String>,
    /// Use this language for its file endings, such as `pypy` for .py
    #[arg(short, long = "language", value_name = "ID", help_heading = "Selection")]
    pub languages: Vec<String>,

    /// Make a variant of each source with other flags, compiler or language: -O3, clang++, pypy
    #[arg(
        long = "with",
        value_name = "FORM",
        allow_hyphen_values = true,
        help_heading = "Selection"
    )]
    pub forms: Vec<String>,
    /// A grader or another file that is compiled with each solver of its language
    #[arg(long = "stub", value_name = "FILE", help_heading = "Selection")]
    pub stubs: Vec<PathBuf>,
    /// Go on with a solver that is expected to fail after it has
    #[arg(long, help_heading = "Selection")]
    pub all_cases: bool,
    /// Where on the command line each path, solver and command stood.
    #[arg(skip)]
    positions: Vec<usize>,

    /// CPU time for each case: 2, 0.5, 2s, 500ms [default: 10s]
    #[arg(short, long, value_name = "T", value_parser = parse_duration, help_heading = "Limits")]
    pub time_limit: Option<Duration>,
    /// Peak resident memory: 256 (MiB), 256M, 1GiB [default: 1024]
    #[arg(short, long, value_name = "M", value_parser = parse_size, help_heading = "Limits")]
    pub memory_limit: Option<u64>,
    /// Output size [default: 256 MiB, or twice the answer if that is more]
    #[arg(long, value_name = "M", value_parser = parse_size, help_heading = "Limits")]
    pub output_limit: Option<u64>,
    /// Let solvers run for this many times the time limit, to show how slow they are
    #[arg(long, value_name = "FACTOR", value_parser = parse_factor, help_heading = "Limits")]
    pub overrun: Option<f64>,
    /// Build solvers with sanitizers, overflow checks and symbols, so that a crash shows its line
    #[arg(long, help_heading = "Limits")]
    pub debug: bool,
    /// What solvers and compilers may touch
    #[arg(long, value_enum, default_value_t, value_name = "LEVEL", help_heading = "Limits")]
    pub sandbox: Sandbox,

    /// How an output must equal its answer [default: tokens]
    #[arg(long = "match", value_enum, value_name = "MODE", help_heading = "Checking")]
    pub mode: Option<Match>,
    /// Take upper and lower case ASCII letters as equal
    #[arg(long, help_heading = "Checking")]
    pub ignore_case: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(short = 'e', long, value_name = "E", value_parser = parse_tolerance, help_heading = "Checking")]
    pub tolerance: Option<f64>,
    /// Give solvers the input's bytes, without mending its line ends or encoding
    #[arg(long, help_heading = "Checking")]
    pub raw_input: bool,
    /// The file that solvers read, in place of standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = "Checking")]
    pub input_file: Option<String>,
    /// The file that solvers write, in place of standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = "Checking")]
    pub output_file: Option<String>,
    /// A source file or an executable that judges each output, or one of testlib's by name: wcmp, rcmp6
    #[arg(long, value_name = "FILE", help_heading = "Checking")]
    pub checker: Option<PathBuf>,
    /// Compare with the answers even where a checker is found
    #[arg(long, conflicts_with = "checker", help_heading = "Checking")]
    pub no_checker: bool,
    /// A source file or an executable that talks to the solver
    #[arg(long, value_name = "FILE", help_heading = "Checking")]
    pub interactor: Option<PathBuf>,
    /// How the checker and the interactor are called [default: testlib]
    #[arg(long, value_enum, help_heading = "Checking")]
    pub protocol: Option<Protocol>,
    /// The checker's or the interactor's own time for each case [default: 10s]
    #[arg(long, value_name = "T", value_parser = parse_duration, help_heading = "Checking")]
    pub checker_time_limit: Option<Duration>,
    /// Its own memory [default: 2048, or the solver's if that is more]
    #[arg(long, value_name = "M", value_parser = parse_size, help_heading = "Checking")]
    pub checker_memory_limit: Option<u64>,
    /// Take the checker's points as a score to make high or low
    #[arg(long, value_enum, help_heading = "Checking")]
    pub objective: Option<Objective>,
    /// Run the problem's input validators first
    #[arg(long, help_heading = "Checking")]
    pub validate: bool,
}

impl ProblemArgs {
    /// The first solver that is named is the reference, whichever way it is named.
    pub fn learn_order(&mut self, matches: &ArgMatches) {
        self.positions = ["paths", "solvers", "commands"]
            .iter()
            .flat_map(|id| matches.indices_of(id))
            .flatten()
            .collect();
    }

    pub fn request(&self) -> Result<Request> {
        let paths = self.paths.iter().cloned().map(Argument::Path);
        let solvers = self.solvers.iter().cloned().map(Argument::Solver);
        let commands = self.commands.iter().cloned().map(Argument::Command);
        let mut arguments: Vec<_> =
            self.positions.iter().zip(paths.chain(solvers).chain(commands)).collect();
        arguments.sort_by_key(|&(position, _)| position);
        let checker =
            self.checker.as_deref().map(|it| CheckerChoice::of(Path::new(""), it)).transpose()?;
        let stubs = self.stubs.iter().map(|it| absolute(it)).collect::<Result<Vec<_>, _>>()?;
        Ok(Request {
            arguments: arguments.into_iter().map(|(_, argument)| argument).collect(),
            here: None,
            forms: self.forms.clone(),
            languages: self.languages.clone(),
            overrides: Overrides {
                time_limit: self.time_limit,
                memory_limit: self.memory_limit,
                output_limit: self.output_limit,
                mode: self.mode,
                ignore_case: self.ignore_case.then_some(true),
                tolerance: self.tolerance.map(Tolerance::either).map(Some),
                raw_input: self.raw_input.then_some(true),
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
                checker: checker.or(self.no_checker.then_some(CheckerChoice::None)),
                interactor: self
                    .interactor
                    .as_deref()
                    .map(absolute)
                    .transpose()?
                    .map(CheckerChoice::File),
                checker_memory_limit: self.checker_memory_limit,
                passes: None,
                objective: self.objective,
                stubs: (!stubs.is_empty()).then_some(stubs),
                stop_early: self.all_cases.then_some(false),
                protocol: self.protocol,
                checker_time_limit: self.checker_time_limit,
            },
            filters: Filters {
                problems: self.problems.clone(),
                variants: self.variants.clone(),
                cases: self.cases.clone(),
            },
            sandbox: self.sandbox,
            overrun: self.overrun,
            validate: self.validate,
            wants_validators: false,
            is_debug: self.debug,
            stress_programs: None,
            wants_only_solvers: false,
        })
    }
}

/// How the work is done.
#[derive(Args, Debug)]
#[command(next_help_heading = "Running")]
pub struct Running {
    #[command(flatten)]
    pub workers: Workers,
    /// Stop at the first unexpected failure
    #[arg(long)]
    pub fail_fast: bool,
    /// How often each solver may be run again alone when it is close to the time limit
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub reruns: u32,
    /// Take over the rows of earlier runs from this folder whose files and limits are unchanged
    #[arg(long)]
    pub resume: bool,
    /// Take over the rows of earlier tries for this job of `ojrun cluster`
    #[arg(long, value_name = "JOB", hide = true, value_parser = parse_file_name)]
    pub task_of: Option<String>,
    /// Judge only this part of the job, such as 2/3; `ojrun report` merges the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Divide the job by the timings in this earlier report, which every shard must be given
    #[arg(long, value_name = "REPORT")]
    pub balance: Option<PathBuf>,
    /// Save what each solver printed under this folder
    #[arg(long, value_name = "DIR")]
    pub keep_outputs: Option<PathBuf>,
    /// Save each dialogue with an interactor under this folder, from a second run
    #[arg(long, value_name = "DIR")]
    pub keep_dialogues: Option<PathBuf>,
    /// Copy the cases that are generated or come from a settings file to this folder
    #[arg(long, value_name = "DIR")]
    pub keep_cases: Option<PathBuf>,
    #[command(flatten)]
    pub tolerance: ToleranceArgs,
    /// Show every row in full
    #[arg(short, long)]
    pub verbose: bool,
    /// Show only notes and the conclusion
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
}

impl Running {
    pub fn kept_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.keep_outputs.iter().chain(&self.keep_dialogues).chain(&self.keep_cases)
    }
}

#[derive(Args, Debug)]
pub struct ToleranceArgs {
    /// Do not fail over cases that have no answer
    #[arg(long)]
    allow_unchecked: bool,
    /// Do not fail over missing toolchains, or problems that lack solvers or cases
    #[arg(long)]
    allow_skip: bool,
    /// Do not fail over a timing that --against could not settle
    #[arg(long)]
    allow_unclear: bool,
}

impl ToleranceArgs {
    pub fn tolerated(&self) -> Tolerated {
        Tolerated {
            unchecked: self.allow_unchecked,
            skipped: self.allow_skip,
            unclear: self.allow_unclear,
        }
    }
}
