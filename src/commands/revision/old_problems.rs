//! Finds a revision's problems, and the old version of each of today's solvers among them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Checkout;
use crate::discover::{Argument, CheckerChoice, Filters, Request, discover};
use crate::fs::absolute;
use crate::model::{Coverage, Problem, Program, Severity, Solver, TestResult};
use crate::text::problem_prefix;

/// A solver, by its problem's name and its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SolverKey {
    problem: String,
    solver: String,
}

impl SolverKey {
    pub fn new(problem: &Problem, solver: &Solver) -> Self {
        Self { problem: problem.name.clone(), solver: solver.name.clone() }
    }

    pub fn of(row: &TestResult) -> Self {
        Self { problem: row.problem.clone(), solver: row.solver.clone() }
    }
}

pub struct OldSolver {
    /// Its names at the revision.
    pub key: SolverKey,
    pub program: Program,
}

pub struct OldProblems {
    /// With only the solvers that today's run has, and the cases that it selects.
    pub problems: Vec<Problem>,
    /// By today's names.
    pub solvers: HashMap<SolverKey, OldSolver>,
    /// Why some of the revision's problems could not be read.
    pub errors: Vec<String>,
    /// The cases that today's problems no longer have, and the solvers that are there but left out.
    pub dropped: Vec<String>,
}

impl OldProblems {
    /// Gives the revision the same command line as `today`, which is what `request` found.
    pub fn find(checkout: &Checkout, today: &[Problem], request: &Request) -> Self {
        let (mut problems, mut errors) = (Vec::new(), Vec::new());
        match old_request(checkout, request).and_then(|request| discover(&request)) {
            Ok(found) => {
                problems = found.problems;
                let failures =
                    found.diagnostics.into_iter().filter(|note| note.severity == Severity::Error);
                errors.extend(failures.map(|note| note.text));
            }
            Err(error) => errors.push(format!("{error:#}")),
        }
        for error in &mut errors {
            *error = error.replace(&format!("{}/", checkout.folder.display()), "");
        }
        for solver in problems.iter_mut().flat_map(|problem| &mut problem.solvers) {
            redirect_flags(checkout, &mut solver.program);
        }

        let mut by_entry: HashMap<&Path, Vec<(&Problem, &Solver)>> = HashMap::new();
        for problem in &problems {
            for solver in &problem.solvers {
                if let Some(entry) = solver.program.path() {
                    by_entry.entry(entry).or_default().push((problem, solver));
                }
            }
        }
        let (mut solvers, mut successors) = (HashMap::new(), HashMap::new());
        for problem in today {
            for solver in &problem.solvers {
                let candidates = checkout.old_entry(solver).and_then(|entry| by_entry.get(&*entry));
                let Some((old_problem, old)) =
                    candidates.and_then(|found| best_match(found, problem, solver))
                else {
                    continue;
                };
                let key = SolverKey::new(old_problem, old);
                solvers.insert(
                    SolverKey::new(problem, solver),
                    OldSolver { key, program: old.program.clone() },
                );
                successors.insert(old_problem.name.clone(), problem);
            }
        }

        let wanted = HashSet::<_>::from_iter(solvers.values().map(|old| &old.key));
        let mut dropped = Vec::new();
        for problem in &mut problems {
            let name = &problem.name;
            if let Some(today) = successors.get(name) {
                if today.coverage() == Coverage::All {
                    let names = HashSet::<_>::from_iter(today.cases.iter().map(|case| &case.name));
                    for case in problem.cases.iter().filter(|case| !names.contains(&case.name)) {
                        dropped.push(format!("{}case {}", problem_prefix(name), case.name));
                    }
                }
                for solver in &problem.solvers {
                    let is_still_there =
                        solver.program.path().is_some_and(|path| checkout.is_in_work_tree(path));
                    if is_still_there
                        && request.filters.variants.is_empty()
                        && !wanted.contains(&SolverKey::new(problem, solver))
                    {
                        dropped.push(format!("{}{}", problem_prefix(name), solver.name));
                    }
                }
            }
            problem.solvers.retain(|solver| {
                wanted.contains(&SolverKey { problem: name.clone(), solver: solver.name.clone() })
            });
            let partial = successors.get(name).filter(|today| today.coverage() != Coverage::All);
            let selected = partial
                .map(|today| HashSet::<_>::from_iter(today.cases.iter().map(|case| &case.name)));
            problem.select_cases(|case| {
                !checkout.is_stand_in(&case.input)
                    && selected.as_ref().is_none_or(|names| names.contains(&case.name))
            });
        }
        problems.retain(|problem| !problem.solvers.is_empty() && !problem.cases.is_empty());
        Self { problems, solvers, errors, dropped }
    }
}

