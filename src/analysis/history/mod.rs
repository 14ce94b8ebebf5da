//! One solver's versions over a range of commits: which of them to time, and what they show.

mod search;
mod solver_history;
#[cfg(test)]
mod tests;
mod version;

pub use search::{Comparison, Pair, Timings, most_comparisons, search};
pub use solver_history::SolverHistory;
pub use version::{CaseOutcome, Version};
