//! The resolved arguments of `ojrun eval`.

use std::path::PathBuf;

use crate::commands::options::ReportOptions;
use crate::config::Overrides;
use crate::model::Shard;
use crate::runner::WorkerOptions;

pub struct EvalOptions {
    pub problems: PathBuf,
    pub samples: PathBuf,
    /// The values of k that are asked for, if any.
    pub ks: Vec<usize>,
    /// The key of the samples' code, if it is named.
    pub code_key: Option<String>,
    /// The id of the samples' language.
    pub language: String,
    /// The limits and the comparison, where they are not the data set's own.
    pub overrides: Overrides,
    pub workers: WorkerOptions,
    pub resume: bool,
    /// The name of the cluster job of which this run is a task.
    pub cluster_job: Option<String>,
    pub shard: Option<Shard>,
    pub reports: ReportOptions,
}
