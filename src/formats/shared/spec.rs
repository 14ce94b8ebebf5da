//! `ProblemSpec`, which every format and every loose layout yields.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Error;

use super::graders::Graders;
use super::key_warnings::KeyWarnings;
use super::short_name::ShortName;
use super::solver_rules::SolverRules;
use crate::config::Overrides;
use crate::language::Languages;
use crate::model::{
    Case, Diagnostic, PossiblePart, Program, ScorerCall, Scoring, Solver, Validator,
};

/// A problem as the disk describes it, before the command line and the settings are applied.
///
/// A format's reader starts from `new`, adds `cases`, and sets whatever else the format has.
#[derive(Default)]
pub struct ProblemSpec {
    /// The format's name and version, as `ojrun list` shows them.
    pub format: String,
    /// The settings files that were read, the main one first.
    pub files: Vec<PathBuf>,
    /// The settings that those files set, such as the limits and the checker.
    pub overrides: Overrides,
    /// The file that sets the time limit, if that may differ from the main one.
    pub time_limit_file: Option<PathBuf>,
    /// The cases, in any order. Add to them through `cases_mut`. The `Problem` shares the list.
    pub cases: Arc<Vec<Case>>,
    /// The solvers that the format lists. If there are none, discovery looks for some.
    pub solvers: Vec<Solver>,
    /// The name of the solver that is the reference solution.
    pub reference: Option<String>,
    /// The solution that makes the answers, if that is none of the solvers.
    pub answer_maker: Option<Solver>,
    /// The programs that check the inputs.
    pub validators: Vec<Validator>,
    /// The inputs that the validators must reject.
    pub invalid_inputs: Vec<Case>,
    /// The groups and their points. `None` if a solver only passes or fails.
    pub scoring: Option<Scoring>,
    /// The margins that the format requires between the time limit and the solvers' times.
    pub margins: Option<Margins>,
    /// The files and constants that are added to a solver before it is built.
    pub graders: Graders,
    /// How the format's own judge builds solvers, if that differs from the default.
    pub solver_rules: Option<SolverRules>,
    /// Whether the interactor talks through named pipes.
    pub uses_fifos: bool,
    /// Set if the folder is a contestant's repository for a heuristic contest.
    pub heuristic_contest: Option<HeuristicContest>,
    /// The name under which the graders import a solver. The default is the folder's name.
    pub module: Option<String>,
    /// The warnings and notes to show if the problem is selected.
    pub diagnostics: Vec<Diagnostic>,
    /// The unknown and repeated keys. Their warnings join `diagnostics` once the package is read.
    pub key_warnings: KeyWarnings,

    // Discovery sets the rest, so the reader of a package does not.
    /// The problem's name and folder.
    pub dir: ProblemDir,
    /// The package's folder or the file of samples. `None` for a problem in no format.
    pub declared_in: Option<PathBuf>,
    /// Whether its cases belong only to the sources that are its solvers, as an editor's do.
    pub is_of_sources: bool,
    /// The reason why the problem cannot be read. It then has no cases and no solvers.
    pub error: Option<String>,
    /// Whether `solvers` came from the format.
    pub declares_solvers: bool,
    /// The problems that it may consist of, by the titles of its solvers.
    pub possible_parts: Vec<PossiblePart>,
    /// The sources that are named like helper programs, such as `gen.py`.
    pub helper_sources: Vec<PathBuf>,
    /// The languages of its library, if its solvers are a library's tests.
    pub languages: Option<Languages>,
    /// Set for a problem that a library's tests name, if at most its cases are on this machine.
    pub lacks_package: Option<TestedProblem>,
}

/// What only the repository of a heuristic contest has.
#[derive(Default)]
pub struct HeuristicContest {
    /// The solver that its settings run. Discovery looks for others too.
    pub solver: Option<Program>,
    /// How its own scorer or tester is called.
    pub scorer_call: ScorerCall,
    /// Why it has neither, if it has neither. The user must then name one.
    pub why_no_scorer: Option<String>,
}

/// What is known of a problem from its URL alone.
pub struct TestedProblem {
    pub is_library_checker: bool,
}

/// A format's rule for its time limit. Discovery turns it into a `LimitRule`.
#[derive(Clone)]
pub struct Margins {
    /// The least ratio of the limit to the slowest accepted run.
    pub ac_to_time_limit: f64,
    /// The least ratio of a too slow solver's time to the limit.
    pub time_limit_to_tle: f64,
    /// The unit that an inferred limit is rounded up to.
    pub step: Duration,
    /// The names of the solvers that a limit is inferred from.
    pub solvers: Vec<String>,
}

/// A problem's name, and where its files are. It identifies the problem during discovery.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProblemDir {
    pub name: ShortName,
    /// The folder in which its `problem.toml` is looked for first.
    pub folder: PathBuf,
    /// Another folder, such as `testdata/<id>`, that is named after it and contains only its cases.
    pub named_cases: Option<PathBuf>,
    pub solver_locations: Vec<SolverLocation>,
}

impl ProblemDir {
    /// The folder that its cases lie under.
    pub fn case_folder(&self) -> &Path {
        self.named_cases.as_ref().unwrap_or(&self.folder)
    }
}

/// A path at which a problem's solvers are looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SolverLocation {
    /// A folder: its sources, its Cargo binaries, and everything in a subfolder such as `solvers`.
    Folder(PathBuf),
    File(PathBuf),
}

impl ProblemSpec {
    /// A problem without cases whose settings are in this file. As on a judge, a solver stops at
    /// its first failure.
    pub fn new(format: &str, file: &Path) -> Self {
        let overrides = Overrides { stop_early: Some(true), ..Overrides::default() };
        Self { format: format.into(), files: vec![file.into()], overrides, ..Self::default() }
    }

    /// A problem that cannot be read. It is reported if it is selected, and others still run.
    pub fn unreadable(error: Error) -> Self {
        Self { error: Some(format!("{error:#}")), ..Self::default() }
    }

    /// The sources that its samples belong to. There are none unless an editor keeps them by source.
    pub fn own_sources(&self) -> Vec<&Path> {
        if !self.is_of_sources {
            return Vec::new();
        }
        self.dir.solver_locations.iter().map(SolverLocation::path).collect()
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
