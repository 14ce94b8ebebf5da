//! The flags of `ojrun history`.

use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::args::{ProblemArgs, WorkerArgs};
use super::reports::{AllowArgs, OutputArgs};
use super::run::MeasureArgs;
use crate::analysis::Status;
use crate::commands::RunOptions;
use crate::commands::history::{HistoryOptions, history};
use crate::report::Verbosity;
use crate::runner::WorkerOptions;
use crate::units::{parse_duration, parse_percent};

#[derive(Args, Debug)]
#[command(mut_arg("csv", |flag| flag.help("A CSV with every version's results; `-` is standard output")))]
#[command(mut_arg("summary", |flag| flag.help("A CSV with each commit's ratio, step and failures")))]
pub struct HistoryArgs {
    /// The commits: v1.0..HEAD, or HEAD~20.. for the last twenty
    #[arg(value_name = "A..B")]
    range: String,
    #[command(flatten)]
    problems: ProblemArgs,
    #[command(flatten)]
    timing: TimingArgs,
    #[command(flatten)]
    running: RunningArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Timing")]
struct TimingArgs {
    /// The most time to spend on each commit that is timed
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "5min")]
    budget: Duration,
    /// The difference, in percent, up to which versions count as the same [default: 2, or 0.1 for instructions]
    #[arg(long, value_name = "PCT", value_parser = parse_percent)]
    margin: Option<f64>,
    #[command(flatten)]
    measure: MeasureArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Running")]
struct RunningArgs {
    #[command(flatten)]
    workers: WorkerArgs,
    #[command(flatten)]
    tolerance: AllowArgs,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

impl HistoryArgs {
    pub fn run(self, matches: &ArgMatches) -> Result<Status> {
        let TimingArgs { budget, margin, measure } = self.timing;
        let RunningArgs { workers, tolerance, quiet } = self.running;
        let mut request = self.problems.request(matches)?;
        // A skipped test could hide a change.
        request.overrides.stop_early = Some(false);
        let workers = WorkerOptions { reruns: 3, ..workers.options(self.problems.sandbox) };
        let reports = self.outputs.options(&tolerance, Verbosity::of(false, quiet));
        let options = RunOptions {
            metric: measure.metric,
            profiles: measure.profile,
            ..RunOptions::new(request, self.problems.rule_flags(), workers, reports)
        };
        history(&options, &HistoryOptions { range: self.range, budget, margin })
    }
}
