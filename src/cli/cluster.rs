//! `ojrun cluster`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use clap::{ArgMatches, Args, Command, Parser, value_parser};

use super::args::ToleranceArgs;
use super::outputs::{Inputs, OutputArgs};
use super::report::present;
use super::retype::{anchored, typed};
use super::run::RunArgs;
use super::session::{Needs, Session};
use super::status::Status;
use crate::cache::Cache;
use crate::commands::cluster::script::{self, Script};
use crate::commands::cluster::{ClusterJob, Ending, Follower, JobSettings, Slurm, check_options};
use crate::exec::Cancel;
use crate::fs::{cache_folder, file_name, shown};
use crate::model::Shard;
use crate::model::{Diagnostic, Diagnostics, Problem, Report, Severity};
use crate::report::stored::{Merger, read_even_if_empty};
use crate::report::{Console, show_diagnostic};
use crate::runner::ShardPlan;
use crate::text::escape;

const USUAL_SHARDS: usize = 8;
const FOR_SUBMITTING: [&str; 8] =
    ["paths", "detach", "dry_run", "shards", "partition", "account", "sbatch", "retries"];
const CHANGED: &str =
    "its files have changed while it ran, so use `--cancel` and submit it again with `--resume`";

#[derive(Args, Debug)]
pub struct ClusterArgs {
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    slurm: SlurmArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Slurm")]
struct SlurmArgs {
    /// How many tasks the job is divided into, at most [default: 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Shard::MOST as i64), conflicts_with = "shard")]
    shards: Option<u32>,
    /// The partition to submit to
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// The account to charge
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// More options for sbatch, such as '--mem=4G --time=30'
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// How often a shard that is lost is submitted again
    #[arg(long, value_name = "N", default_value_t = 2)]
    retries: usize,
    /// Submit and return at once
    #[arg(long)]
    detach: bool,
    /// Follow a job again and write its reports [default: the last one from this folder]
    #[arg(long, value_name = "JOB", num_args = 0..=1, conflicts_with_all = FOR_SUBMITTING)]
    attach: Option<Option<String>>,
    /// Cancel a job that was left running [default: the last one from this folder]
    #[arg(long, value_name = "JOB", num_args = 0..=1, conflicts_with_all = FOR_SUBMITTING, conflicts_with = "attach")]
    cancel: Option<Option<String>>,
    /// Print the script and the sbatch command, and submit nothing
    #[arg(long)]
    dry_run: bool,
}

/// The flags that matter once the shards are in.
#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct Presentation {
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    tolerance: ToleranceArgs,
    #[arg(long)]
    verbose: bool,
}

pub fn cluster(ClusterArgs { run, slurm }: ClusterArgs, matches: &ArgMatches) -> Result<Status> {
    let interrupts = Cancel::on_signals().context("cannot watch for interrupts")?;
    let here = std::env::current_dir()?;
    let report_flags = Vec::from_iter(
        typed(matches, Presentation::augment_args, &[]).into_iter().map(|it| anchored(it, &here)),
    );
    if slurm.attach.is_some() || slurm.cancel.is_some() {
        refuse_flags_of_a_run(matches)?;
    }
    if let Some(name) = &slurm.cancel {
        let ticket = ClusterJob::find(name.as_deref())?;
        Slurm { name: ticket.name() }.cancel(ticket.cluster())?;
        Console::default().print(&format!("cancelled {}\n", ticket.name()));
        ticket.discard();
        Ok(Status::Success)
    } else if let Some(name) = &slurm.attach {
        let ticket = ClusterJob::find(name.as_deref())?;
        let flags = [ticket.order().report_flags.clone(), report_flags].concat();
        follow(ticket, &flags, false, &interrupts)
    } else if let Some(ticket) = order(&run, &slurm, matches, report_flags.clone(), &interrupts)? {
        follow(ticket, &report_flags, slurm.detach, &interrupts)
    } else {
        Ok(interrupts.signal().map_or(Status::Success, |signal| Status::Interrupted { signal }))
    }
}

fn refuse_flags_of_a_run(matches: &ArgMatches) -> Result<()> {
    let harmless = Presentation::augment_args(Command::new(""));
    let harmless =
        Vec::from_iter(harmless.get_arguments().map(|it| it.get_id().as_str()).chain(["quiet"]));
    typed(matches, RunArgs::augment_args, &harmless).first().map_or(Ok(()), |flag| {
        bail!(
            "`{}` cannot change a job that is submitted; cancel it and submit another",
            escape(flag.as_encoded_bytes())
        )
    })
}

