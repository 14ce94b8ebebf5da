//! `ojrun cluster`: runs the shards of a run as Slurm job arrays, and merges their reports.
//!
//! All that it shares with the tasks is the job's folder in the cache.

mod follow;
mod job;
mod merge;
mod script;
mod slurm;
mod submit;

use anyhow::Result;

use crate::analysis::Status;
use crate::report::Console;
pub use job::ClusterJob;
pub use merge::follow_job;
use slurm::Slurm;
pub use slurm::check_options;
pub use submit::{SubmitOptions, create_eval_job, create_job};

pub fn cancel_job(job: ClusterJob) -> Result<Status> {
    Slurm { name: job.name() }.cancel(job.cluster())?;
    Console::default().print(&format!("cancelled {}\n", job.name()));
    job.discard();
    Ok(Status::Success)
}
