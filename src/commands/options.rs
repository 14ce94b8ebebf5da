//! The resolved arguments that several commands share.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::Allowed;
use crate::analysis::gate::Allowance;
use crate::discover::Request;
use crate::fs::absolute;
use crate::model::{Metric, Shard};
use crate::report::{Destination, Format, Verbosity};
use crate::runner::WorkerOptions;

/// The report that a judging command writes if no other CSV is asked for.
pub const DEFAULT_CSV: &str = crate::discover::DEFAULT_REPORT;

/// The options of `run`, and of the commands that build on it.
#[derive(Clone)]
pub struct RunOptions {
    pub request: Request,
    /// The flags that affect verdicts, as shell words, for the command that repeats a failure.
    pub rule_flags: Vec<String>,
    pub workers: WorkerOptions,
    pub fail_fast: bool,
    pub resume: bool,
    /// The name of the cluster job of which this run is a task.
    pub cluster_job: Option<String>,
    pub shard: Option<Shard>,
    /// A report whose timings balance the shards.
    pub balance: Option<PathBuf>,
    /// Whether a problem's solvers are timed against each other or against their old versions.
    pub times_solvers: bool,
    pub metric: Metric,
    /// Whether the functions that account for a difference are listed.
    pub profiles: bool,
    pub keep_outputs: Option<PathBuf>,
    pub keep_transcripts: Option<PathBuf>,
    pub keep_cases: Option<PathBuf>,
    pub gate: GateOptions,
    pub reports: ReportOptions,
}

impl RunOptions {
    /// The options of a whole run that only judges.
    pub fn new(
        request: Request,
        rule_flags: Vec<String>,
        workers: WorkerOptions,
        reports: ReportOptions,
    ) -> Self {
        Self {
            request,
            rule_flags,
            workers,
            fail_fast: false,
            resume: false,
            cluster_job: None,
            shard: None,
            balance: None,
            times_solvers: false,
            metric: Metric::Cpu,
            profiles: false,
            keep_outputs: None,
            keep_transcripts: None,
            keep_cases: None,
            gate: GateOptions::default(),
            reports,
        }
    }

    pub fn kept_folders(&self) -> impl Iterator<Item = &Path> {
        [&self.keep_outputs, &self.keep_transcripts, &self.keep_cases]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path)
    }

    /// The earlier reports that the run reads.
    pub fn input_reports(&self) -> Vec<PathBuf> {
        self.gate.baseline.iter().chain(&self.balance).cloned().collect()
    }

    /// The absolute paths of the files and folders that the run may write.
    pub fn written_paths(&self) -> io::Result<Vec<PathBuf>> {
        let reports = self.reports.files.iter().map(|(_, path)| path.as_path());
        reports.chain([DEFAULT_CSV.as_ref()]).chain(self.kept_folders()).map(absolute).collect()
    }
}

/// What a run is compared with. By default that is nothing.
#[derive(Clone, Default)]
pub struct GateOptions {
    pub baseline: Option<PathBuf>,
    /// Names of git revisions.
    pub against: Vec<String>,
    pub max_slowdown: Option<f64>,
    pub max_memory_growth: Option<f64>,
    /// The most time for timing one solver.
    pub budget: Option<Duration>,
}

impl GateOptions {
    pub fn allowance(&self) -> Allowance {
        Allowance {
            slowdown: self.max_slowdown.unwrap_or(0.05),
            memory_growth: self.max_memory_growth.unwrap_or(0.25),
        }
    }
}

/// How results are shown and written.
#[derive(Clone)]
pub struct ReportOptions {
    /// The reports that are asked for.
    pub files: Vec<(Format, PathBuf)>,
    pub allowed: Allowed,
    pub verbosity: Verbosity,
}

impl ReportOptions {
    pub fn uses_stdout(&self) -> bool {
        self.files.iter().any(|(_, path)| Destination::is_stdout(path))
    }

    pub fn has(&self, format: Format) -> bool {
        self.files.iter().any(|(other, _)| *other == format)
    }
}