/// Of the old solvers with the same source, the one of the same problem and the same variant.
fn best_match<'a>(
    candidates: &[(&'a Problem, &'a Solver)],
    problem: &Problem,
    solver: &Solver,
) -> Option<(&'a Problem, &'a Solver)> {
    let mut candidates = candidates.to_vec();
    if candidates.iter().any(|(old, _)| old.name != candidates[0].0.name) {
        candidates.retain(|(old, _)| old.name == problem.name);
    }
    let has_same_source = |other: &&Solver| other.program.path() == solver.program.path();
    let is_only_variant = problem.solvers.iter().filter(has_same_source).count() == 1;
    let by_name = candidates.iter().find(|(_, old)| old.name == solver.name);
    by_name.or(candidates.first().filter(|_| is_only_variant)).copied()
}

/// The request with its paths leading into the revision. Those that it lacks are left out.
fn old_request(checkout: &Checkout, today: &Request) -> Result<Request> {
    let here = checkout.working_folder()?;
    let moved = |path: &Path| -> Result<PathBuf> {
        let path = absolute(path)?;
        let holds_repository =
            path.canonicalize().is_ok_and(|real| checkout.work_tree().starts_with(real));
        Ok(if holds_repository {
            checkout.folder.clone()
        } else {
            checkout.old_path(&path).unwrap_or(path)
        })
    };
    let mut request = today.clone();
    if request.arguments.is_empty() {
        request.arguments.push(Argument::Path(
            std::env::current_dir().context("cannot find the working folder")?,
        ));
    }
    for argument in &mut request.arguments {
        if let Argument::Path(path) | Argument::Solver(path) = argument {
            *path = moved(path)?;
        }
    }
    let first = request.arguments[0].clone();
    request.arguments.retain(|argument| match argument {
        Argument::Path(path) | Argument::Solver(path) => path.exists(),
        Argument::Command(_) => true,
    });
    // Only new cases are named, and the folder around them leads to the old solvers.
    if request.arguments.is_empty()
        && let Argument::Path(path) = first
        && let Some(folder) = path.ancestors().find(|folder| folder.exists())
    {
        request.arguments.push(Argument::Path(folder.into()));
    }
    ensure!(!request.arguments.is_empty(), "none of the paths is there");

    let overrides = &mut request.overrides;
    for choice in [&mut overrides.checker, &mut overrides.interactor] {
        if let Some(CheckerChoice::File(path)) = choice {
            *path = moved(path)?;
            if !path.exists() {
                *choice = None;
            }
        }
    }
    for stub in overrides.stubs.iter_mut().flatten() {
        *stub = moved(stub)?;
    }
    // A filter that matches nothing there would be an error.
    request.filters = Filters { problems: request.filters.problems, ..Filters::default() };
    Ok(Request { here: Some(here), validate: false, ..request })
}

/// Makes the paths in a program's flags and variables lead into the revision.
fn redirect_flags(checkout: &Checkout, program: &mut Program) {
    if let Program::Source(source) = program {
        let language = Arc::make_mut(&mut source.language);
        for text in language.flags.iter_mut().chain(language.env.values_mut()) {
            *text = checkout.redirect(text);
        }
    }
}
