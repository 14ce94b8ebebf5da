//! The rules for loose layouts: problems that are in no format, and are found by names alone.

mod case_names;
mod cases;
mod clues;
mod contest_solvers;
mod declared_pairs;
mod distant;
mod downloads;
mod duplicates;
mod groups;
mod keys;
mod non_cases;
mod orphans;
mod other_answers;
mod other_inputs;
mod own_folder;
mod parallel;
mod problem_dir;
mod program_paths;
mod roles;
mod rule_suggestions;
mod series;
mod series_roles;
mod shorter_answers;
mod solvers;
mod split;
mod submissions;
mod suggestion;
mod title;
mod title_groups;
mod unrelated;

pub use case_names::name_cases;
pub use cases::find_cases;
pub use contest_solvers::choose_contest_solvers;
pub use own_folder::{may_have_answers, readable_in};
pub use parallel::parallel_location;
pub use problem_dir::ProblemDirs;
pub use program_paths::is_shell_script;
pub use roles::{behaviour, has_main, is_library_with_example, why_library};
pub use solvers::{
    FoundSolver, find_programs, has_solvers, is_called_main, program_at, solvers_of_named_folder,
};
pub use split::split_by_name;
pub use submissions::{is_excluded, programs_of_submission, solvers_of_submissions};
pub use suggestion::{Suggestion, other_candidates, suggest_solver};
pub use title_groups::{case_in_own_folder, case_with_own_code};
pub use unrelated::{is_named_like_attempt, may_be_of_own_problem};
