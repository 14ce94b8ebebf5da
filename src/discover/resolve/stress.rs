//! Finds the generator, the references and the validators that `ojrun stress` works with.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::helpers::HelperResolver;
use super::solvers::SolverResolver;
use crate::discover::conventions::Helper;
use crate::discover::request::NamedStressPrograms;
use crate::discover::select::selection::NamedSolver;
use crate::formats::FileTree;
use crate::fs::{file_stem, shell_path, shown};
use crate::model::{InputSource, Problem, Program, Solver, StressPrograms, Trust, Verdict};
use crate::text::{listed, problem_prefix};

/// What the plain, slow solver is usually called, and one that is known to be right.
const BRUTE_WORDS: [&str; 8] =
    ["brute", "brut", "bruteforce", "bf", "naive", "slow", "stupid", "dumb"];
const RIGHT_WORDS: [&str; 8] =
    ["reference", "ref", "model", "correct", "right", "good", "ac", "std"];
const GENERATOR_WORDS: [&str; 2] = ["gen", "generator"];
/// Among a package's generators, those that suit a search best.
const GENERATOR_STEMS: [&str; 6] =
    ["small", "small_random", "random_small", "random", "gen", "generator"];

pub fn kit(
    helpers: &HelperResolver,
    lineup: &SolverResolver,
    named: &NamedStressPrograms,
    problem: &mut Problem,
) -> Result<StressPrograms> {
    for path in [&named.generator, &named.reference, &named.validator].into_iter().flatten() {
        ensure!(path.is_file(), "there is no file {}", shown(path));
    }
    let generator = generator(helpers, named.generator.as_deref(), problem)?;
    let is_a_tool = |solver: &Solver| {
        let path = solver.program.path();
        path.is_some_and(|it| {
            has_word(it, &GENERATOR_WORDS)
                || [generator.path(), named.validator.as_deref()].contains(&path)
        })
    };
    problem.solvers.retain(|it| !is_a_tool(it));
    let mut references = references(helpers, lineup, named.reference.as_deref())?;
    references.retain(|(trust, it)| *trust == Trust::Declared || !is_a_tool(it));
    keep_nearest(&mut references, &problem.solvers, |it| {
        it.1.program.path().filter(|_| it.0 != Trust::Declared && it.0 <= Trust::Named)
    });
    Ok(StressPrograms {
        generator,
        references,
        validators: match &named.validator {
            Some(path) => vec![helpers.loose_validator(path)?],
            None => helpers.validators()?,
        },
    })
}

fn generator(helpers: &HelperResolver, named: Option<&Path>, problem: &Problem) -> Result<Program> {
    let calls =
        problem.cases.iter().filter_map(|case| match case.recipe.as_ref()?.input.as_ref()? {
            InputSource::Call(call) => Some((call.generator.path()?, &*call.generator)),
            InputSource::Text(_) => None,
        });
    let packaged: Vec<(&Path, &Program)> = calls.collect();
    let mut paths: Vec<PathBuf> = match named {
        Some(path) => vec![path.into()],
        None => helpers.found(Helper::Generator).cloned().collect(),
    };
    if paths.is_empty() {
        let beside = beside(helpers)?.into_iter().filter(|it| has_word(it, &GENERATOR_WORDS));
        paths.extend(beside.chain(packaged.iter().map(|it| it.0.into())));
    }
    paths.sort();
    paths.dedup();
    keep_nearest(&mut paths, &problem.solvers, |it| Some(it.as_path()).filter(|_| named.is_none()));
    let with_stem = |stem: &&str| paths.iter().find(|it| file_stem(it).eq_ignore_ascii_case(stem));
    let path = match (&paths[..], GENERATOR_STEMS.iter().find_map(with_stem)) {
        ([only], _) | (_, Some(only)) => only,
        ([], _) => bail!(
            "there is no generator in {}; write one called gen, which prints an input for the seed that it is \
             given, or name one with --generator",
            shown(&problem.folder)
        ),
        ([first, ..], _) => bail!(
            "{}there are several generators: {}; choose one, as in `--generator {}`",
            problem_prefix(&problem.name),
            listed(paths.iter().map(|it| shown(it))),
            shell_path(first)
        ),
    };
    packaged
        .iter()
        .find(|it| it.0 == path)
        .map_or_else(|| helpers.program(path), |it| Ok(it.1.clone()))
}

fn references(
    helpers: &HelperResolver,
    lineup: &SolverResolver,
    named: Option<&Path>,
) -> Result<Vec<(Trust, Solver)>> {
    let (mut own, usual) = lineup.own(helpers.spec)?;
    if let Some(path) = named {
        return Ok(lineup
            .chosen(&[NamedSolver::File(path.into())], helpers.spec)?
            .into_iter()
            .map(|it| (Trust::Declared, it))
            .collect());
    }
    let is_new_brute = |it: &PathBuf| {
        has_word(it, &BRUTE_WORDS) && own.iter().all(|solver| solver.program.path() != Some(it))
    };
    let brutes =
        Vec::from_iter(beside(helpers)?.into_iter().filter(is_new_brute).map(NamedSolver::File));
    own.extend(lineup.chosen(&brutes, helpers.spec)?);
    // Being too slow for the largest cases does not matter here.
    own.retain(|it| {
        [Verdict::WrongAnswer, Verdict::Partial, Verdict::RuntimeError]
            .iter()
            .all(|&bad| it.expectation.is_violated_by(bad))
    });
    own.sort_by_key(|it| (Some(&it.name) != usual.as_ref(), it.expectation.allows_failure()));
    let has_labels =
        lineup.spec.declares_solvers || lineup.config.is_some_and(|it| !it.solvers.is_empty());
    let trust = |solver: &Solver| match solver.program.path() {
        _ if lineup.names_reference() && Some(&solver.name) == usual.as_ref() => Trust::Declared,
        Some(path) if has_word(path, &BRUTE_WORDS) => Trust::Brute,
        Some(path) if has_word(path, &RIGHT_WORDS) => Trust::Named,
        _ if has_labels => Trust::Expected,
        _ => Trust::None,
    };
    let mut references: Vec<(Trust, Solver)> = own.into_iter().map(|it| (trust(&it), it)).collect();
    references.sort_by_key(|it| it.0);
    Ok(references)
}

/// Where `b_brute` or `b_gen` goes with the one solver `b`, those of other names are other problems'.
fn keep_nearest<T>(
    candidates: &mut Vec<T>,
    solvers: &[Solver],
    path_of: impl Fn(&T) -> Option<&Path>,
) {
    let stems = Vec::from_iter(
        solvers.iter().filter_map(|it| it.program.path()).map(|it| file_stem(it).to_lowercase()),
    );
    let [stem] = &stems[..] else { return };
    let is_near = |path: &Path| {
        file_stem(path).to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|it| it == stem)
            && file_stem(path).to_lowercase() != *stem
    };
    if candidates.iter().filter_map(&path_of).any(is_near) {
        candidates.retain(|it| path_of(it).is_none_or(is_near));
    }
}

/// The sources in the problem's folder, which it may share with other problems.
fn beside(helpers: &HelperResolver) -> Result<Vec<PathBuf>> {
    let folder = &helpers.spec.dir.folder;
    Ok(if folder.is_dir() { helpers.tree.list(folder)?.sources.clone() } else { Vec::new() })
}

fn has_word(source: &Path, words: &[&str]) -> bool {
    file_stem(source)
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| words.contains(&word))
}
