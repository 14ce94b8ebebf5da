//! Plain data that the stages hand to each other.

mod execution;
mod expectation;
mod language;
mod note;
mod problem;
mod record;
mod report;
mod settings;
mod verdict;

pub use execution::{Execution, Exit, Limits, Stop};
pub use expectation::Expectation;
pub use language::{Import, Language, Links, Pattern};
pub use note::{Note, Severity};
pub use problem::{CargoBinary, Case, Checker, Job, Problem, Program, Solver, Source};
pub use record::{Change, Detail, DiffLine, Origin, Record, SkipCause, Usage};
pub use report::{Conclusion, Finding, Ratio, Report, Series};
pub use settings::{Comparison, Match, Protocol, Sandbox, Setting, Settings};
pub use verdict::Verdict;
