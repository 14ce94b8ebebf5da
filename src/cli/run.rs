//! The flags of `ojrun run`, `ojrun watch` and `ojrun compare`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ArgGroup, ArgMatches, Args};

use super::args::{ProblemArgs, WorkerArgs};
use super::reports::{AllowArgs, OutputArgs};
use crate::analysis::Status;
use crate::commands::compare::{CompareOptions, compare};
use crate::commands::{GateOptions, RunOptions};
use crate::model::{Metric, Shard};
use crate::report::{Format, Verbosity};
use crate::runner::WorkerOptions;
use crate::units::{parse_duration, parse_file_name, parse_percent};

#[derive(Args, Debug)]
pub struct RunArgs {
    #[command(flatten)]
    problems: ProblemArgs,
    #[command(flatten)]
    running: RunningArgs,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Regression gate", group = ArgGroup::new("earlier"))]
struct GateArgs {
    /// Fail only on what is worse than in this earlier report
    #[arg(long, value_name = "CSV", group = "earlier")]
    baseline: Option<PathBuf>,
    /// Fail only on what is worse than at this revision, timing old and new side by side; may be repeated
    #[arg(long, value_name = "GIT_REV", group = "earlier", conflicts_with = "debug")]
    against: Vec<String>,
    /// The slowdown to allow, in percent [default: 5 with --against, any with --baseline]
    #[arg(long, value_name = "PCT", value_parser = parse_percent, requires = "earlier", conflicts_with = "debug")]
    max_slowdown: Option<f64>,
    /// The growth of peak memory to allow, in percent; under 16 MiB always passes [default: 25]
    #[arg(long, value_name = "PCT", value_parser = parse_percent, requires = "earlier")]
    max_memory_growth: Option<f64>,
    /// The most time that --against spends timing each changed solver [default: what it takes, up to 10min]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    budget: Option<Duration>,
    #[command(flatten)]
    measure: MeasureArgs,
}

#[derive(Args, Debug)]
pub struct MeasureArgs {
    /// What to measure
    #[arg(long, value_enum, default_value_t)]
    pub metric: Metric,
    /// List the functions that account for a difference, for C, C++ and Rust; needs Valgrind
    #[arg(long)]
    pub profile: bool,
}

#[derive(Args, Debug)]
pub struct CompareArgs {
    #[command(flatten)]
    problems: ProblemArgs,
    #[command(flatten)]
    running: RunningArgs,
    #[command(flatten)]
    timing: TimingArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Timing")]
struct TimingArgs {
    /// The most time to spend timing each problem [default: 30s, or 10min for instructions]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// The difference, in percent, up to which variants count as the same [default: 2; 0.1 for instructions and scores; 0.5 to drop one in a sweep]
    #[arg(long, value_name = "PCT", value_parser = parse_percent)]
    margin: Option<f64>,
    /// The variant that ratios refer to [default: the first one named, or the problem's own]
    #[arg(long, value_name = "SOLVER")]
    reference: Option<String>,
    #[command(flatten)]
    measure: MeasureArgs,
}

// How the work is done.
#[derive(Args, Debug)]
#[command(next_help_heading = "Running")]
struct RunningArgs {
    #[command(flatten)]
    workers: WorkerArgs,
    /// Stop at the first unexpected failure
    #[arg(long)]
    fail_fast: bool,
    /// How often each solver may be run again alone when it is close to the time limit
    #[arg(long, value_name = "N", default_value_t = 3)]
    reruns: u32,
    /// Reuse the results of earlier runs whose files and limits are unchanged
    #[arg(long)]
    resume: bool,
    /// Reuse the results of earlier tries for this job of `ojrun cluster`
    #[arg(long, value_name = "JOB", hide = true, value_parser = parse_file_name)]
    task_of: Option<String>,
    /// Judge only this shard of the run, such as 2/3; `ojrun report` merges the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Balance the shards by the timings in this earlier report, which every shard must be given
    #[arg(long, value_name = "REPORT")]
    balance: Option<PathBuf>,
    /// Save what each solver printed under this folder
    #[arg(long, value_name = "DIR")]
    keep_outputs: Option<PathBuf>,
    /// Save a transcript of each interaction under this folder, from a second run
    #[arg(long, value_name = "DIR")]
    keep_dialogues: Option<PathBuf>,
    /// Copy the cases that are generated or come from a settings file to this folder
    #[arg(long, value_name = "DIR")]
    keep_cases: Option<PathBuf>,
    #[command(flatten)]
    tolerance: AllowArgs,
    /// Show every result in full
    #[arg(short, long)]
    verbose: bool,
    /// Show only errors, warnings, notes and the conclusion
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
}

impl RunArgs {
    pub fn options(&self, matches: &ArgMatches) -> Result<RunOptions> {
        let gate = GateOptions {
            baseline: self.gate.baseline.clone(),
            against: self.gate.against.clone(),
            max_slowdown: self.gate.max_slowdown,
            max_memory_growth: self.gate.max_memory_growth,
            budget: self.gate.budget,
        };
        ensure!(
            !self.gate.measure.profile || !gate.against.is_empty(),
            "--profile explains a difference, so it needs `--against`, `ojrun compare` or `ojrun history`"
        );
        resolve(&self.problems, &self.running, gate, &self.gate.measure, &self.outputs, matches)
    }
}

impl CompareArgs {
    pub fn run(self, matches: &ArgMatches) -> Result<Status> {
        let TimingArgs { budget, margin, reference, measure } = self.timing;
        let options = resolve(
            &self.problems,
            &self.running,
            GateOptions::default(),
            &measure,
            &self.outputs,
            matches,
        )?;
        let has_grid = options.request.build_variants.len() > self.problems.build_variants.len();
        let is_sweep = has_grid && !self.problems.all_cases && !options.request.wants_grades;
        compare(
            RunOptions { times_solvers: true, ..options },
            &CompareOptions { budget, margin, reference, is_sweep },
        )
    }
}

fn resolve(
    problems: &ProblemArgs,
    running: &RunningArgs,
    gate: GateOptions,
    measure: &MeasureArgs,
    outputs: &OutputArgs,
    matches: &ArgMatches,
) -> Result<RunOptions> {
    let reports =
        outputs.options(&running.tolerance, Verbosity::of(running.verbose, running.quiet));
    let mut request = problems.request(matches)?;
    request.wants_grades = reports.has(Format::Grades);
    // A skipped test could hide a change, cost points, or be needed by another shard.
    let has_gate = gate.baseline.is_some() || !gate.against.is_empty();
    if has_gate || reports.has(Format::Grades) || running.shard.is_some() {
        request.overrides.stop_early = Some(false);
    }
    Ok(RunOptions {
        request,
        rule_flags: problems.rule_flags(),
        workers: WorkerOptions {
            reruns: running.reruns,
            ..running.workers.options(problems.sandbox)
        },
        fail_fast: running.fail_fast,
        resume: running.resume,
        cluster_job: running.task_of.clone(),
        shard: running.shard,
        balance: running.balance.clone(),
        times_solvers: !gate.against.is_empty(),
        metric: measure.metric,
        profiles: measure.profile,
        keep_outputs: running.keep_outputs.clone(),
        keep_transcripts: running.keep_dialogues.clone(),
        keep_cases: running.keep_cases.clone(),
        gate,
        reports,
    })
}
