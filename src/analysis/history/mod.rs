//! One solver's versions over a range of commits: which of them to time, and what they show.

mod account;
mod search;
#[cfg(test)]
mod tests;
mod version;

pub use account::Account;
pub use search::{Comparison, Pair, Timings, most_comparisons, search};
pub use version::{CaseOutcome, Version};
