//! The cases that `problem.toml` has a generator make.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use toml::Value;

use super::helpers::HelperResolver;
use crate::config::{Config, GenerateTable};
use crate::discover::conventions::Helper;
use crate::discover::select::filter::Filter;
use crate::formats::call_in;
use crate::fs::{absolute, shown};
use crate::limits;
use crate::model::{AnswerSource, Case, InputSource, Program, Recipe};
use crate::text::{escape, natural};
use crate::units::show_size;

const SEED: &str = "{seed}";
/// How many of a problem's cases are set up even if `--case` leaves them out. They show that the
/// run is partial, and are the names that a mistyped glob is compared with.
const ALWAYS_LISTED: usize = 1000;

/// The size of all the `[[generate]]` tables that a run has read.
#[derive(Clone, Copy, Default)]
pub struct Total {
    cases: u64,
    bytes: u64,
}

/// A `[[generate]]` table, checked but not yet made into cases.
struct Series {
    name: String,
    arguments: Vec<String>,
    /// A table without seeds makes one case.
    seeds: Vec<RangeInclusive<u64>>,
}

/// Adds the generated cases. Of those that `filter` rejects, most are left out or, where groups
/// need their names, are placeholders.
pub fn add_cases(
    helpers: &HelperResolver,
    config: &Config,
    filter: &Filter,
    needs_all_names: bool,
    run_total: &mut Total,
    cases: &mut Vec<Case>,
) -> Result<()> {
    if config.generate.is_empty() {
        return Ok(());
    }
    let mut total = *run_total;
    let mut all_series = Vec::new();
    for table in &config.generate {
        let fault = |error: anyhow::Error| config.error_at(table.span(), &format!("{error:#}"));
        let series = Series::read(table.get_ref()).map_err(fault)?;
        total.add(&series).map_err(fault)?;
        all_series.push(series);
    }
    *run_total = total;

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
                config.error_at(table.span(), &format!("there is a case `{name}` already"))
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

/// Removes the placeholders of `add_cases`, once the groups have their names.
pub fn remove_placeholders(cases: &mut Vec<Case>) {
    cases.retain(|case| !case.input.as_os_str().is_empty());
    cases.shrink_to_fit();
}

fn generator(
    helpers: &HelperResolver,
    config: &Config,
    table: &GenerateTable,
    known: &mut HashMap<PathBuf, Arc<Program>>,
) -> Result<Arc<Program>> {
    let path = match &table.generator {
        Some(file) => absolute(&config.path.with_file_name("").join(file))?,
        None => helpers.only(Helper::Generator).ok().flatten().context(
            "there is not exactly one generator beside the solvers; name one as `generator`",
        )?,
    };
    ensure!(path.is_file(), "there is no generator {}", shown(&path));
    if !known.contains_key(&path) {
        known.insert(path.clone(), Arc::new(helpers.program(&path)?));
    }
    Ok(known[&path].clone())
}

impl Total {
    fn add(&mut self, series: &Series) -> Result<()> {
        let bytes_per_case = series.bytes_per_case();
        for range in &series.seeds {
            let count = (range.end() - range.start()).saturating_add(1);
            self.cases = self.cases.saturating_add(count);
            self.bytes = self.bytes.saturating_add(count.saturating_mul(bytes_per_case));
        }
        ensure!(
            self.cases <= limits::GENERATED_CASES,
            "there are more than the limit of {} generated cases in all",
            limits::GENERATED_CASES
        );
        ensure!(
            self.bytes <= limits::GENERATED_BYTES,
            "the generated cases' names and arguments take more than the limit of {} in all",
            show_size(limits::GENERATED_BYTES)
        );
        Ok(())
    }
}

impl Series {
    fn read(table: &GenerateTable) -> Result<Self> {
        let mut name = escape(&table.name);
        let mut arguments = table.arguments.clone().map(Vec::from).unwrap_or_default();
        let is_plain =
            Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_plain && !name.is_empty(), "`{name}` cannot be a case's name");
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

fn seeds(value: &Value) -> Result<Vec<RangeInclusive<u64>>> {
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
        (Some((first, last)), ..) if first <= last => Ok(vec![first..=last]),
        (_, Ok(only), _) => Ok(vec![only..=only]),
        (.., Ok(listed)) if !listed.is_empty() => {
            Ok(listed.into_iter().map(|seed| seed..=seed).collect())
        }
        _ => bail!("`seeds` is a range such as \"1..20\", a number, or a list of numbers"),
    }
}
