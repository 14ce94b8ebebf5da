//! Conclusions from results and timings: outcomes, regressions, rankings and grades.

pub mod agreement;
pub mod baseline;
pub mod catches;
pub mod class;
pub mod duplicates;
pub mod gate;
pub mod grades;
pub mod history;
pub mod limit_range;
pub mod margin;
pub mod paired;
pub mod paired_scores;
pub mod pass_at_k;
pub mod per_case;
pub mod profile;
pub mod ranking;
pub mod relative_score;
mod respelling;
pub mod sampling;
pub mod score_change;
pub mod speed;
mod status;
mod summary;
pub mod sweep;

pub use status::{Allowed, Status, reasons_incomplete};
pub use summary::{SolverOutcome, SolverSummary};
