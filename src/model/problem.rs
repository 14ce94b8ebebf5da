//! A problem, with its checker and its rule for the time limit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::pair_rule::PairRule;
use super::{
    Case, Coverage, GenerationPrograms, GeneratorCall, InputSource, Program, Protocol, ScorerCall,
    Scoring, Settings, Solver, StressPrograms, Validator,
};
use crate::text::{escape, natural};

/// A set of cases, and the solvers to run on them. Every layout on disk becomes one of these.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    /// The selected cases, sorted by name. They are shared, since there may be very many.
    pub cases: Arc<Vec<Case>>,
    /// The cases that this run leaves out.
    pub unselected: Vec<Case>,
    /// The coverage of its results, if other shards have some of its solvers or cases.
    pub shard_coverage: Option<Coverage>,
    /// The selected solvers, sorted by name.
    pub solvers: Vec<Solver>,
    /// All its solvers, selected or not, if a run may show that the folder contains several
    /// problems: each solver opens another input, or passes only the cases with its title.
    pub solvers_that_may_split: Vec<Solver>,
    /// The problems that the titles of those solvers suggest.
    pub possible_parts: Vec<PossiblePart>,
    /// The name of the reference solution, if there is one.
    pub reference: Option<String>,
    pub checker: Option<Checker>,
    pub interactor: Option<Checker>,
    /// The validators to run on the stored cases. Empty unless the user asks for that.
    pub validators: Vec<Validator>,
    /// Inputs that some validator must reject.
    pub invalid_inputs: Vec<Case>,
    pub scoring: Option<Arc<Scoring>>,
    /// The programs that generated cases need, if there are such cases.
    pub generation: Option<Arc<GenerationPrograms>>,
    /// The programs of `ojrun stress`, which only that command looks for.
    pub stress_programs: Option<StressPrograms>,
    pub limit_rule: Option<LimitRule>,
    pub settings: Settings,
    /// The files that `settings` came from.
    pub settings_files: Vec<PathBuf>,
    /// The user's rules for the names of cases.
    pub pair_rules: Vec<PairRule>,
    /// The folders of submissions and the problem's own solvers, if it judges submissions. A
    /// library's folder that contains one of them is readable only around it.
    pub private_paths: Vec<PathBuf>,
}

/// Some solvers of a folder and the cases with their title, which may be a problem of their own.
#[derive(Clone, Debug)]
pub struct PossiblePart {
    pub name: String,
    pub sources: Vec<PathBuf>,
    pub inputs: BTreeSet<PathBuf>,
}

impl PossiblePart {
    /// The most solvers of a folder that are tried on each other's cases.
    pub const MOST_TRIED: usize = 8;

    pub fn has_solver(&self, solver: &Solver) -> bool {
        self.sources.iter().any(|source| solver.program.path() == Some(source))
    }

    pub fn has_case(&self, case: &Case) -> bool {
        self.inputs.contains(&case.input)
    }
}

impl Problem {
    /// Its name for people. The problem at the project's root has the name `.` in reports, and that of
    /// its folder here.
    pub fn title(&self) -> String {
        match self.folder.file_name() {
            Some(folder) if self.name == "." => escape(folder.as_encoded_bytes()),
            _ => self.name.clone(),
        }
    }

