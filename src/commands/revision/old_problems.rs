//! Finds a revision's problems, and the old version of each of today's solvers among them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::checkout::Checkout;
use crate::config::CheckerChoice;
use crate::discover::{Argument, Filters, Request, RevisionCopy, discover};
use crate::fs::absolute;
use crate::model::{Coverage, Problem, Program, Severity, Solver, SolverKey};
use crate::runner::{Plan, RunContext, split_problems};
use crate::text::problem_prefix;

/// The old version of one of today's solvers.
pub struct OldSolver {
    /// Its names at the revision.
    pub key: SolverKey,
    pub program: Program,
}

/// A revision's problems.
pub struct OldProblems {
    /// The problems, with only the solvers and the cases that today's run selects.
    pub problems: Vec<Problem>,
    /// The old solvers, by today's names.
    pub solvers: HashMap<SolverKey, OldSolver>,
    /// Why some of the revision's problems could not be read.
    pub errors: Vec<String>,
    /// The cases that today's problems no longer have, and the solvers that exist but are left out.
    pub dropped: Vec<String>,
    /// The names and old paths of the solvers that still exist, of the problems that `today` lacks.
    pub unmatched: Vec<(String, PathBuf)>,
}

impl OldProblems {
    /// Gives the revision the same command line as `today`, which is what `request` found.
    pub fn find(
        context: &RunContext,
        checkout: &Checkout,
        today: &[Problem],
        request: &Request,
    ) -> Result<Self> {
        // The revision may be older than a rule in `ojrun.toml`.
        let mut with_rules = request.clone();
        for rule in today.iter().flat_map(|problem| &problem.pair_rules) {
            if !with_rules.pair_rules.contains(rule) {
                with_rules.pair_rules.push(rule.clone());
            }
        }
        let (mut problems, errors) = discover_old(checkout, &with_rules);
        if problems.iter().any(|problem| !problem.solvers_that_may_split.is_empty()) {
            let both_sides = [&problems, today].concat();
            let old_context = context.for_workspace(&both_sides, checkout.workspace(context)?)?;
            split_problems(&old_context, &mut problems);
        }
        let solvers = match_solvers(checkout, today, &problems);
        let wanted = HashSet::<_>::from_iter(solvers.values().map(|old| &old.key));
        let mut successors = HashMap::new();
        for problem in today {
            for solver in &problem.solvers {
                if let Some(old) = solvers.get(&SolverKey::new(&problem.name, &solver.name)) {
                    successors.insert(&old.key.problem, problem);
                }
            }
        }

        let mut unmatched = Vec::new();
        for problem in problems.extract_if(.., |problem| !successors.contains_key(&problem.name)) {
            for solver in problem.solvers.iter().filter(|_| selects_the_same(checkout, request)) {
                if let Some(entry) =
                    solver.program.path().filter(|path| checkout.is_in_work_tree(path))
                {
                    unmatched.push((problem_prefix(&problem.name) + &solver.name, entry.into()));
                }
            }
        }
        let mut dropped = Vec::new();
        for problem in &mut problems {
            let today = successors[&problem.name];
            let prefix = problem_prefix(&problem.name);
            let has_all_cases = today.coverage() == Coverage::All;
            for case in problem.cases.iter() {
                if has_all_cases && today.case_index(&case.name).is_none() {
                    dropped.push(format!("{prefix}case {}", case.name));
                }
            }
            let is_unwanted = |solver: &mut Solver| {
                !wanted.contains(&SolverKey::new(&problem.name, &solver.name))
            };
            for solver in problem.solvers.extract_if(.., is_unwanted) {
                let still_exists =
                    solver.program.path().is_some_and(|path| checkout.is_in_work_tree(path));
                if still_exists && request.filters.variants.is_empty() {
                    dropped.push(format!("{prefix}{}", solver.name));
                }
            }
            problem.select_cases(|case| {
                !checkout.is_placeholder(&case.input)
                    && (has_all_cases || today.case_index(&case.name).is_some())
            });
        }
        problems.retain(|problem| !problem.cases.is_empty());
        Ok(Self { problems, solvers, errors, dropped, unmatched })
    }
}

/// Whether a request selects no more at the revision than today. See `old_request`.
fn selects_the_same(checkout: &Checkout, request: &Request) -> bool {
    let was_there = |argument: &Argument| match argument {
        Argument::Path(path) | Argument::Solver(path) => absolute(path)
            .ok()
            .and_then(|path| checkout.old_path(&path))
            .is_none_or(|old| old.exists()),
        Argument::Command(_) => true,
    };
    let Filters { variants, cases, .. } = &request.filters;
    variants.is_empty() && cases.is_empty() && request.arguments.iter().all(was_there)
}

/// The revision's problems, and the errors from reading them.
fn discover_old(checkout: &Checkout, request: &Request) -> (Vec<Problem>, Vec<String>) {
    let mut problems = Vec::new();
    let mut errors = Vec::new();
    match old_request(checkout, request).and_then(|request| discover(&request)) {
        Ok(found) => {
            problems = found.problems;
            for diagnostic in found.diagnostics {
                if diagnostic.severity == Severity::Error {
                    errors.push(diagnostic.text);
                }
            }
        }
        Err(error) => errors.push(format!("{error:#}")),
    }
    for error in &mut errors {
        *error = error.replace(&format!("{}/", checkout.folder.display()), "");
    }
    for solver in problems.iter_mut().flat_map(|problem| &mut problem.solvers) {
        redirect_flags(checkout, &mut solver.program);
    }
    (problems, errors)
}

/// The old version of each of today's solvers that has one.
fn match_solvers(
    checkout: &Checkout,
    today: &[Problem],
    old: &[Problem],
) -> HashMap<SolverKey, OldSolver> {
    let mut by_entry: HashMap<&Path, Vec<(&Problem, &Solver)>> = HashMap::new();
    for (problem, solver) in Plan::new(old).solvers() {
        if let Some(entry) = solver.program.path() {
            by_entry.entry(entry).or_default().push((problem, solver));
        }
    }
    let mut solvers = HashMap::new();
    for (problem, solver) in Plan::new(today).solvers() {
        if let Some(entry) = checkout.old_entry(solver)
            && let Some(candidates) = by_entry.get(&*entry)
            && let Some((old_problem, old)) = best_match(candidates, problem, solver)
        {
            let key = SolverKey::new(&old_problem.name, &old.name);
            let old = OldSolver { key, program: old.program.clone() };
            solvers.insert(SolverKey::new(&problem.name, &solver.name), old);
        }
    }
    solvers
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
    if by_name.is_none() && is_only_variant { candidates.first() } else { by_name }.copied()
}

/// The request with its paths leading into the revision. Those that it lacks are left out.
fn old_request(checkout: &Checkout, today: &Request) -> Result<Request> {
    let here = checkout.working_folder()?;
    let moved = |path: &Path| -> Result<PathBuf> {
        let path = absolute(path)?;
        let contains_repository =
            path.canonicalize().is_ok_and(|real| checkout.work_tree().starts_with(real));
        Ok(if contains_repository {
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
    ensure!(!request.arguments.is_empty(), "none of the paths exists");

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
    let (folder, work_tree) = (checkout.folder.clone(), checkout.work_tree().into());
    let revision = Some(RevisionCopy { folder, work_tree });
    Ok(Request { here: Some(here), revision, validate: false, ..request })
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
