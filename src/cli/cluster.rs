//! The flags of `ojrun cluster`.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};
use clap::{ArgMatches, Args, Parser, Subcommand, value_parser};

use super::argv;
use super::eval::EvalArgs;
use super::reports::{AllowArgs, OutputArgs};
use super::run::RunArgs;
use crate::analysis::Status;
use crate::commands::ReportOptions;
use crate::commands::cluster::{self, ClusterJob, SubmitOptions};
use crate::exec::Cancel;
use crate::model::Shard;
use crate::report::Verbosity;
use crate::text::escape;

const DEFAULT_SHARDS: u32 = 8;
/// The arguments that make sense only for a new job.
const FOR_SUBMITTING: [&str; 8] =
    ["paths", "detach", "dry_run", "shards", "partition", "account", "sbatch", "retries"];

#[derive(Args, Debug)]
#[command(disable_help_subcommand = true)]
pub struct ClusterArgs {
    #[command(subcommand)]
    command: Option<ClusterCommand>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    slurm: SlurmArgs,
}

#[derive(Subcommand, Debug)]
enum ClusterCommand {
    /// Run `ojrun eval` on the cluster
    Eval(EvalArgs),
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Slurm")]
struct SlurmArgs {
    /// The most shards to split the run into [default: 8]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(1..=Shard::MOST as i64), conflicts_with = "shard")]
    shards: Option<u32>,
    /// The partition to submit to
    #[arg(long, global = true, value_name = "NAME")]
    partition: Option<String>,
    /// The account to charge
    #[arg(long, global = true, value_name = "NAME")]
    account: Option<String>,
    /// More options for sbatch, such as '--mem=4G --time=30'
    #[arg(long, global = true, value_name = "OPTIONS", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// How often a shard that is lost is submitted again
    #[arg(long, global = true, value_name = "N", default_value_t = 2)]
    retries: usize,
    /// Submit and return at once
    #[arg(long, global = true)]
    detach: bool,
    /// Follow a job again and write its reports [default: the last one from this folder]
    #[arg(long, value_name = "JOB", num_args = 0..=1, conflicts_with_all = FOR_SUBMITTING)]
    attach: Option<Option<String>>,
    /// Cancel a job that was left running [default: the last one from this folder]
    #[arg(long, value_name = "JOB", num_args = 0..=1, conflicts_with_all = FOR_SUBMITTING, conflicts_with = "attach")]
    cancel: Option<Option<String>>,
    /// Print the script and the sbatch command, and submit nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

/// The flags that apply to the merged report. They are stored with the job.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct ReportFlags {
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    tolerance: AllowArgs,
    #[arg(long)]
    verbose: bool,
}

impl ClusterArgs {
    pub fn run(self, matches: &ArgMatches) -> Result<Status> {
        let interrupts = Cancel::on_signals().context("cannot watch for interrupts")?;
        let here = std::env::current_dir()?;
        let typed = match matches.subcommand() {
            Some((_, own)) => argv::typed::<OutputArgs>(own, &[]).into_iter(),
            None => argv::typed::<ReportFlags>(matches, &[]).into_iter(),
        };
        let report_flags = Vec::from_iter(typed.map(|flag| argv::with_absolute_path(flag, &here)));

        if let Some(name) = &self.slurm.cancel {
            refuse_run_flags(matches)?;
            return cluster::cancel_job(ClusterJob::find(name.as_deref())?);
        }
        if let Some(name) = &self.slurm.attach {
            refuse_run_flags(matches)?;
            let job = ClusterJob::find(name.as_deref())?;
            let reports =
                report_options(&[job.settings().report_flags.clone(), report_flags].concat())?;
            return cluster::follow_job(job, &reports, false, &interrupts);
        }

        let reports = report_options(&report_flags)?;
        let not_for_tasks = [argv::ids::<OutputArgs>(), vec!["resume".into()]].concat();
        let submit_options = |jobs, run_arguments| {
            anyhow::Ok(SubmitOptions {
                shards: self.slurm.shards.unwrap_or(DEFAULT_SHARDS) as usize,
                retries: self.slurm.retries,
                sbatch_options: self.slurm.sbatch_options(jobs)?,
                run_arguments,
                report_flags,
                dry_run: self.slurm.dry_run,
            })
        };
        let job = if let (Some(ClusterCommand::Eval(args)), Some((_, own))) =
            (&self.command, matches.subcommand())
        {
            if let Some(flag) = argv::typed::<RunArgs>(matches, &[]).first() {
                bail!("`{}` must come after `eval`", escape(flag.as_encoded_bytes()));
            }
            let eval = args.options()?;
            let arguments = argv::typed::<EvalArgs>(own, &not_for_tasks);
            let options = submit_options(eval.workers.jobs, arguments)?;
            cluster::create_eval_job(&eval, options, &interrupts)?
        } else {
            let run = self.run.options(matches)?;
            let arguments = argv::typed::<RunArgs>(matches, &not_for_tasks);
            cluster::create_job(&run, submit_options(run.workers.jobs, arguments)?, &interrupts)?
        };
        match job {
            Some(job) => cluster::follow_job(job, &reports, self.slurm.detach, &interrupts),
            None => Ok(interrupts
                .signal()
                .map_or(Status::Success, |signal| Status::Interrupted { signal })),
        }
    }
}

impl SlurmArgs {
    fn sbatch_options(&self, jobs: Option<usize>) -> Result<Vec<String>> {
        let cores = jobs.map(|jobs| jobs.to_string());
        let mut options = Vec::new();
        for (name, value) in
            [("cpus-per-task", &cores), ("partition", &self.partition), ("account", &self.account)]
        {
            if let Some(value) = value {
                options.push(format!("--{name}={value}"));
            }
        }
        for line in &self.sbatch {
            options.extend(shlex::split(line).context("a quote is not closed in --sbatch")?);
        }
        cluster::check_options(&options)?;
        Ok(options)
    }
}

fn report_options(flags: &[OsString]) -> Result<ReportOptions> {
    let ReportFlags { outputs, tolerance, verbose } = ReportFlags::try_parse_from(flags)?;
    Ok(outputs.options(&tolerance, Verbosity::of(verbose, false)))
}

/// Fails if a flag is typed that would change what a submitted job judges.
fn refuse_run_flags(matches: &ArgMatches) -> Result<()> {
    let allowed = [argv::ids::<ReportFlags>(), vec!["quiet".into()]].concat();
    if let Some(flag) = argv::typed::<RunArgs>(matches, &allowed).first() {
        let flag = escape(flag.as_encoded_bytes());
        bail!("`{flag}` cannot change a job that is submitted; cancel it and submit another");
    }
    Ok(())
}
