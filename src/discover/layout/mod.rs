//! The rules for loose layouts: problems that are in no format, and are found by names alone.

mod candidates;
mod case_names;
mod cases;
mod duplicates;
mod problem_dir;
mod solvers;
mod split;

pub use candidates::{has_solvers, is_shell_script};
pub use case_names::name_cases;
pub use cases::find_cases;
pub use problem_dir::ProblemDirs;
pub use solvers::{FoundSolver, find_programs, program_at, solvers_of_named_folder};
pub use split::split_by_name;
