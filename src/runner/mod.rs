//! The stages of a run, each a function that takes a `RunContext` and uses its pool of workers.
//!
//! In order: `split_problems`, `shard::select`, `build_all`, `prepare` (which generates and validates cases, tests
//! checkers and infers time limits), and `run`. `benchmark` times solvers against each other.

pub mod benchmark;
mod brief_runs;
mod candidates;
pub mod checker_test;
mod context;
mod deferred_answers;
mod early_stop;
mod generate;
mod hints;
mod meter;
mod plan;
mod pool;
mod prepare;
mod programs;
mod progress;
mod rerun;
mod reuse;
pub mod samples;
mod scheduler;
mod scoring;
pub mod shard;
mod split;
mod stored_cases;
mod time_limit;
mod unfit;
mod validate;

pub use candidates::try_candidates;
pub use context::{RunContext, WorkerOptions};
pub use deferred_answers::defer_answers;
pub use generate::generate;
pub use meter::{Counts, Meter};
pub use plan::Plan;
pub use prepare::{Prepared, prepare, prepare_stored_cases};
pub use programs::{BuiltPrograms, BuiltSolver, build, build_all, judging_programs};
pub use progress::{Event, NoProgress, Progress};
pub use scheduler::{Schedule, run};
pub use split::split_problems;
pub use stored_cases::{StoredCaseTest, Thoroughness, is_blank};
pub use validate::first_rejection;
