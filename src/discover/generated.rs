//! The cases that `problem.toml` has a generator make.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use toml::Value;

use super::config::{Config, GenerateTable, PROBLEM_FILE};
use super::names::Helper;
use super::staff::Staff;
use crate::model::{Answer, Call, Case, Making, Program, Recipe};
use crate::text::{absolute, escape, natural, read_text, shown};

const SEED: &str = "{seed}";
const MOST_SEEDS: u64 = 1_000_000;

/// Whether this folder is a problem even with no case on disk.
pub fn is_declared_in(folder: &Path) -> bool {
    let starts_table =
        |line: &str| line.trim_start().trim_start_matches(['[', ' ']).starts_with("generate");
    read_text(&folder.join(PROBLEM_FILE)).is_ok_and(|text| text.lines().any(starts_table))
}

pub fn add_cases(staff: &Staff, config: &Config, cases: &mut Vec<Case>) -> Result<()> {
    let mut generators = HashMap::new();
    let mut names: HashSet<String> = cases
        .iter()
        .filter(|_| !config.generate.is_empty())
        .map(|case| case.name.clone())
        .collect();
    for table in &config.generate {
        let fault = |error: anyhow::Error| config.fault(table.span(), &format!("{error:#}"));
        let generator =
            generator(staff, config, table.get_ref(), &mut generators).map_err(fault)?;
        for (name, arguments) in calls(table.get_ref()).map_err(fault)? {
            ensure!(
                names.insert(name.clone()),
                config.fault(table.span(), &format!("there is a case `{name}` already"))
            );
            let input =
                Some(Making::Call(call_in(&config.path.with_file_name(""), &generator, arguments)));
            let recipe =
                Some(Arc::new(Recipe { input, answer: Some(Answer::Solved), ..Recipe::default() }));
            cases.push(Case { name, input: config.path.clone(), recipe, ..Case::default() });
        }
    }
    if !config.generate.is_empty() {
        cases.sort_by(|a, b| natural(&a.name, &b.name));
    }
    Ok(())
}

/// A call whose arguments may name files in `folder`, which are then copied to where it runs.
pub fn call_in(folder: &Path, generator: &Arc<Program>, arguments: Vec<String>) -> Call {
    // A link must not take a stranger's generator past the sandbox.
    let is_inside = |path: &Path| {
        path.canonicalize().is_ok_and(|real| {
            real.is_file() && folder.canonicalize().is_ok_and(|it| real.starts_with(it))
        })
    };
    let names = arguments.iter().filter(|it| it.parse::<f64>().is_err()).map(PathBuf::from);
    let names = names.filter(|it| {
        it.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
    });
    let data = names
        .map(|name| (folder.join(&name), name))
        .filter(|it| is_inside(&it.0))
        .map(|(original, name)| (name, original))
        .collect();
    Call { data, ..Call::new(generator.clone(), arguments) }
}

fn generator(
    staff: &Staff,
    config: &Config,
    table: &GenerateTable,
    known: &mut HashMap<PathBuf, Arc<Program>>,
) -> Result<Arc<Program>> {
    let path = match &table.generator {
        Some(file) => absolute(&config.path.with_file_name("").join(file))?,
        None => staff.only(Helper::Generator).ok().flatten().context(
            "there is not exactly one generator beside the solvers; name one as `generator`",
        )?,
    };
    ensure!(path.is_file(), "there is no generator {}", shown(&path));
    if !known.contains_key(&path) {
        known.insert(path.clone(), Arc::new(staff.program(&path)?));
    }
    Ok(known[&path].clone())
}

/// Each case's name and arguments.
fn calls(table: &GenerateTable) -> Result<Vec<(String, Vec<String>)>> {
    let (mut name, mut arguments) =
        (escape(&table.name), table.arguments.clone().map(Vec::from).unwrap_or_default());
    let is_plain = Path::new(&name).components().all(|it| matches!(it, Component::Normal(_)));
    ensure!(is_plain && !name.is_empty(), "`{name}` cannot be a case's name");
    let has_seed = arguments.iter().any(|it| it.contains(SEED));
    let Some(seeds) = table.seeds.as_ref().map(seeds).transpose()? else {
        ensure!(!has_seed && !name.contains(SEED), "`{SEED}` needs `seeds`");
        return Ok(vec![(name, arguments)]);
    };
    if !name.contains(SEED) {
        name += &format!("-{SEED}");
    }
    if !has_seed {
        arguments.insert(0, SEED.into());
    }
    let call = |seed: u64| {
        let fill = |text: &String| text.replace(SEED, &seed.to_string());
        (fill(&name), arguments.iter().map(fill).collect())
    };
    Ok(seeds.into_iter().map(call).collect())
}

fn seeds(value: &Value) -> Result<Vec<u64>> {
    let range = |text: &str| {
        let (first, last) = text.split_once("..")?;
        Some((
            first.trim().parse::<u64>().ok()?,
            last.trim_start_matches('=').trim().parse::<u64>().ok()?,
        ))
    };
    match (
        value.as_str().and_then(range),
        value.clone().try_into::<u64>(),
        value.clone().try_into::<Vec<u64>>(),
    ) {
        (Some((first, last)), ..) if first <= last && last - first < MOST_SEEDS => {
            Ok((first..=last).collect())
        }
        (_, Ok(only), _) => Ok(vec![only]),
        (.., Ok(listed)) if !listed.is_empty() => Ok(listed),
        _ => bail!(
            "`seeds` is a range such as \"1..20\" of at most {MOST_SEEDS}, a number, or a list of numbers"
        ),
    }
}
