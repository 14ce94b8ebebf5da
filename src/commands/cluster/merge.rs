//! Follows a cluster job to its end, and writes the reports from its shards.

use anyhow::{Context, Result, anyhow};

use super::follow::{CHANGED, Follower};
use super::job::ClusterJob;
use super::slurm::Slurm;
use crate::analysis::Status;
use crate::cache::Cache;
use crate::commands::destinations::{CommandInputs, Destinations};
use crate::commands::options::ReportOptions;
use crate::commands::origin;
use crate::commands::report::present;
use crate::commands::terminal::Terminal;
use crate::exec::Cancel;
use crate::fs::shown;
use crate::model::{Diagnostic, Diagnostics, Severity};

/// Submits the job if it is new, and unless it is to `detach`, waits for its shards and merges them.
pub fn follow_job(
    mut job: ClusterJob,
    options: &ReportOptions,
    detach: bool,
    interrupts: &Cancel,
) -> Result<Status> {
    let terminal = Terminal::new(options);
    let Terminal { diagnostics, live, .. } = &terminal;
    let inputs = CommandInputs { problems: &[], reports: &job.inputs() };
    let destinations = Destinations::with_default(options, inputs, diagnostics)?;
    let name = job.name();
    let attach = format!("`ojrun cluster --attach {name}`");

    let is_new = job.arrays().is_empty();
    let all_shards = Vec::from_iter(1..=job.settings().shards);
    let mut follower = Follower::new(&mut job, Slurm::largest_array()?, diagnostics);
    if is_new && let Err(error) = follower.submit(&all_shards, false) {
        // sbatch may have failed after submitting.
        let _ = Slurm { name }.cancel(None);
        job.discard();
        return Err(error);
    }
    if detach && !interrupts.is_requested() {
        terminal
            .print(&format!("{name} is submitted; {attach} follows it and writes the reports\n"));
        return Ok(Status::Success);
    }
    let has_ended = follower
        .follow(interrupts, &live.console)
        .with_context(|| format!("the job was not cancelled; use {attach} to follow it"))?;
    let signal = if has_ended { None } else { interrupts.signal() };
    if let Some(signal) = signal {
        // A closed terminal does not mean that the job should stop.
        if signal == libc::SIGHUP as u8 {
            return Ok(Status::Interrupted { signal });
        }
        follower.cancel()?;
        let text =
            format!("Cancelled {name}. The same command with `--resume` continues from here.\n");
        live.console.print_to_stderr(&text);
    }

    let merger = follower.merger;
    report_changed_input(&job, diagnostics)?;
    let had_errors = diagnostics.count(Severity::Error) > 0;
    let (mut report, from_shards) = merger.finish()?;
    // The tasks' commands are not the one that the user typed.
    report.commands = vec![origin::command()];
    let shard_errors =
        from_shards.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let mut status = Status::Incomplete;
    if !report.results.is_empty() {
        diagnostics.extend(from_shards);
        status = present(report, options, &destinations, &terminal);
    }
    // The logs and the shards' reports are kept if anything went wrong outside the shards' own runs.
    if !had_errors && diagnostics.count(Severity::Error) <= shard_errors {
        job.discard();
    }
    Ok(signal.map_or(status, |signal| Status::Interrupted { signal }))
}

fn report_changed_input(job: &ClusterJob, diagnostics: &Diagnostics) -> Result<()> {
    match job.changed_input(&Cache::open_usual()?) {
        Some((file, true)) => {
            let error = anyhow!("{} has changed since the job was submitted", shown(&file));
            diagnostics.add(Diagnostic::error(&error.context(CHANGED)));
        }
        Some((file, false)) => {
            diagnostics.add(Diagnostic::warning(format!(
                "{} has changed since the job ended",
                shown(&file)
            )));
        }
        None => {}
    }
    Ok(())
}