/// Builds what the tasks need and puts the job on record. `None` for a dry run, or after an interrupt.
fn order(
    run: &RunArgs,
    slurm: &SlurmArgs,
    matches: &ArgMatches,
    report_flags: Vec<OsString>,
    interrupts: &Cancel,
) -> Result<Option<ClusterJob>> {
    ensure!(run.running.shard.is_none(), "the tasks are the shards; `--shards N` says how many");
    let sbatch_options = slurm.options(run)?;
    let needs =
        Needs { baseline: run.gate.baseline.as_ref(), judges_elsewhere: true, ..Needs::default() };
    let mut session = Session::open(&run.subject, &run.running, &run.outputs, needs)?;
    let pieces = if run.gate.has_revision() {
        session.problems.len()
    } else {
        ShardPlan::most_shards(&session.problems)
    };
    let shards = slurm.shards.map_or(USUAL_SHARDS, |it| it as usize).min(pieces);

    let (folder, working_folder, cache) =
        (ClusterJob::new_folder()?, std::env::current_dir()?, cache_folder().unwrap_or_default());
    let outputs = OutputArgs::augment_args(Command::new(""));
    let left_out =
        Vec::from_iter(outputs.get_arguments().map(|it| it.get_id().as_str()).chain(["resume"]));
    let script = Script {
        ojrun: &std::env::current_exe()?,
        arguments: &typed(matches, RunArgs::augment_args, &left_out),
        shards,
        has_jobs: run.running.workers.jobs.is_some(),
        resumes: run.running.resume,
        working_folder: &working_folder,
        cache_home: cache.parent().unwrap_or(&cache),
        job_folder: &folder,
    }
    .text();
    if slurm.dry_run {
        let command = Slurm { name: file_name(&folder) }.submission(
            &sbatch_options,
            Path::new("SCRIPT"),
            &Vec::from_iter(1..=shards),
        );
        Console::default().print(&format!("{script}# sbatch {}\n", script::words(command)));
        return Ok(None);
    }
    // Before the builds, to learn early that there is no Slurm.
    Slurm::largest_array()?;
    session.warm_up()?;
    let reports = run.gate.baseline.iter().chain(&run.running.balance).map(PathBuf::as_path);
    let inputs = session.problems.iter().flat_map(Problem::files).chain(reports);
    let order = JobSettings {
        working_folder: working_folder.into(),
        shards,
        retries: slurm.retries,
        sbatch_options,
        report_flags,
    };
    (!interrupts.is_requested())
        .then(|| ClusterJob::create(folder, order, &script, inputs, &Cache::open_usual()?))
        .transpose()
}

impl SlurmArgs {
    fn options(&self, run: &RunArgs) -> Result<Vec<String>> {
        let cores = run.running.workers.jobs.map(|it| it.to_string());
        let named =
            [("cpus-per-task", &cores), ("partition", &self.partition), ("account", &self.account)];
        let mut options = Vec::from_iter(
            named
                .into_iter()
                .filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?))),
        );
        for line in &self.sbatch {
            options.extend(shlex::split(line).context("a quote is not closed in --sbatch")?);
        }
        check_options(&options).map(|()| options)
    }
}

fn follow(
    mut ticket: ClusterJob,
    report_flags: &[OsString],
    detaches: bool,
    interrupts: &Cancel,
) -> Result<Status> {
    let Presentation { outputs, tolerance, verbose } = Presentation::try_parse_from(report_flags)?;
    let (console, name, mut merger) =
        (Console::new(outputs.uses_stdout()), ticket.name(), Merger::default());
    let diagnostics = Diagnostics::new(show_diagnostic);
    let outputs = outputs.prepare(
        Inputs { problems: &[], reports: &ticket.inputs(), has_default: true },
        &diagnostics,
    )?;
    let (tell, way_back) = (
        |note: &Diagnostic| diagnostics.add(note.clone()),
        format!("`ojrun cluster --attach {name}`"),
    );
    let mut collect = |ticket: &ClusterJob, shard| {
        let path = ticket.file(shard, "json");
        let report = path.exists().then(|| read_even_if_empty(&path)).transpose()?;
        // A task that is cancelled still writes what it has.
        let finished = report.filter(|report| {
            report.incomplete.iter().all(|diagnostic| diagnostic.text != Report::INTERRUPTED)
        });
        finished.map_or(Ok(false), |it| {
            merger.add(it, &format!("shard {shard}")).map(|()| true).context(CHANGED)
        })
    };
    let (is_new, all) = (ticket.arrays().is_empty(), Vec::from_iter(1..=ticket.order().shards));
    let mut follower = Follower::new(&mut ticket, Slurm::largest_array()?, &mut collect, &tell);
    if is_new && let Err(error) = follower.submit(&all, false) {
        // sbatch may have failed after submitting.
        let _ = Slurm { name }.cancel(None);
        ticket.discard();
        return Err(error);
    }
    if detaches && !interrupts.is_requested() {
        console
            .print(&format!("{name} is submitted; {way_back} follows it and writes the reports\n"));
        return Ok(Status::Success);
    }
    let ending = follower.follow(interrupts, |line| console.print_to_stderr(&format!("{line}\n")));
    let signal =
        match ending.with_context(|| format!("the job is left as it is, for {way_back}"))? {
            Ending::Over => None,
            // The terminal has gone, which is no wish to stop.
            Ending::Interrupted if interrupts.signal() == Some(libc::SIGHUP as u8) => {
                return Ok(Status::Interrupted { signal: libc::SIGHUP as u8 });
            }
            Ending::Interrupted => {
                follower.cancel()?;
                console.print_to_stderr(&format!(
                    "Cancelled {name}. The same command with `--resume` goes on from here.\n"
                ));
                interrupts.signal()
            }
        };
    if let Some((file, is_during_job)) = ticket.changed_input(&Cache::open_usual()?) {
        diagnostics.add(if is_during_job {
            Diagnostic::error(
                &anyhow!("{} is not as it was when the job was submitted", shown(&file))
                    .context(CHANGED),
            )
        } else {
            Diagnostic::warning(format!("{} has changed since the job ended", shown(&file)))
        });
    }
    let (is_all_in, merged) = (diagnostics.count(Severity::Error) == 0, merger.finish()?);
    let errors = merged.1.iter().filter(|it| it.severity == Severity::Error).count();
    let status = (!merged.0.results.is_empty())
        .then(|| present(merged, &outputs, tolerance.tolerated(), verbose, &console, &diagnostics));
    // The logs and the shards' reports are still of use where something went wrong.
    if is_all_in && diagnostics.count(Severity::Error) <= errors {
        ticket.discard();
    }
    Ok(signal.map(|signal| Status::Interrupted { signal }).or(status).unwrap_or(Status::Incomplete))
}
