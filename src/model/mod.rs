//! Plain data that the stages hand to each other.

mod execution;
mod expectation;
mod language;
mod note;
mod problem;
mod record;
mod settings;
mod verdict;

pub use execution::{Execution, Exit, Limits, Stop};
pub use expectation::Expectation;
pub use language::{Import, Language, Links, Pattern};
pub use note::{Note, Severity};
pub use problem::{CargoBinary, Case, Checker, Job, Problem, Program, Solver, Source};
pub use record::{Detail, DiffLine, Record, SkipCause, Usage};
pub use settings::{Comparison, Match, Protocol, Sandbox, Setting, Settings};
pub use verdict::Verdict;
