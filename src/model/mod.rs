//! Plain data that the stages hand to each other.

mod case;
mod demand;
mod diagnostic;
mod execution;
mod expectation;
mod language;
mod problem;
mod program;
mod recipe;
mod record;
mod report;
mod rows;
mod scoring;
mod settings;
mod standard;
mod verdict;

pub use case::{Case, Terms};
pub use demand::{Claim, Demand};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use execution::{Execution, Exit, Limits, Stop};
pub use expectation::Expectation;
pub use language::{Import, Language, Links, Pattern};
pub use problem::{Checker, Inference, Job, LimitRule, Problem, Solver, Validator};
pub use program::{Bundle, CargoBinary, Program, Source};
pub use recipe::{Answer, Call, Kit, Making, Recipe, Trust, Workshop};
pub use record::{Change, Coverage, Detail, DiffLine, Origin, Points, Record, SkipCause, Usage};
pub use report::{Conclusion, Finding, Ratio, Report, Series};
pub use rows::Rows;
pub use scoring::{Acceptance, Fold, Group, Member, Objective, Scoring, Worth};
pub use settings::{Comparison, Match, Protocol, Sandbox, Setting, Settings, Tolerance, spelled};
pub use standard::Standard;
pub use verdict::Verdict;
