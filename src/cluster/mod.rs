//! Runs the shards of a job as Slurm job arrays. All that it shares with them is a folder in the cache.

mod follow;
pub mod script;
mod slurm;
mod ticket;

pub use follow::{Ending, Follower};
pub use slurm::{Slurm, check_options};
pub use ticket::{Order, Ticket};
