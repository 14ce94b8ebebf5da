//! Finds the generator, the reference solutions and the validators for `ojrun stress`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::helpers::HelperResolver;
use super::solvers::SolverResolver;
use crate::discover::conventions::{BRUTE_WORDS, Helper, may_name_problem, name_words};
use crate::discover::request::NamedStressPrograms;
use crate::discover::select::NamedSolver;
use crate::formats::FileTree;
use crate::fs::{file_name, file_stem, shell_path, shown};
use crate::model::{Case, InputSource, Problem, Program, Solver, StressPrograms, Trust, Verdict};
use crate::text::{listed, problem_prefix};

/// Words in the name of a solver that is known to be right.
const CORRECT_WORDS: [&str; 8] =
    ["reference", "ref", "model", "correct", "right", "good", "ac", "std"];
const GENERATOR_WORDS: [&str; 2] = ["gen", "generator"];
/// The generators that suit a search for failing inputs, the best first.
const GENERATOR_STEMS: [&str; 6] =
    ["small", "small_random", "random_small", "random", "gen", "generator"];

/// Finds the programs, and removes the generator and the validator from the problem's solvers.
pub fn stress_programs(
    helpers: &HelperResolver,
    solvers: &SolverResolver,
    named: &NamedStressPrograms,
    problem: &mut Problem,
) -> Result<StressPrograms> {
    for path in [&named.generator, &named.reference, &named.validator].into_iter().flatten() {
        ensure!(path.is_file(), "there is no file {}", shown(path));
    }
    let generator = generator(helpers, named.generator.as_deref(), problem)?;
    let helper_paths = [generator.path(), named.validator.as_deref()];
    let is_helper = |solver: &Solver| {
        let Some(path) = solver.program.path() else { return false };
        has_word(path, &GENERATOR_WORDS) || helper_paths.contains(&Some(path))
    };
    problem.solvers.retain(|solver| !is_helper(solver));

    let mut references = match &named.reference {
        Some(path) => {
            let named = solvers.named(&[NamedSolver::File(path.clone())])?;
            named.into_iter().map(|solver| (Trust::Declared, solver)).collect()
        }
        None => possible_references(helpers, solvers)?,
    };
    references.retain(|(trust, solver)| *trust == Trust::Declared || !is_helper(solver));
    keep_namesakes(&mut references, &problem.solvers, |(trust, solver)| match trust {
        Trust::Brute | Trust::Named => solver.program.path(),
        _ => None,
    });
    let validators = match &named.validator {
        Some(path) => vec![helpers.validator_at(path)?],
        None => helpers.validators()?,
    };
    Ok(StressPrograms { generator, references, validators })
}

/// A solver such as `b.cpp` with the generator `b_gen.py` is a problem of its own, in a folder that
/// may have others. It is named so if it has no cases yet, or only those of another problem there.
pub fn make_own_problem(problem: &mut Problem, generator: &Program) {
    let [solver] = &problem.solvers[..] else { return };
    let [Some(solver), Some(generator)] = [&solver.program, generator].map(Program::path) else {
        return;
    };
    let id = file_stem(solver).to_lowercase();
    let name = file_name(problem.name.as_ref()).to_lowercase();
    let is_for_another =
        |case: &Case| case.name.to_lowercase().contains(&format!("{name}-stress-"));
    if is_namesake(generator, &id)
        && (id.len() == 1 || may_name_problem(&id))
        && id != name
        && problem.cases.iter().all(is_for_another)
    {
        problem.name = id;
        problem.cases = Arc::default();
    }
}

/// Whether a file's name has the `id` as one of several words.
fn is_namesake(path: &Path, id: &str) -> bool {
    let stem = file_stem(path).to_lowercase();
    stem != id && stem.split(|c: char| !c.is_alphanumeric()).any(|word| word == id)
}

fn generator(helpers: &HelperResolver, named: Option<&Path>, problem: &Problem) -> Result<Program> {
    let mut used_by_cases: Vec<&Program> = Vec::new();
    for recipe in problem.cases.iter().filter_map(|case| case.recipe.as_deref()) {
        if let Some(InputSource::Call(call)) = &recipe.input {
            used_by_cases.push(&call.generator);
        }
    }
    let path = match named {
        Some(path) => path.into(),
        None => choose_generator(helpers, &used_by_cases, problem)?,
    };
    match used_by_cases.into_iter().find(|program| program.path() == Some(&path)) {
        Some(program) => Ok(program.clone()),
        None => helpers.program(&path),
    }
}

