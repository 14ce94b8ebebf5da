//! What a solver did with its streams and files in one run.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::pass::Pass;
use crate::discover::{FileRole, role_of_path};
use crate::exec::{FileUse, Finished, Operation, Runner};
use crate::fs::{extension, file_name};
use crate::model::{Clues, NamedFiles};

/// The variable in which HackerRank gives a solver the path of its output, and the name for that file.
pub const OUTPUT_VARIABLE: &str = "OUTPUT_PATH";
pub const OUTPUT_NAME: &str = "OUTPUT_PATH";

/// The extensions that a file of cases has, apart from role words. Runtimes open many other files.
const TEXT_EXTENSIONS: [&str; 8] = ["", "txt", "text", "dat", "data", "csv", "json", "bin"];

/// Each name is relative if it is from the solver's private folder, and otherwise absolute. There
/// are none if the run was not observed.
pub struct Opened {
    /// The files that it tried to read, each with whether it was there.
    pub read: Vec<(PathBuf, bool)>,
    /// The missing files that it only tested for. They get a hint, since it may work without them.
    tested_for: Vec<PathBuf>,
    pub written: Vec<PathBuf>,
    /// The folders that it opened, as to list them.
    pub folders: Vec<PathBuf>,
    pub has_read_stdin: bool,
    /// Whether its standard output is more than white space.
    pub has_printed: bool,
    /// The file that was judged in place of standard output.
    pub judged_file: Option<PathBuf>,
}

impl Opened {
    /// Describes the runner's last run, which had this private folder.
    pub fn new(
        runner: &Runner,
        folder: &Path,
        finished: &Finished,
        has_read_stdin: bool,
    ) -> io::Result<Self> {
        const LONGEST_BLANK: u64 = 8;
        let mut opened = Self {
            read: Vec::new(),
            tested_for: Vec::new(),
            written: Vec::new(),
            folders: Vec::new(),
            has_read_stdin: has_read_stdin || runner.has_opened_stdin(),
            has_printed: false,
            judged_file: None,
        };
        for file in runner.last_opened() {
            let path = Path::new(&file.path);
            let name = path.strip_prefix(folder).unwrap_or(path);
            if file.operation == Operation::LookUp {
                if !opened.has_read_stdin && file.stamp.is_none() {
                    opened.tested_for.push(name.into());
                }
                continue;
            }
            if file.operation == Operation::Write && !is_opened_to_read(runner, file, name) {
                opened.written.push(name.into());
            } else if name.is_relative() || !opened.has_read_stdin {
                if file.stamp.is_some_and(|stamp| stamp.is_folder()) {
                    opened.folders.push(name.into());
                } else {
                    opened.read.push((name.into(), file.stamp.is_some()));
                }
            }
        }
        opened.read.dedup();
        // A file that it makes itself is not missing.
        opened.read.retain(|(name, _)| !opened.written.contains(name));
        opened.written.retain(|name| may_be_case_file(name));
        opened.has_printed = finished.execution.output_bytes > LONGEST_BLANK
            || !finished.output_head(usize::MAX)?.trim_ascii().is_empty();
        Ok(opened)
    }

    /// The files that it looked for in its private folder, and did not find.
    pub fn missing(&self) -> impl Iterator<Item = &Path> {
        let missing = self.read.iter().filter(|(name, exists)| !exists && name.is_relative());
        missing.map(|(name, _)| name.as_path())
    }

    /// Whether a file of this name is its output, and not what it printed. A solver that uses both
    /// standard streams may also write a file, such as a log.
    pub fn prefers_file(&self, pass: Pass, files: &NamedFiles, name: Option<&Path>) -> bool {
        let has_input_file =
            files.input.is_some() || pass.test.problem.settings.input_file.is_some();
        !self.has_printed
            || name.is_some_and(|name| {
                name == OUTPUT_NAME || (has_input_file && is_named_like_answer(name))
            })
    }

    pub fn clues(&self) -> Clues {
        let plain_name =
            |name: &Path| name.to_str().filter(|name| !name.contains('/')).map(String::from);
        let missing = self.missing().chain(self.tested_for.iter().map(PathBuf::as_path));
        let missing = missing.filter(|name| may_be_case_file(name) && !is_named_like_answer(name));
        let written = self.written.iter().filter(|_| self.judged_file.is_none());
        let is_data = |name: &Path| name.is_relative() && may_be_case_file(name);
        Clues {
            has_ignored_input: !self.has_read_stdin,
            has_read_nothing: !self.has_read_stdin
                && !self.read.iter().any(|(name, _)| is_data(name)),
            own_testing: None,
            missing_file: missing.filter_map(plain_name).next(),
            hidden_file: None,
            has_printed: self.has_printed,
            has_unjudged_prints: self.has_printed && self.judged_file.is_some(),
            written_file: written.filter_map(|name| plain_name(name)).next(),
        }
    }
}

/// Whether a file that was opened for writing was meant to be read, as with the mode `r+`.
fn is_opened_to_read(runner: &Runner, file: &FileUse, name: &Path) -> bool {
    if file.stamp.is_some() || name.is_absolute() {
        return is_named_like_input(name);
    }
    let is_read = |other: &FileUse| other.operation == Operation::Open && other.path == file.path;
    !is_named_like_answer(name)
        && !Path::new(&file.path).exists()
        && runner.last_opened().any(is_read)
}

/// Whether a name could be that of an input or an output, and is not one of a runtime's own files.
pub fn may_be_case_file(name: &Path) -> bool {
    let extension = extension(name).to_ascii_lowercase();
    let is_plausible = TEXT_EXTENSIONS.contains(&&*extension)
        || extension.bytes().all(|byte| byte.is_ascii_digit())
        || role_of_path(extension.as_ref()).is_some();
    // Under `strict`, the private folder is also the home folder, with `.local` and `.config`.
    let is_hidden = |part: &OsStr| part != ".." && part.as_encoded_bytes().starts_with(b".");
    let has_hidden_part = name.is_relative() && name.iter().any(is_hidden);
    let name = file_name(name);
    is_plausible && !has_hidden_part && !name.starts_with(['.', '<']) && !name.contains(".so.")
}

pub fn is_named_like_input(name: &Path) -> bool {
    may_be_case_file(name) && role_of_path(name) == Some(FileRole::Input)
}

pub fn is_named_like_answer(name: &Path) -> bool {
    matches!(role_of_path(name), Some(FileRole::Answer { .. }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtimes_files_are_not_taken_for_cases() {
        for name in ["ride.in", "BAI1.INP", "numbers.txt", "input", "t.in.1", "../in"] {
            assert!(may_be_case_file(name.as_ref()), "{name}");
        }
        for name in
            ["linux-vdso.so.1", "libc.so", ".hotspotrc", "<string>", "pyvenv.cfg", ".gem/specs"]
        {
            assert!(!may_be_case_file(name.as_ref()), "{name}");
        }
    }
}
