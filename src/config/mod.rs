//! Settings: `problem.toml`, `ojrun.toml`, and which source of a setting wins.

mod file;
mod owners;
mod precedence;
mod project;
mod reading;
mod submissions;

pub use file::{
    AggregationKey, CaseTable, Config, GenerateTable, GroupTable, PROBLEM_FILE, PROJECT_FILE,
    SolverTable, may_have_cases, may_set,
};
pub use owners::Owners;
pub use precedence::{CheckerChoice, Layers, Overrides, with_absolute_paths};
pub use project::{ARCHIVE_TAG, Project, ProjectOptions, Projects};
pub use reading::{
    check_glob, error_at_line, error_at_span, parse_toml, read_settings_file, shortened,
};
pub use submissions::SubmissionFolders;
