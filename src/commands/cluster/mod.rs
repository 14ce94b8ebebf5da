//! Runs the shards of a job as Slurm job arrays. All that it shares with them is a folder in the cache.

mod follow;
mod job;
pub mod script;
mod slurm;

pub use follow::{Ending, Follower};
pub use job::{ClusterJob, JobSettings};
pub use slurm::{Slurm, check_options};
