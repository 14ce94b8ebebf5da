//! Finds the generator, the references and the validators that `ojrun stress` works with.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::names::Helper;
use super::select::Named;
use super::staff::Staff;
use super::variants::Lineup;
use crate::model::{Kit, Making, Problem, Program, Solver, Verdict};
use crate::text::{about, file_stem, listed, shell_path, shown};

/// What the plain, slow solver is usually called.
const BRUTE_WORDS: [&str; 7] = ["brute", "bruteforce", "bf", "naive", "slow", "stupid", "dumb"];
/// Among a package's generators, those that suit a search best.
const GENERATOR_STEMS: [&str; 6] =
    ["small", "small_random", "random_small", "random", "gen", "generator"];

/// The programs that the command line names.
#[derive(Clone, Debug, Default)]
pub struct NamedKit {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
}

pub fn kit(staff: &Staff, lineup: &Lineup, named: &NamedKit, problem: &Problem) -> Result<Kit> {
    for path in [&named.generator, &named.reference, &named.validator].into_iter().flatten() {
        ensure!(path.is_file(), "there is no file {}", shown(path));
    }
    Ok(Kit {
        generator: generator(staff, named.generator.as_deref(), problem)?,
        references: references(staff, lineup, named.reference.as_deref())?,
        validators: match &named.validator {
            Some(path) => vec![staff.loose_validator(path)?],
            None => staff.validators()?,
        },
    })
}

fn generator(staff: &Staff, named: Option<&Path>, problem: &Problem) -> Result<Program> {
    let calls =
        problem.cases.iter().filter_map(|case| match case.recipe.as_ref()?.input.as_ref()? {
            Making::Call(call) => Some((call.generator.path()?, &*call.generator)),
            Making::Text(_) => None,
        });
    let packaged: Vec<(&Path, &Program)> = calls.collect();
    let mut paths: Vec<PathBuf> = match named {
        Some(path) => vec![path.into()],
        None => staff.found(Helper::Generator).cloned().collect(),
    };
    if paths.is_empty() {
        let beside =
            beside(staff)?.into_iter().filter(|it| Helper::of(it) == Some(Helper::Generator));
        paths.extend(beside.chain(packaged.iter().map(|it| it.0.into())));
    }
    paths.sort();
    paths.dedup();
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
            about(&problem.name),
            listed(paths.iter().map(|it| shown(it))),
            shell_path(first)
        ),
    };
    packaged
        .iter()
        .find(|it| it.0 == path)
        .map_or_else(|| staff.program(path), |it| Ok(it.1.clone()))
}

fn references(staff: &Staff, lineup: &Lineup, named: Option<&Path>) -> Result<Vec<Solver>> {
    let (mut own, usual) = lineup.own(staff.draft)?;
    if let Some(path) = named {
        return lineup.chosen(&[Named::File(path.into())], staff.draft);
    }
    if !own.iter().filter_map(|it| it.program.path()).any(is_brute) {
        let brutes =
            Vec::from_iter(beside(staff)?.into_iter().filter(|it| is_brute(it)).map(Named::File));
        own.extend(lineup.chosen(&brutes, staff.draft)?);
    }
    // Being too slow for the largest cases does not matter here.
    own.retain(|it| {
        [Verdict::WrongAnswer, Verdict::Partial, Verdict::RuntimeError]
            .iter()
            .all(|&bad| it.expectation.is_broken_by(bad))
    });
    own.sort_by_key(|solver| {
        let is_usual = Some(&solver.name) == usual.as_ref();
        let is_brute = solver.program.path().is_some_and(is_brute);
        (
            !(is_usual && lineup.names_reference()),
            !is_brute,
            !is_usual,
            solver.expectation.foresees_failure(),
        )
    });
    Ok(own)
}

/// The sources in the problem's folder, which it may share with other problems.
fn beside(staff: &Staff) -> Result<Vec<PathBuf>> {
    let folder = &staff.draft.home.folder;
    Ok(if folder.is_dir() { staff.tree.list(folder)?.sources.clone() } else { Vec::new() })
}

fn is_brute(source: &Path) -> bool {
    file_stem(source)
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| BRUTE_WORDS.contains(&word))
}