fn choose_generator(
    helpers: &HelperResolver,
    used_by_cases: &[&Program],
    problem: &Problem,
) -> Result<PathBuf> {
    let mut paths: Vec<PathBuf> = helpers.sources(Helper::Generator).into_iter().cloned().collect();
    if paths.is_empty() {
        paths = sources_with_word(helpers, &GENERATOR_WORDS)?;
        let own_folder = helpers.spec.dir.folder.join("generators");
        if paths.is_empty() && used_by_cases.is_empty() && own_folder.is_dir() {
            paths.extend_from_slice(&helpers.tree.list(&own_folder)?.sources);
        }
        paths.extend(used_by_cases.iter().filter_map(|program| program.path()).map(PathBuf::from));
    }
    paths.sort();
    paths.dedup();
    keep_namesakes(&mut paths, &problem.solvers, |path| Some(path));
    let with_stem =
        |stem: &&str| paths.iter().find(|path| file_stem(path).eq_ignore_ascii_case(stem));
    match (&paths[..], GENERATOR_STEMS.iter().find_map(with_stem)) {
        ([best], _) | (_, Some(best)) => Ok(best.clone()),
        ([], _) => bail!(
            "there is no generator in {}; write one called gen, which prints an input for the seed that it is \
             given, or name one with --generator",
            shown(&problem.folder)
        ),
        ([first, ..], _) => bail!(
            "{}there are several generators: {}; choose one, as in `--generator {}`",
            problem_prefix(&problem.name),
            listed(paths.iter().map(|path| shown(path))),
            shell_path(first)
        ),
    }
}

/// The solvers that could say what is right, the most trusted first.
fn possible_references(
    helpers: &HelperResolver,
    solvers: &SolverResolver,
) -> Result<Vec<(Trust, Solver)>> {
    let HelperResolver { spec, config, .. } = helpers;
    let mut candidates = solvers.all();
    let mut brutes = sources_with_word(helpers, &BRUTE_WORDS)?;
    brutes.retain(|path| candidates.iter().all(|solver| solver.program.path() != Some(path)));
    candidates.extend(solvers.named(&Vec::from_iter(brutes.into_iter().map(NamedSolver::File)))?);
    // Being too slow for the largest cases does not matter here.
    let wrong = [Verdict::WrongAnswer, Verdict::Partial, Verdict::RuntimeError];
    candidates
        .retain(|solver| wrong.iter().all(|&verdict| solver.expectation.is_violated_by(verdict)));
    let is_reference = |solver: &Solver| Some(&solver.name) == solvers.reference.as_ref();
    candidates.sort_by_key(|solver| (!is_reference(solver), solver.expectation.allows_failure()));

    let declares_reference =
        spec.reference.is_some() || config.is_some_and(|config| config.reference.is_some());
    let has_expectations =
        spec.declares_solvers || config.is_some_and(|config| !config.solvers.is_empty());
    let trust = |solver: &Solver| match solver.program.path() {
        _ if declares_reference && is_reference(solver) => Trust::Declared,
        _ if is_brute_class(solver) => Trust::Brute,
        Some(path) if has_word(path, &BRUTE_WORDS) => Trust::Brute,
        Some(path) if has_word(path, &CORRECT_WORDS) => Trust::Named,
        _ if has_expectations => Trust::Expected,
        _ => Trust::None,
    };
    let mut references =
        Vec::from_iter(candidates.into_iter().map(|solver| (trust(&solver), solver)));
    references.sort_by_key(|&(trust, _)| trust);
    Ok(references)
}

/// Where the only solver is `b` and there is a `b_brute` or `b_gen`, removes the candidates with
/// other names, which belong to other problems. A candidate for which `path_of` is `None` stays.
fn keep_namesakes<T>(
    candidates: &mut Vec<T>,
    solvers: &[Solver],
    path_of: impl Fn(&T) -> Option<&Path>,
) {
    let paths: Vec<&Path> = solvers.iter().filter_map(|solver| solver.program.path()).collect();
    let [solver] = paths[..] else { return };
    let solver = file_stem(solver).to_lowercase();
    let is_namesake = |path: &Path| is_namesake(path, &solver);
    if candidates.iter().filter_map(&path_of).any(is_namesake) {
        candidates.retain(|candidate| path_of(candidate).is_none_or(is_namesake));
    }
}

/// The sources with one of these words in the problem's folder, which it may share with others.
fn sources_with_word(helpers: &HelperResolver, words: &[&str]) -> Result<Vec<PathBuf>> {
    let folder = &helpers.spec.dir.folder;
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listing = helpers.tree.list(folder)?;
    Ok(listing.sources.iter().filter(|path| has_word(path, words)).cloned().collect())
}

/// Whether a solver is a variant such as `SolutionBrute`.
fn is_brute_class(solver: &Solver) -> bool {
    let class = solver.program.call().and_then(|call| call.class.as_ref());
    let words = class.map(|class| name_words(class.as_ref())).unwrap_or_default();
    words.iter().any(|word| BRUTE_WORDS.contains(&word.as_str()))
}

fn has_word(source: &Path, words: &[&str]) -> bool {
    let stem = file_stem(source).to_lowercase();
    stem.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}
