use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{
    Case, Comparison, Condition, Coverage, Expectation, GenerationPrograms, GeneratorCall,
    InputSource, Program, Protocol, Requirement, Scoring, Settings, StressPrograms,
};

/// Cases, and the solvers to run on them. Every layout on disk becomes one of these.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    /// Sorted by name, as are the solvers. Shared, since there may be very many.
    pub cases: Arc<Vec<Case>>,
    /// The cases that this run leaves out.
    pub unselected: Vec<Case>,
    /// Set where other shards have some of its solvers or cases.
    pub shared: Option<Coverage>,
    pub solvers: Vec<Solver>,
    /// The solver that others are measured against, if one stands out.
    pub reference: Option<String>,
    pub checker: Option<Checker>,
    pub interactor: Option<Checker>,
    /// Empty unless they are asked for.
    pub validators: Vec<Validator>,
    /// Inputs that some validator must reject.
    pub invalid_inputs: Vec<Case>,
    pub scoring: Option<Arc<Scoring>>,
    /// Set where a case has a recipe.
    pub generation: Option<Arc<GenerationPrograms>>,
    /// Set where it is asked for.
    pub stress_programs: Option<StressPrograms>,
    pub limit_rule: Option<LimitRule>,
    pub settings: Settings,
    /// The files that `settings` came from.
    pub settings_files: Vec<PathBuf>,
}

impl Problem {
    /// Its cases, selected or not.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.unselected)
    }

    /// The inputs and answers of all its cases, selected or not.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        self.all_cases().flat_map(Case::files)
    }

    /// All the user's files that it is known to rest on.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.program_files()
            .chain(self.settings_files.iter().map(PathBuf::as_path))
            .chain(self.case_files())
    }

    /// With those that the generators are given.
    pub fn program_files(&self) -> impl Iterator<Item = &Path> {
        let data = self.calls().flat_map(|it| &it.data).map(|(_, original)| original.as_path());
        self.all_programs().flat_map(Program::files).chain(BTreeSet::from_iter(data))
    }

    /// With those that make its cases.
    pub fn all_programs(&self) -> impl Iterator<Item = &Program> {
        let mut generators: Vec<&Arc<Program>> = Vec::new();
        for call in self.calls() {
            if !generators.iter().any(|it| Arc::ptr_eq(it, &call.generator)) {
                generators.push(&call.generator);
            }
        }
        let makers = self
            .generation
            .iter()
            .flat_map(|it| it.reference.iter().chain(it.validators.iter().map(|it| &it.program)));
        self.programs().chain(makers).chain(generators.into_iter().map(Arc::as_ref))
    }

    fn calls(&self) -> impl Iterator<Item = &GeneratorCall> {
        self.cases.iter().filter_map(|it| match &it.recipe.as_deref()?.input {
            Some(InputSource::Call(call)) => Some(call),
            _ => None,
        })
    }

    pub fn coverage(&self) -> Coverage {
        self.shared.unwrap_or(if self.unselected.is_empty() {
            Coverage::All
        } else {
            Coverage::Some
        })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solvers.iter().map(|solver| &solver.program).chain(self.helpers())
    }

    /// Its programs that are not solvers.
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        let judges = self.checker.iter().chain(&self.interactor).map(|it| &it.program);
        let scorer = self.scoring.iter().flat_map(|scoring| &scoring.scorer);
        judges.chain(scorer).chain(self.validators.iter().map(|it| &it.program))
    }

    /// Whether a program, and not a comparison, decides what is right.
    pub fn has_judge(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    pub fn inference(&self) -> Option<&LimitInference> {
        self.limit_rule.as_ref()?.inference.as_deref()
    }

    pub fn time_limit(&self) -> Duration {
        let inferred = self.inference().and_then(|inference| inference.found.get());
        inferred.copied().unwrap_or(self.settings.time_limit)
    }

    /// Its name and settings, without cases or programs.
    pub fn without_parts(&self) -> Self {
        Self {
            name: self.name.clone(),
            folder: self.folder.clone(),
            settings: self.settings.clone(),
            ..Self::default()
        }
    }

    /// Keeps the cases that pass the test, and remembers that there were others.
    pub fn select_cases(&mut self, mut keep: impl FnMut(&Case) -> bool) {
        for case in Arc::make_mut(&mut self.cases).extract_if(.., |case| !keep(case)) {
            self.unselected.push(case);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Solver {
    pub name: String,
    pub program: Program,
    pub expectation: Expectation,
    pub requirements: Vec<Requirement>,
}

impl Solver {
    /// One that is expected to pass.
    pub fn new(name: String, program: Program) -> Self {
        Self { name, program, expectation: Expectation::default(), requirements: Vec::new() }
    }

    pub fn expectation_on(&self, case: &str) -> Expectation {
        let requirements = self.requirements.iter().filter(|demand| demand.covers(case));
        requirements.fold(self.expectation, |expectation, demand| match demand.condition {
            Condition::Permits(permitted) => expectation.within(permitted),
            _ => expectation,
        })
    }
}

/// A program that judges a solver: by its output, or in a dialogue.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Program,
    pub protocol: Protocol,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// Whether it gets the cases' `checker_arguments`, which another's checker would trip over.
    pub takes_arguments: bool,
    /// An interactor and the solver are both given two named pipes, which they may use either way.
    pub uses_fifos: bool,
    /// Chosen for its file's name alone, so it may be something else.
    pub discovered: bool,
}

/// A program that reads an input and says whether it is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub name: String,
    pub program: Program,
    /// The exit codes that mean it is.
    pub accepting_codes: &'static [i32],
    /// Whether the input's path is its first argument.
    pub takes_path: bool,
}

/// How a problem wants its time limit to stand to its solvers.
#[derive(Clone, Debug)]
pub struct LimitRule {
    /// The limit is at least this many times the slowest accepted run.
    pub headroom: f64,
    /// A solver that is too slow takes at least this many times the limit.
    pub excess: f64,
    /// Set where no limit is given.
    pub inference: Option<Arc<LimitInference>>,
}

/// What a time limit is inferred from, whichever solvers and cases the run selects.
#[derive(Debug)]
pub struct LimitInference {
    /// The solvers that must finish in time, on the cases where they must.
    pub witnesses: Vec<Solver>,
    pub cases: Vec<Case>,
    /// The limit is a multiple of this.
    pub step: Duration,
    pub found: OnceLock<Duration>,
}

impl LimitInference {
    pub fn new(witnesses: Vec<Solver>, cases: Vec<Case>, step: Duration) -> Self {
        Self { witnesses, cases, step, found: OnceLock::new() }
    }
}

/// One solver on one case: one row of the report.
#[derive(Clone, Copy)]
pub struct TestRun<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub case: &'a Case,
}

impl TestRun<'_> {
    pub fn time_limit(&self) -> Duration {
        self.case.settings.time_limit.unwrap_or_else(|| self.problem.time_limit())
    }

    pub fn comparison(&self) -> Comparison {
        self.case.settings.comparison.unwrap_or(self.problem.settings.comparison)
    }
}

impl super::TestResult {
    pub fn names(&self) -> [&str; 3] {
        [&self.problem, &self.solver, &self.case]
    }
}
