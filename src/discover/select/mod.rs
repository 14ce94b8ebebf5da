//! Applies the paths and filters of the command line.

mod filter;
mod languages;
mod marked;
mod named_path;
mod own_samples;
mod scope;
mod selected;
mod selection;
mod submission_folders;
mod targets;

pub use filter::{Filter, filter_solvers_and_cases, literal_glob};
pub use languages::check_languages_are_used;
pub use scope::Scope;
pub use selected::{Selected, Selection};
pub use selection::{filter_problems, select};
pub use submission_folders::NamedSubmissions;
pub use targets::{NamedSolver, Targets};
