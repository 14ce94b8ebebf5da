//! `ojrun run`.

use std::time::Instant;

use anyhow::Result;
use clap::Args;

use super::args::{Running, Subject};
use super::outputs::OutputArgs;
use super::status::{self, Status};
use super::{repeat, setup};
use crate::analysis::Tolerated;
use crate::batch::{self, Options, Plan};
use crate::exec::host_name;
use crate::report::{Console, Live, Report, summary};
use crate::text::counted;
use crate::units::show_duration;

#[derive(Args, Debug)]
pub struct RunArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn run(RunArgs { subject, running, outputs }: RunArgs) -> Result<Status> {
    let started = Instant::now();
    let console = Console::new(outputs.take_stdout());
    let problems = setup::find_problems(&subject, &console)?;
    let plan = Plan::new(&problems);
    let options = Options {
        jobs: setup::jobs(&running, &console).min(plan.len() + problems.len()),
        fail_fast: running.fail_fast,
        reruns: running.reruns,
        build_timeout: running.build_timeout,
        keep_outputs: outputs.keep_outputs.clone(),
    };
    let outputs = outputs.prepare(&problems, &console)?;
    let host = setup::host(subject.sandbox, options.jobs, &console)?;

    let repeat = |job: crate::model::Job| repeat::command(&subject, job);
    let live = Live::new(&console, &repeat, i8::from(running.verbose) - i8::from(running.quiet));
    let records = batch::run(&host, &problems, &options, &|event| live.observe(event))?;
    drop(live);
    let written =
        outputs.write(&Report { records: &records, host: &host_name(), job: &plan.id() }, &console);

    if !running.quiet {
        console.print(&(summary::tables(&records) + "\n"));
    }
    let runs = counted(records.iter().filter(|record| record.usage.is_some()).count(), "run");
    let report =
        if written.is_empty() { String::new() } else { format!("; see {}", written.join(", ")) };
    console.print(&format!(
        "{} {runs} in {}{report}\n",
        summary::conclusion(&records),
        show_duration(started.elapsed())
    ));

    if let Some(signal) = host.cancel.signal() {
        console.remark("Interrupted. The rows that did not finish are SKIP.\n");
        return Ok(Status::Interrupted { signal });
    }
    let gaps = status::gaps(
        &records,
        &console,
        Tolerated { unchecked: running.allow_unchecked, skipped: running.allow_skip },
    );
    if !gaps.is_empty() {
        console.remark(&format!("Not done in full: {}.\n", gaps.join("; ")));
    }
    Ok(Status::of(&records, &gaps))
}
