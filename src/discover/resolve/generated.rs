//! Adds the cases of `[[generate]]` in `problem.toml`, and finds the programs that make cases.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, bail, ensure};
use toml::Value;

use super::helpers::HelperResolver;
use super::inline::check_case_name;
use super::solvers::SolverResolver;
use crate::config::{Config, GenerateTable};
use crate::discover::conventions::Helper;
use crate::discover::request::Filters;
use crate::discover::select::Filter;
use crate::formats::call_in;
use crate::fs::{absolute, shown};
use crate::limits;
use crate::model::{
    AnswerSource, Case, GenerationPrograms, InputSource, Problem, Program, Protocol, Recipe,
};
use crate::text::{escape, natural, problem_prefix};
use crate::units::show_size;

const SEED: &str = "{seed}";
/// How many of a problem's cases are set up even if `--case` leaves them out. They show that the
/// run is partial, and are the names that a mistyped glob is compared with.
const ALWAYS_LISTED: usize = 1000;

/// The size of all the `[[generate]]` tables that a run has read.
#[derive(Clone, Copy, Default)]
pub struct GeneratedTotal {
    cases: u64,
    bytes: u64,
}

/// A `[[generate]]` table, checked but not yet made into cases.
struct CheckedTable {
    name: String,
    arguments: Vec<String>,
    /// A table without seeds makes one case.
    seeds: Vec<RangeInclusive<u64>>,
}

/// Adds the cases of `[[generate]]`. Of those that `--case` rejects, most are left out or, where
/// the scoring needs their names, are placeholders.
pub fn add_generated_cases(
    helpers: &HelperResolver,
    filters: &Filters,
    run_total: &mut GeneratedTotal,
    problem: &mut Problem,
) -> Result<()> {
    let Some(config) = helpers.config.filter(|config| !config.generate.is_empty()) else {
        return Ok(());
    };
    let filter = Filter::new("--case", &filters.cases)?;
    let needs_all_names = config.has_scores()
        || helpers.layers.pick(|layer| layer.objective).is_some()
        || helpers.spec.heuristic_contest.is_some()
        || matches!(helpers.layers.pick(|layer| layer.protocol), Some((Protocol::Score, _)));
    // A problem that is refused must not count towards the limits of the others.
    let mut total = *run_total;
    let mut all_series = Vec::new();
    for table in &config.generate {
        let at_table = |error: Error| config.error_at(table.span(), &format!("{error:#}"));
        let series = CheckedTable::read(table.get_ref()).map_err(at_table)?;
        total.add(&series).map_err(at_table)?;
        all_series.push(series);
    }
    *run_total = total;

    let cases = Arc::make_mut(&mut problem.cases);
    let folder = config.path.with_file_name("");
    let plain = Case::default();
    let mut generators = HashMap::new();
    let mut names: HashSet<String> = cases.iter().map(|case| case.name.clone()).collect();
    let mut listed = 0;
    for (table, series) in config.generate.iter().zip(all_series) {
        let generator = generator(helpers, config, table.get_ref(), &mut generators)
            .map_err(|error| config.error_at(table.span(), &format!("{error:#}")))?;
        for seed in series.seeds.into_iter().flatten() {
            let fill = |text: &String| text.replace(SEED, &seed.to_string());
            let name = fill(&series.name);
            if listed >= ALWAYS_LISTED && !filter.passes(&name) {
                if needs_all_names {
                    cases.push(Case { name, ..plain.clone() });
                }
                continue;
            }
            listed += 1;
            ensure!(
                names.insert(name.clone()),
                config.error_at(table.span(), &format!("there is already a case called `{name}`"))
            );
            let call = call_in(&folder, &generator, series.arguments.iter().map(fill).collect());
            let recipe = Some(Arc::new(Recipe {
                input: Some(InputSource::Call(call)),
                answer: Some(AnswerSource::Solved),
                ..Recipe::default()
            }));
            cases.push(Case { name, input: config.path.clone(), recipe, ..plain.clone() });
        }
    }
    if !cases.is_sorted_by(|a, b| natural(&a.name, &b.name).is_le()) {
        cases.sort_unstable_by(|a, b| natural(&a.name, &b.name));
    }
    Ok(())
}

/// Removes the placeholders of `add_generated_cases`, once the groups have their names.
pub fn remove_placeholders(cases: &mut Vec<Case>) {
    cases.retain(|case| !case.input.as_os_str().is_empty());
    cases.shrink_to_fit();
}