    /// Its cases, selected or not.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.unselected)
    }

    /// The position of the selected case with this name.
    pub fn case_index(&self, name: &str) -> Option<usize> {
        self.cases.binary_search_by(|case| natural(&case.name, name)).ok()
    }

    /// The inputs and answers of its cases, selected or not.
    pub fn case_files(&self) -> impl Iterator<Item = &Path> {
        self.all_cases().flat_map(Case::files)
    }

    /// All the user's files that it is known to depend on.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let mut generator_data = BTreeSet::new();
        for call in self.generator_calls() {
            generator_data.extend(call.data.iter().map(|(_, original)| original.as_path()));
        }
        self.all_programs()
            .flat_map(Program::files)
            .chain(generator_data)
            .chain(self.settings_files.iter().map(PathBuf::as_path))
            .chain(self.case_files())
    }

    /// Its solvers and its helpers.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.solvers.iter().map(|solver| &solver.program).chain(self.helpers())
    }

    /// Its checker, interactor, scorer and validators.
    pub fn helpers(&self) -> impl Iterator<Item = &Program> {
        let judges = self.checker.iter().chain(&self.interactor).map(|judge| &judge.program);
        let scorer = self.scoring.iter().flat_map(|scoring| &scoring.scorer);
        judges.chain(scorer).chain(self.validators.iter().map(|validator| &validator.program))
    }

    /// Its solvers, its helpers, and the programs that generate its cases.
    pub fn all_programs(&self) -> impl Iterator<Item = &Program> {
        let mut programs = Vec::from_iter(self.programs());
        if let Some(generation) = &self.generation {
            programs.extend(generation.reference.iter().map(|solver| &solver.program));
            programs.extend(generation.validators.iter().map(|validator| &validator.program));
        }
        programs.into_iter().chain(self.generators())
    }

    /// The generators of the selected cases, each once.
    pub fn generators(&self) -> Vec<&Program> {
        let mut generators: Vec<&Program> = Vec::new();
        for call in self.generator_calls() {
            if !generators.iter().any(|&known| std::ptr::eq(known, &*call.generator)) {
                generators.push(&call.generator);
            }
        }
        generators
    }

    fn generator_calls(&self) -> impl Iterator<Item = &GeneratorCall> {
        self.cases.iter().filter_map(|case| match &case.recipe.as_deref()?.input {
            Some(InputSource::Call(call)) => Some(call),
            _ => None,
        })
    }

    pub fn coverage(&self) -> Coverage {
        match self.shard_coverage {
            Some(coverage) => coverage,
            None if self.unselected.is_empty() => Coverage::All,
            None => Coverage::Some,
        }
    }

    /// Whether a checker or an interactor decides what is right, instead of a comparison.
    pub fn has_judge(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    /// Whether its checker or its interactor has the score protocol, which uses no answers.
    pub fn has_score_protocol(&self) -> bool {
        self.checker.iter().chain(&self.interactor).any(|judge| judge.protocol == Protocol::Score)
    }

    pub fn inference(&self) -> Option<&LimitInference> {
        self.limit_rule.as_ref()?.inference.as_deref()
    }

    /// Moves the cases that `keep` rejects to `unselected`.
    pub fn select_cases(&mut self, mut keep: impl FnMut(&Case) -> bool) {
        let rejected = Arc::make_mut(&mut self.cases).extract_if(.., |case| !keep(case));
        self.unselected.extend(rejected);
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Checker {
    pub program: Program,
    pub protocol: Protocol,
    /// The details of the score protocol. Other protocols ignore them.
    pub scorer_call: ScorerCall,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// Whether it gets the cases' `checker_arguments`. Only the package's own checker expects them.
    pub takes_arguments: bool,
    /// Whether it talks to the solver through two named pipes instead of the standard streams.
    pub uses_fifos: bool,
    /// Whether it is a package's own.
    pub is_packaged: bool,
    /// Whether it was chosen by its file's name alone, and so may not be a checker at all.
    pub discovered: bool,
}

/// The margins that a package requires between its time limit and its solvers' times.
#[derive(Clone, Debug)]
pub struct LimitRule {
    /// The limit is at least this many times the slowest accepted run.
    pub ac_to_time_limit: f64,
    /// A solver that is too slow takes at least this many times the limit.
    pub time_limit_to_tle: f64,
    /// How to find the limit, if the package gives none.
    pub inference: Option<Arc<LimitInference>>,
}

/// What a time limit is inferred from, whichever solvers and cases the run selects.
#[derive(Debug)]
pub struct LimitInference {
    /// The solvers that must finish in time.
    pub solvers: Vec<Solver>,
    pub cases: Vec<Case>,
    /// The limit is rounded up to a multiple of this.
    pub step: Duration,
}

impl LimitInference {
    pub fn new(solvers: Vec<Solver>, cases: Vec<Case>, step: Duration) -> Self {
        Self { solvers, cases, step }
    }
}
