use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Expectation, Language, Protocol, Settings};

/// Cases, and the solvers to run on them. Every layout on disk becomes one of these.
#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    /// Sorted by name, as are the solvers.
    pub cases: Vec<Case>,
    /// The files of cases that this run leaves out.
    pub unselected: Vec<PathBuf>,
    pub solvers: Vec<Solver>,
    /// The solver that others are measured against, if one stands out.
    pub reference: Option<String>,
    pub checker: Option<Checker>,
    pub settings: Settings,
    /// The files that `settings` came from.
    pub settings_files: Vec<PathBuf>,
}

impl Problem {
    /// The inputs and answers of all its cases, selected or not.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        self.cases.iter().flat_map(Case::files).chain(self.unselected.iter().map(PathBuf::as_path))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let solvers = self.solvers.iter().map(|solver| &solver.program);
        solvers.chain(self.checker.iter().map(|checker| &checker.program))
    }

    /// Its name and settings, without cases, solvers or a checker.
    pub fn without_parts(&self) -> Self {
        Self {
            name: self.name.clone(),
            folder: self.folder.clone(),
            cases: Vec::new(),
            unselected: Vec::new(),
            solvers: Vec::new(),
            reference: None,
            checker: None,
            settings: self.settings.clone(),
            settings_files: Vec::new(),
        }
    }

    /// Keeps the cases that pass the test, and remembers that there were others.
    pub fn select_cases(&mut self, mut keep: impl FnMut(&Case) -> bool) {
        for case in self.cases.extract_if(.., |case| !keep(case)) {
            self.unselected.push(case.input);
            self.unselected.extend(case.answer);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(self.input.as_path()), self.answer.as_deref()].into_iter().flatten()
    }
}

#[derive(Clone, Debug)]
pub struct Solver {
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
}

#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Program,
    pub protocol: Protocol,
    pub time_limit: Duration,
    /// Chosen for its file's name alone, so it may be something else.
    pub discovered: bool,
}

#[derive(Clone, Debug)]
pub enum Program {
    Source(Source),
    Cargo(CargoBinary),
    Executable(PathBuf),
    /// A command line as typed, and its words.
    Command {
        line: String,
        words: Vec<String>,
    },
}

impl Program {
    /// The file that stands for it on a command line.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source(source) => Some(&source.entry),
            Self::Cargo(binary) => Some(&binary.entry),
            Self::Executable(path) => Some(path),
            Self::Command { .. } => None,
        }
    }

    /// The user's files that it is known to consist of.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Source(source) => source.files().collect(),
            Self::Cargo(binary) => vec![&binary.entry, &binary.manifest],
            Self::Executable(path) => vec![path],
            Self::Command { words, .. } => words.iter().map(Path::new).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    pub entry: PathBuf,
    /// Sources that are compiled along with the entry.
    pub linked: Vec<PathBuf>,
    /// Other files that it may include or import, however indirectly.
    pub imported: Vec<PathBuf>,
}

impl Source {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.entry].into_iter().chain(&self.linked).chain(&self.imported).map(PathBuf::as_path)
    }
}

#[derive(Clone, Debug)]
pub struct CargoBinary {
    pub manifest: PathBuf,
    pub name: String,
    pub entry: PathBuf,
    /// Rust, which says where the compiler is.
    pub language: Arc<Language>,
}

/// One solver on one case: one row of the report.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub case: &'a Case,
}