/// The programs that make the cases which are not stored, if there are any such cases.
pub fn generation_programs(
    helpers: &HelperResolver,
    solvers: &SolverResolver,
    problem: &mut Problem,
) -> Result<Option<GenerationPrograms>> {
    let recipes = || problem.cases.iter().filter_map(|case| case.recipe.as_deref());
    let makes_inputs = recipes().any(|recipe| matches!(recipe.input, Some(InputSource::Call(_))));
    let makes_answers = recipes().any(|recipe| matches!(recipe.answer, Some(AnswerSource::Solved)));
    if !makes_inputs && !makes_answers {
        return Ok(None);
    }
    let reference = solvers.answer_maker().filter(|_| !problem.has_score_protocol());
    if makes_answers && reference.is_none() {
        // A checker may need no answers, so a problem with one does without them.
        ensure!(
            problem.has_judge(),
            "{}there is no reference solution to make the answers; name one as `reference` in problem.toml",
            problem_prefix(&problem.name)
        );
        for case in Arc::make_mut(&mut problem.cases) {
            if let Some(recipe) = &mut case.recipe
                && matches!(recipe.answer, Some(AnswerSource::Solved))
            {
                Arc::make_mut(recipe).answer = None;
            }
        }
    }
    let validators = if makes_inputs { helpers.validators()? } else { Vec::new() };
    Ok(Some(GenerationPrograms { reference, validators }))
}

/// A table's generator. Tables with the same one share it through `known`, so that it is built once.
fn generator(
    helpers: &HelperResolver,
    config: &Config,
    table: &GenerateTable,
    known: &mut HashMap<PathBuf, Arc<Program>>,
) -> Result<Arc<Program>> {
    let path = match &table.generator {
        Some(file) => absolute(&config.path.with_file_name("").join(file))?,
        None => match helpers.best_sources(Helper::Generator)[..] {
            [only] => only.clone(),
            _ => {
                bail!("found no generator beside the solvers, or several; name one as `generator`")
            }
        },
    };
    ensure!(path.is_file(), "there is no generator {}", shown(&path));
    helpers.tree.log.withdraw(&path);
    if !known.contains_key(&path) {
        known.insert(path.clone(), Arc::new(helpers.program(&path)?));
    }
    Ok(known[&path].clone())
}

impl GeneratedTotal {
    fn add(&mut self, series: &CheckedTable) -> Result<()> {
        let bytes_per_case = series.bytes_per_case();
        for range in &series.seeds {
            let count = (range.end() - range.start()).saturating_add(1);
            self.cases = self.cases.saturating_add(count);
            self.bytes = self.bytes.saturating_add(count.saturating_mul(bytes_per_case));
        }
        ensure!(
            self.cases <= limits::GENERATED_CASES,
            "the problems exceed the limit of {} generated cases in all",
            limits::GENERATED_CASES
        );
        ensure!(
            self.bytes <= limits::GENERATED_BYTES,
            "the generated cases' names and arguments exceed the limit of {} in all",
            show_size(limits::GENERATED_BYTES)
        );
        Ok(())
    }
}

impl CheckedTable {
    fn read(table: &GenerateTable) -> Result<Self> {
        let mut name = escape(&table.name);
        let mut arguments = table.arguments.clone().map(Vec::from).unwrap_or_default();
        check_case_name(&name)?;
        let has_seed = arguments.iter().any(|argument| argument.contains(SEED));
        let Some(seeds) = table.seeds.as_ref().map(seeds).transpose()? else {
            ensure!(!has_seed && !name.contains(SEED), "`{SEED}` needs `seeds`");
            return Ok(Self { name, arguments, seeds: vec![0..=0] });
        };
        if !name.contains(SEED) {
            name += &format!("-{SEED}");
        }
        if !has_seed {
            arguments.insert(0, SEED.into());
        }
        Ok(Self { name, arguments, seeds })
    }

    /// The memory that a case's name and arguments take.
    fn bytes_per_case(&self) -> u64 {
        let words = self.arguments.iter().chain([&self.name]);
        words.map(|word| (word.len() + size_of::<String>()) as u64).sum()
    }
}

/// Parses the value of `seeds`.
fn seeds(value: &Value) -> Result<Vec<RangeInclusive<u64>>> {
    if let Some((first, last)) = value.as_str().and_then(|text| text.split_once(".."))
        && let Ok(first) = first.trim().parse()
        && let Ok(last) = last.trim_start_matches('=').trim().parse()
        && first <= last
    {
        return Ok(vec![first..=last]);
    }
    let seeds: Vec<u64> = match value.clone().try_into() {
        Ok(only) => vec![only],
        Err(_) => value.clone().try_into().unwrap_or_default(),
    };
    ensure!(
        !seeds.is_empty(),
        "`seeds` must be a range such as \"1..20\", a number, or a list of numbers"
    );
    Ok(seeds.into_iter().map(|seed| seed..=seed).collect())
}
