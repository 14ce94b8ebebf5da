//! The flags of `ojrun eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use super::args::WorkerArgs;
use super::reports::{AllowArgs, OutputArgs};
use crate::commands::eval::EvalOptions;
use crate::config::Overrides;
use crate::model::{Match, Sandbox, Shard, Tolerance, WarmRuns};
use crate::report::{Format, Verbosity};
use crate::runner::WorkerOptions;
use crate::units::{parse_duration, parse_file_name, parse_size, parse_tolerance};

#[derive(Args, Debug)]
#[command(mut_arg("summary", |summary| summary.help("A CSV of pass@k and its bounds")))]
#[command(mut_arg("grades", |sheet| sheet.hide(true)))]
pub struct EvalArgs {
    /// The problems of HumanEval, LiveCodeBench, APPS or LeetCodeDataset, as JSON Lines
    #[arg(value_name = "PROBLEMS")]
    problems: PathBuf,
    /// The samples, each with its problem's id and its code; either file may be gzipped
    #[arg(value_name = "SAMPLES")]
    samples: PathBuf,
    /// The values of k for pass@k [default: those of 1,10,100 that there are enough samples for]
    #[arg(short, long, value_name = "K,...", value_delimiter = ',')]
    k: Vec<NonZeroUsize>,
    /// The key of a sample's code [default: code_list, completion, solution, code or response]
    #[arg(long, value_name = "KEY")]
    field: Option<String>,
    /// The language of the samples
    #[arg(short, long, value_name = "ID", default_value = "python")]
    language: String,

    /// CPU time for each case, or for all of a problem's test code [default: the data set's own]
    #[arg(short, long, value_name = "T", value_parser = parse_duration, help_heading = "Limits")]
    time_limit: Option<Duration>,
    /// Peak resident memory: 256 (MiB), 256M, 1GiB [default: 1024]
    #[arg(short, long, value_name = "M", value_parser = parse_size, help_heading = "Limits")]
    memory_limit: Option<u64>,
    /// What samples and test code may touch
    #[arg(
        long,
        value_enum,
        default_value = "strict",
        value_name = "LEVEL",
        help_heading = "Limits"
    )]
    sandbox: Sandbox,

    /// How an output must equal its answer [default: the data set's own rule]
    #[arg(long = "match", value_enum, value_name = "MODE", help_heading = "Checking")]
    mode: Option<Match>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(short = 'e', long, value_name = "E", value_parser = parse_tolerance, help_heading = "Checking")]
    tolerance: Option<f64>,

    #[command(flatten)]
    workers: WorkerArgs,
    /// How often each sample may be run again alone when it is close to the time limit
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "Running")]
    reruns: u32,
    /// Reuse the results of earlier runs from this folder for samples that are unchanged
    #[arg(long, help_heading = "Running")]
    resume: bool,
    /// Reuse the results of earlier tries for this job of `ojrun cluster`
    #[arg(long, value_name = "JOB", hide = true, value_parser = parse_file_name)]
    task_of: Option<String>,
    /// Judge only this shard of the run, such as 2/3; `ojrun report` merges the shards
    #[arg(long, value_name = "I/N", help_heading = "Running")]
    shard: Option<Shard>,
    /// Show every failure in full
    #[arg(short, long, help_heading = "Running")]
    verbose: bool,
    /// Show no progress
    #[arg(short, long, conflicts_with = "verbose", help_heading = "Running")]
    quiet: bool,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl EvalArgs {
    pub fn options(&self) -> Result<EvalOptions> {
        let verbosity = Verbosity::of(self.verbose, self.quiet);
        let reports = self.outputs.options(&AllowArgs::default(), verbosity);
        ensure!(!reports.has(Format::Grades), "`ojrun eval` does not take `--grades`");
        Ok(EvalOptions {
            problems: self.problems.clone(),
            samples: self.samples.clone(),
            ks: self.k.iter().map(|k| k.get()).collect(),
            code_key: self.field.clone(),
            language: self.language.clone(),
            overrides: Overrides {
                time_limit: self.time_limit,
                memory_limit: self.memory_limit,
                mode: self.mode,
                tolerance: self.tolerance.map(|bound| Some(Tolerance::either(bound))),
                ..Overrides::default()
            },
            workers: WorkerOptions {
                reruns: self.reruns,
                warm: self.workers.warm_runs(WarmRuns::Samples),
                ..self.workers.options(self.sandbox)
            },
            resume: self.resume,
            cluster_job: self.task_of.clone(),
            shard: self.shard,
            reports,
        })
    }
}
