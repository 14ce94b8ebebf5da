//! Finds the input, the output and the data files among the files that a solver has opened.

use std::path::{Path, PathBuf};

use super::opened::{
    OUTPUT_NAME, Opened, is_named_like_answer, is_named_like_input, may_be_case_file,
};
use super::pass::Pass;
use super::worker::Worker;
use crate::diff::{DiffResult, compare_files};
use crate::exec::lacks_broker;
use crate::fs::{extension, file_name, split_path};
use crate::model::{Case, Comparison, Match, NamedFiles, Program, Sandbox, TestRun, Verdict};
use crate::text::escape;

/// The subfolders of a problem in which people keep data files.
const DATA_FOLDERS: [&str; 6] = ["data", "files", "resources", "assets", "bin", "bins"];

pub struct Finder<'a> {
    pub test: TestRun<'a>,
    pub opened: &'a Opened,
    sandbox: Sandbox,
}

impl<'a> Finder<'a> {
    pub fn new(worker: &Worker, pass: Pass<'a>, opened: &'a Opened) -> Self {
        Self { test: pass.test, opened, sandbox: worker.context.host.sandbox }
    }

    /// The first file that it tried to read and that is an input, by its name or as a case's.
    pub fn named_input(&self) -> Option<&'a Path> {
        let mut inputs = Vec::new();
        for (name, exists) in &self.opened.read {
            let is_supplied = *exists && name.is_relative();
            if !is_supplied
                && self.can_place(name)
                && (is_named_like_input(name) || self.is_case_input(name))
                && !self.is_case_folder(name)
            {
                inputs.push((name.as_path(), *exists));
            }
        }
        // A program that reads several inputs is not solving one case.
        let existing = inputs.iter().filter(|(_, exists)| *exists).count();
        inputs.first().filter(|_| existing < 2).map(|&(name, _)| name)
    }

    fn is_case_input(&self, name: &Path) -> bool {
        let problem = self.test.problem;
        let is_near = name.is_relative() || name.starts_with(&problem.folder);
        // `out/1.txt` is not `in/1.txt`, but `res/1.txt` may be the input's own path.
        let has_name = |case: &Case| {
            case.input.file_name() == name.file_name()
                && (case.input.ends_with(name) || !is_named_like_answer(name))
        };
        is_near
            && self.test.solver.program.path() != Some(name)
            && problem.all_cases().any(has_name)
    }

    /// What shows that it runs the cases by itself, though it got these files: it opens an answer, a
    /// second case or a folder of cases, or writes an input, and does not read standard input.
    pub fn own_testing(&self, files: &NamedFiles) -> Option<String> {
        let problem = self.test.problem;
        if self.opened.has_read_stdin || !problem.settings.supplies.input {
            return None;
        }
        let mut written = self.opened.written.iter().filter(|_| files.input.is_none());
        if let Some(name) = written.find(|name| self.is_case_input(name)) {
            return Some(format!("writes the input {}", escape(file_name(name))));
        }
        let mut first_input = None;
        for (name, exists) in &self.opened.read {
            if name.is_absolute() && !name.starts_with(&problem.folder) {
                continue;
            }
            let has_name = |file: &Path| file.file_name() == name.file_name();
            let shown = |file: &Path| escape(file_name(file));
            if problem.all_cases().any(|case| has_name(&case.input)) {
                // One that was not there may only have made it fall back on another.
                match first_input {
                    Some(first) if !has_name(first) => {
                        return Some(format!("opens both {} and {}", shown(first), shown(name)));
                    }
                    None if *exists => first_input = Some(name.as_path()),
                    _ => {}
                }
            } else if problem.case_files().any(has_name) {
                return Some(format!("opens the answer {}", shown(name)));
            }
        }
        let mut names =
            self.opened.folders.iter().map(PathBuf::as_path).chain(self.opened.missing());
        let looks_for_cases = files.input.is_none() && names.any(|name| self.is_case_folder(name));
        looks_for_cases.then(|| "looks for the cases in a folder".into())
    }

    /// Whether a name leads to a folder that contains a case. A runtime lists that of the source.
    fn is_case_folder(&self, name: &Path) -> bool {
        // It may expect to run in a subfolder.
        let below = PathBuf::from_iter(name.iter().skip_while(|part| *part == ".."));
        let folder = self.test.problem.folder.join(&below);
        let has_source = self.test.solver.program.path().is_some_and(|path| path.starts_with(name));
        let is_of_runtime = name.is_absolute() && has_source;
        let is_inside = |case: &Case| split_path(&case.input).0.starts_with(&folder);
        !is_of_runtime
            && !name.ends_with("..")
            && folder.is_dir()
            && self.test.problem.all_cases().any(is_inside)
    }

    pub fn missing_text_file(&self) -> Option<&'a Path> {
        let mut missing = self.opened.missing();
        missing.find(|name| {
            may_be_case_file(name)
                && !is_named_like_answer(name)
                && self.can_place(name)
                && !self.is_case_folder(name)
        })
    }

    /// The file that it writes its output to.
    pub fn output(&self, verdict: Verdict) -> Option<&'a Path> {
        let written = self.opened.written.iter().map(PathBuf::as_path);
        let written = Vec::from_iter(written.filter(|name| self.can_place(name)));
        let by_name =
            written.iter().find(|name| **name == OUTPUT_NAME || is_named_like_answer(name));
        match (by_name, &written[..]) {
            (Some(name), _) => Some(name),
            (None, [only]) if only.is_relative() && verdict != Verdict::Accepted => Some(only),
            _ => None,
        }
    }

    /// Whether a private file can be put under this name. Outside its folder, that takes the broker.
    fn can_place(&self, name: &Path) -> bool {
        let is_inside = name.is_relative() && name.iter().all(|part| part != "..");
        is_inside || (self.sandbox != Sandbox::Off && !lacks_broker(self.sandbox))
    }

    /// Where the user may keep a file that the solver looks for in its working folder. The first counts.
    pub fn places_of_data(&self, name: &Path) -> Vec<PathBuf> {
        let Some(source) = self.test.solver.program.path() else { return Vec::new() };
        if !self.can_place(name) || file_name(name).starts_with(['.', '<']) {
            return Vec::new();
        }
        let folder = &self.test.problem.folder;
        let mut places = Vec::from_iter(place_beside_case(self.test, name));
        places.extend([source.with_file_name(name), folder.join(name)]);
        places.extend(DATA_FOLDERS.iter().map(|data| folder.join(data).join(name)));
        places.dedup();
        places
    }

    /// The user's file of this name, if the solver may have a copy of it.
    pub fn data_file(&self, name: &Path) -> Option<PathBuf> {
        self.first_data_file(name).filter(|file| self.is_data_file(self.sandbox, file))
    }

    /// A data file that it has read where the user keeps it. `Opened` has full paths only for a solver
    /// that has not read standard input.
    pub fn data_by_full_path(&self) -> Option<&'a Path> {
        let mut names = self.opened.read.iter().map(|(name, _)| name);
        let found = names.find(|name| {
            name.is_absolute()
                && may_be_case_file(name)
                && self.test.solver.program.path() != Some(name)
                && (self.places_of_data(file_name(name).as_ref()).contains(name)
                    || self.is_text_in_problem(name))
                && self.is_data_file(self.sandbox, name)
        });
        found.map(PathBuf::as_path)
    }

    /// Whether a file is a `.txt` anywhere in the problem's folder, except in an installed package.
    fn is_text_in_problem(&self, file: &Path) -> bool {
        extension(file) == "txt"
            && file.starts_with(&self.test.problem.folder)
            && file.iter().all(|part| part != "site-packages" && part != "node_modules")
    }

    /// Whether a data file of this name exists, and only `strict` keeps it from the solver.
    pub fn is_hidden(&self, name: &Path) -> bool {
        self.first_data_file(name).is_some() && self.data_file(name).is_none()
    }

    /// The problem's data file of this name, which a submission does not get unless it is a stub.
    pub fn withheld_from_submission(&self, name: &Path) -> Option<PathBuf> {
        self.test.solver.program.submission()?;
        if is_named_like_input(name) || self.data_file(name).is_some() {
            return None;
        }
        let mut places = Vec::new();
        for folder in [self.test.case.input.parent()?, &self.test.problem.folder] {
            for below in [""].iter().chain(&DATA_FOLDERS) {
                places.push(folder.join(below).join(name.file_name()?));
            }
        }
        places.into_iter().find(|place| self.is_data_file(Sandbox::Guard, place))
    }

    /// The file that a name stands for. A later one never takes its place, so it is the same in every sandbox.
    fn first_data_file(&self, name: &Path) -> Option<PathBuf> {
        let mut places = self.places_of_data(name).into_iter();
        let file = places.find(|place| self.is_data_file(Sandbox::Guard, place))?;
        let by_line = Comparison { mode: Match::Lines, ..Comparison::default() };
        let is_same =
            |answer| matches!(compare_files(answer, &file, by_line), Ok(DiffResult::Same { .. }));
        let is_copy_of_answer = place_beside_case(self.test, name).as_ref() == Some(&file)
            && self.test.case.answer.as_deref().is_some_and(is_same);
        (!is_copy_of_answer).then_some(file)
    }

    /// A solver never gets a file of a case, or of settings.
    fn is_data_file(&self, sandbox: Sandbox, path: &Path) -> bool {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
            return false;
        };
        let problem = self.test.problem;
        let settings_files = problem.settings_files.iter().map(PathBuf::as_path);
        let mut withheld = problem.case_files().chain(settings_files);
        // A test that checks itself has no answer.
        let may_be_answer = self.test.comparison().mode != Match::Anything
            && (is_named_like_answer(path) || is_named_like_answer(&real));
        !may_be_answer
            && (sandbox != Sandbox::Strict || is_readable(&self.test.solver.program, path, &real))
            && !withheld.any(|file| file.canonicalize().is_ok_and(|other| other == real))
    }
}

/// Where a case may have a data file of its own, if it is stored in a folder of cases. A submission
/// has only its own files.
pub fn place_beside_case(test: TestRun, name: &Path) -> Option<PathBuf> {
    if test.solver.program.submission().is_some() {
        return None;
    }
    let folder = test.case.input.parent().filter(|_| test.case.recipe.is_none())?;
    let is_shared =
        folder == test.problem.folder || test.solver.program.path()?.parent() == Some(folder);
    (!is_shared).then(|| folder.join(name))
}

/// Whether `strict` lets a program read a file, which has this real path.
fn is_readable(program: &Program, path: &Path, real: &Path) -> bool {
    match (program.submission(), program) {
        (Some(submission), _) => submission.has(path),
        (None, Program::Source(source)) => {
            let mut readable = source.readable.iter().flat_map(|own| own.canonicalize());
            readable.any(|own| real.starts_with(own))
        }
        (None, _) => false,
    }
}
