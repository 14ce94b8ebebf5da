//! `ProblemSpec`, which every format and every loose layout yields.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Error;

use super::graders::Graders;
use super::short_name::ShortName;
use crate::config::Overrides;
use crate::model::{Case, Diagnostic, Scoring, Solver, Validator};

/// A problem as the disk describes it, before the command line and the settings are applied.
///
/// Every format yields one, and so do cases and solvers that are found by their names alone.
#[derive(Default)]
pub struct ProblemSpec {
    /// Discovery sets this and the next two for a package, so its reader need not.
    pub dir: ProblemDir,
    /// The package's folder or the file of samples. `None` for a problem in no format.
    pub declared_in: Option<PathBuf>,
    /// Why it cannot be read. It then has no cases and no solvers.
    pub error: Option<String>,
    /// With its version, as `ojrun list` shows it.
    pub format: String,
    /// The files that its settings are from, the main one first.
    pub files: Vec<PathBuf>,
    pub overrides: Overrides,
    /// Where the time limit is from, if that may be another file than the main one.
    pub time_limit_file: Option<PathBuf>,
    /// Shared with the `Problem`, since there may be very many. See `cases_mut`.
    pub cases: Arc<Vec<Case>>,
    /// If a format lists none, discovery looks for some in `dir`.
    pub solvers: Vec<Solver>,
    /// Whether the format listed the solvers. Discovery sets it.
    pub declares_solvers: bool,
    /// The sources that are named like helper programs, such as `gen.py`. Discovery sets it.
    pub helper_sources: Vec<PathBuf>,
    pub reference: Option<String>,
    pub validators: Vec<Validator>,
    pub invalid_inputs: Vec<Case>,
    pub scoring: Option<Scoring>,
    pub margins: Option<Margins>,
    pub graders: Graders,
    /// Whether its interactor talks through named pipes.
    pub uses_fifos: bool,
    /// The name under which its graders import a solver.
    pub module: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What becomes a `LimitRule`.
#[derive(Clone)]
pub struct Margins {
    pub headroom: f64,
    pub excess: f64,
    pub step: Duration,
    /// The names of the solvers that a limit is inferred from.
    pub witnesses: Vec<String>,
}

/// A problem's name, and where its files are. It identifies the problem during discovery.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemDir {
    pub name: ShortName,
    /// Where its `problem.toml` is looked for first.
    pub folder: PathBuf,
    /// Another folder, such as `testdata/<id>`, that is named after it and contains only its cases.
    pub named_cases: Option<PathBuf>,
    pub solver_locations: Vec<SolverLocation>,
}

/// A path at which a problem's solvers are looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolverLocation {
    /// The sources in it, its Cargo binaries, and all in its `solvers` folder and the like.
    Folder(PathBuf),
    File(PathBuf),
}

impl ProblemSpec {
    /// An empty problem whose settings are in this file.
    pub fn new(format: &str, file: &Path) -> Self {
        let overrides = Overrides { stop_early: Some(true), ..Overrides::default() };
        Self { format: format.into(), files: vec![file.into()], overrides, ..Self::default() }
    }

    /// A problem that cannot be read. It is reported if it is selected, and others still run.
    pub fn unreadable(error: Error) -> Self {
        Self { error: Some(format!("{error:#}")), ..Self::default() }
    }

    pub fn cases_mut(&mut self) -> &mut Vec<Case> {
        Arc::make_mut(&mut self.cases)
    }
}

impl SolverLocation {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::File(_) => None,
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Folder(path) | Self::File(path)) = self;
        path
    }
}
