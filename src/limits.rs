//! The limits on what is read. `docs/reference/input-limits.md` lists them for users.

use crate::units::{GIB, KIB, MIB};

/// The size of a source, a header, a script or a template.
pub const SOURCE_BYTES: u64 = 32 * MIB;
/// The size of a TOML file, whose parser takes far more memory than the text.
pub const TOML_BYTES: u64 = 4 * MIB;
/// The size of any other settings file.
pub const SETTINGS_BYTES: u64 = 16 * MIB;
/// A case's `X.args` or `X.code`. Linux takes no longer argument.
pub const ARGUMENT_BYTES: u64 = 128 * KIB;
/// The size of what is typed or piped in.
pub const STANDARD_INPUT_BYTES: u64 = GIB;
pub const REPORT_BYTES: u64 = GIB;
/// The size of a line of a CSV report, or of a row of a JSON report.
pub const REPORT_ROW_BYTES: u64 = 16 * MIB;
/// The size of the file in which Valgrind gives the costs of one process.
pub const PROFILE_BYTES: u64 = 256 * MIB;
/// The size of one problem, or of one line of samples, in a data set.
pub const DATA_SET_LINE_BYTES: u64 = GIB;
/// The size of a data set's file, after unpacking.
pub const UNPACKED_DATA_SET_BYTES: u64 = 256 * GIB;
/// The size of one LiveCodeBench problem's private cases, after unpacking.
pub const PACKED_CASES_BYTES: u64 = 4 * GIB;

/// The depth of YAML and XML.
pub const NESTING_LEVELS: usize = 64;
/// The size of a function's arguments, and of a text that is compared as JSON.
pub const VALUE_BYTES: u64 = 64 * MIB;
/// The depth of such a value.
pub const VALUE_LEVELS: usize = 256;
/// The values in a YAML file, with each alias counted as its expansion.
pub const YAML_VALUES: usize = 2_000_000;
/// The maps in a YAML file, counted in the same way. Each may become a large struct.
pub const YAML_MAPS: usize = 400_000;
/// The text in a YAML file, counted in the same way.
pub const YAML_TEXT_BYTES: u64 = 64 * MIB;
/// The words in one YAML value, such as a list of arguments.
pub const YAML_WORDS: usize = 1_000;
/// The size of an XML tag with its attributes.
pub const XML_TAG_BYTES: u64 = 64 * KIB;
pub const GLOB_BYTES: usize = 1_024;
/// The `{a,b}` groups in a glob.
pub const GLOB_BRACES: usize = 32;

/// The depth of a folder, counted from `/`.
pub const FOLDER_LEVELS: usize = 128;
/// The links to folders in one path. Linux follows 40, and macOS 32.
pub const LINKS_IN_PATH: usize = 32;
/// The links to folders that a search finds behind other links.
pub const NESTED_LINKS: usize = 100_000;

/// The cases that all `[[generate]]` tables of a run make together.
pub const GENERATED_CASES: u64 = 1_000_000;
/// The size of those cases' names and arguments.
pub const GENERATED_BYTES: u64 = 256 * MIB;
/// The cases that a package's settings list or generate.
pub const LISTED_CASES: usize = 100_000;
/// The compile steps, or the test steps, in `pahcer_config.toml`.
pub const PAHCER_STEPS: usize = 100;
/// The groups or subtasks that a settings file lists.
pub const GROUPS: usize = 1_000;
/// The dependencies between a problem's groups.
pub const DEPENDENCIES: usize = 1_000_000;
/// The depth of the groups in a Kattis package.
pub const GROUP_LEVELS: usize = 32;
/// The files of one program in a package, or those attached to one case.
pub const PROGRAM_FILES: usize = 10_000;
/// The files and folders in a Make or CMake project, with its cases.
pub const PROJECT_ENTRIES: usize = 500_000;
/// The size of all the files of one submission.
pub const SUBMISSION_BYTES: u64 = 256 * MIB;
/// The archives within each other that `ojrun grade` opens in one student's files.
pub const NESTED_ARCHIVES: usize = 3;
/// The files and subfolders that `strict` lets a solver read in its folder.
pub const READABLE_PATHS: usize = 1_000;
/// The variants that the values of `--with` make of one solver.
pub const VARIANTS: usize = 1_000;
/// How often a solver may run on one case.
pub const PASSES: u32 = 1_000;

/// Refuses a count above its limit. `things` is a plural noun.
pub fn check_count(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("the limit of {limit} {things} is exceeded"));
    }
    Ok(())
}
