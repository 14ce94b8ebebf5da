//! Hydro's format: a folder of cases with a `config.yaml` among them.
//!
//! ```yaml
//! time: 1s
//! memory: 256m
//! subtasks:
//!   - score: 40
//!     cases: [{input: 1.in, output: 1.out}]
//! ```
//!
//! If the file lists no cases, they are paired by their names.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Deserializer};

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::listed::{Namer, has_inputs, has_key, has_setting, paired_files};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::{self, List, Map, Value};
use crate::config::CheckerChoice;
use crate::fs::extension;
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Group, Match, Member, Protocol,
    Scoring, StandardChecker,
};
use crate::text::escape;
use crate::units::parse_duration;

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &FILES,
    recognises: |folder| settings_file(folder).is_some(),
    read,
    is_data_only: true,
    warn_if_unread: WarnIfUnread::BesideCases(&FILES),
});
const NAME: &str = "Hydro";
const FILES: [&str; 2] = ["config.yaml", "config.yml"];
const IGNORED_KEYS: &str = "validator langs detail subType";

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigKeys {
    r#type: Value,
    #[serde(deserialize_with = "time")]
    time: Option<Duration>,
    #[serde(deserialize_with = "yaml::size")]
    memory: Option<u64>,
    /// With `sum`, solvers read `sum.in` and write `sum.out`.
    #[serde(deserialize_with = "yaml::file_name")]
    filename: Option<String>,
    checker_type: Value,
    checker: Value<ProgramKeys>,
    interactor: Value<ProgramKeys>,
    subtasks: List<SubtaskKeys>,
    /// The cases of a problem without subtasks, and the score of each.
    cases: List<CaseKeys>,
    score: Value,
    // These are not supported, and get a warning.
    time_limit_rate: Value,
    memory_limit_rate: Value,
    judge_extra_files: Value,
    user_extra_files: Value,
}

/// The long form of a program's file name.
#[derive(Deserialize)]
struct ProgramKeys {
    file: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SubtaskKeys {
    id: Option<String>,
    r#type: Value,
    /// The ids of the subtasks that must pass first.
    r#if: Value,
    #[serde(deserialize_with = "yaml::number")]
    score: Option<f64>,
    #[serde(deserialize_with = "time")]
    time: Option<Duration>,
    #[serde(deserialize_with = "yaml::size")]
    memory: Option<u64>,
    cases: List<CaseKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaseKeys {
    input: Value,
    output: Value,
    /// Used only where scores are summed.
    score: Value,
    #[serde(deserialize_with = "time")]
    time: Option<Duration>,
    #[serde(deserialize_with = "yaml::size")]
    memory: Option<u64>,
}

/// A time, which is in milliseconds if it has no unit.
fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let parse = |text: &str| {
        let unit = if text.ends_with(|c: char| c.is_ascii_digit()) { "ms" } else { "" };
        parse_duration(&format!("{text}{unit}"))
    };
    yaml::converted(input, |value| value.parse(parse))
}

/// Finds Hydro's settings file. Many programs have a `config.yaml`, so its content decides.
fn settings_file(folder: &Path) -> Option<PathBuf> {
    let is_typical = |key: &str, value: &str| match key {
        "time" | "memory" | "score" => value.starts_with(|c: char| c.is_ascii_digit()),
        "type" => ["default", "interactive", "communication", "submit_answer", "objective"]
            .contains(&value),
        _ => ["checker_type", "filename", "interactor", "cases"].contains(&key),
    };
    let is_hydros = |path: &PathBuf| {
        has_key(path, &["subtasks"])
            || ["time", "memory", "cases"].iter().all(|key| has_key(path, &[key]))
            || (has_setting(path, is_typical) && has_inputs(folder))
    };
    FILES.into_iter().map(|name| folder.join(name)).filter(|path| path.is_file()).find(is_hydros)
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = settings_file(dir.folder).unwrap_or_default();
    let config: Map<ConfigKeys> = yaml::read(&path)?;
    let mut spec = ProblemSpec::new(NAME, &path);
    spec.diagnostics.extend(config.key_warnings(IGNORED_KEYS));
    for (key, value) in [
        ("time_limit_rate", &config.time_limit_rate),
        ("memory_limit_rate", &config.memory_limit_rate),
        ("judge_extra_files", &config.judge_extra_files),
        ("user_extra_files", &config.user_extra_files),
    ] {
        if !value.is_null() {
            let text = format!("`{key}` is not supported, and has no effect");
            spec.diagnostics.push(value.place.warning(text));
        }
    }

    spec.overrides.time_limit = config.time;
    spec.overrides.memory_limit = config.memory;
    if let Some(stem) = config.filename.as_ref().filter(|stem| !stem.is_empty()) {
        spec.overrides.input_file = Some(format!("{stem}.in"));
        spec.overrides.output_file = Some(format!("{stem}.out"));
    }
    read_checker_and_interactor(dir, &config, &mut spec)?;

    let mut reader = GroupReader { dir, namer: Namer::default(), cases: Vec::new() };
    let groups = if config.subtasks.items.is_empty() {
        vec![reader.whole_problem(&config)?]
    } else {
        reader.subtasks(&config.subtasks)?
    };
    spec.cases = reader.cases.into();
    let members = groups.into_iter().map(Member::Group).collect();
    let root = Group { members, acceptance: Acceptance::Always, ..Group::default() };
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(spec)
}

fn read_checker_and_interactor(
    dir: PackageDir,
    config: &Map<ConfigKeys>,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let (interactor, checker_type) = match config.r#type.optional(Value::text)? {
        None | Some("default") => (CheckerChoice::None, config.checker_type.optional(Value::text)?),
        Some("interactive") => {
            (program(dir, "interactor", &config.interactor, Protocol::Testlib)?, None)
        }
        Some(other) => {
            let text = format!("problems of the type `{other}` are not supported");
            return Err(config.r#type.place.error(text));
        }
    };
    let custom = |protocol| program(dir, "checker", &config.checker, protocol);
    let (checker, mode) = match checker_type {
        None | Some("default") => (CheckerChoice::None, Some(Match::NonblankLines)),
        Some("strict") => (CheckerChoice::None, Some(Match::Exact)),
        Some("testlib") => (custom(Protocol::Testlib)?, None),
        Some("kattis") => (custom(Protocol::Kattis)?, None),
        Some("hustoj") => (custom(Protocol::Hustoj)?, None),
        Some(other) => {
            let text = format!("checkers of the type `{other}` are not supported");
            return Err(config.checker_type.place.error(text));
        }
    };
    spec.overrides.interactor = Some(interactor);
    spec.overrides.checker = Some(checker);
    spec.overrides.mode = mode;
    Ok(())
}

/// The program that a key names: a file of the package, or else a standard checker.
fn program(
    dir: PackageDir,
    key: &str,
    value: &Value<ProgramKeys>,
    protocol: Protocol,
) -> Result<CheckerChoice> {
    if value.is_null() {
        return Err(value.place.error(format!("the key `{key}` is missing")));
    }
    let name = match value.as_map().and_then(|keys| keys.file.as_ref()) {
        Some(name) => name,
        None => value.text()?,
    };
    match (dir.file(name), StandardChecker::named(name)) {
        (Ok(path), _) => Ok(CheckerChoice::Packaged(dir.program(&path, None), protocol)),
        (Err(_), Some(standard)) => Ok(CheckerChoice::StandardChecker(standard)),
        (Err(message), None) => Err(value.place.error(message)),
    }
}

/// Builds the groups, and collects their cases.
struct GroupReader<'a> {
    dir: PackageDir<'a>,
    namer: Namer,
    cases: Vec<Case>,
}

impl GroupReader<'_> {
    /// The only group of a problem without subtasks.
    fn whole_problem(&mut self, config: &ConfigKeys) -> Result<Group> {
        let mut group =
            Group { name: "tests".into(), aggregation: Aggregation::Sum, ..Group::default() };
        let score = config.score.optional(Value::number)?;
        let total = |count: usize| score.map_or(100.0, |score| score * count as f64);
        let listed = config.cases.items.len();
        if listed > 0 {
            self.add_listed(&mut group, &config.cases, total(listed), &CaseSettings::default())?;
            return Ok(group);
        }
        let pairs = paired_files(self.dir)?;
        let points = total(pairs.len()) / pairs.len() as f64;
        for (input, mut answer) in pairs {
            // Hydro prefers `.out`, which other tools do not.
            let out = input.with_extension("out");
            if extension(&input) == "in" && out.is_file() {
                answer = Some(out);
            }
            self.add_case(&mut group, input, answer, points, CaseSettings::default());
        }
        Ok(group)
    }

    fn subtasks(&mut self, list: &List<SubtaskKeys>) -> Result<Vec<Group>> {
        const TYPES: [(&str, Aggregation); 3] =
            [("min", Aggregation::Min), ("max", Aggregation::Max), ("sum", Aggregation::Sum)];
        let subtasks = &list.items;
        list.place.check_count(subtasks.len(), limits::GROUPS, "subtasks")?;
        let mut ids = Vec::new();
        for (subtask, number) in subtasks.iter().zip(1..) {
            ids.push(subtask.id.as_ref().map_or(number.to_string(), escape));
        }
        let points = distribute(100.0, subtasks.iter().map(|subtask| subtask.score).collect());

        let mut groups = Vec::new();
        for ((subtask, id), points) in subtasks.iter().zip(&ids).zip(points) {
            if ids.iter().filter(|other| *other == id).count() > 1 {
                return Err(subtask.place.error(format!("two subtasks have the id {id}")));
            }
            let aggregation = subtask.r#type.optional(|value| value.one_of(&TYPES))?;
            let mut group = Group {
                name: format!("subtask{id}"),
                aggregation: aggregation.unwrap_or(Aggregation::Min),
                ..Group::default()
            };
            for dependency in subtask.r#if.list() {
                let id = dependency.text()?;
                if !ids.iter().any(|known| known == id) {
                    return Err(dependency.place.error("no subtask has this id"));
                }
                group.needs.push(format!("subtask{id}"));
            }
            if subtask.cases.items.is_empty() {
                return Err(subtask.place.error(format!("{} lists no `cases`", group.name)));
            }
            let settings = CaseSettings {
                time_limit: subtask.time,
                memory_limit: subtask.memory,
                ..CaseSettings::default()
            };
            self.add_listed(&mut group, &subtask.cases, points, &settings)?;
            groups.push(group);
        }
        Ok(groups)
    }

    /// Adds the cases of a group that is worth `points`. A case's limits override the group's.
    fn add_listed(
        &mut self,
        group: &mut Group,
        list: &List<CaseKeys>,
        points: f64,
        group_settings: &CaseSettings,
    ) -> Result<()> {
        let cases = &list.items;
        list.place.check_count(self.cases.len() + cases.len(), limits::LISTED_CASES, "cases")?;
        let case_points = if group.aggregation == Aggregation::Sum {
            let scores = cases.iter().map(|case| case.score.optional(Value::number));
            distribute(points, scores.collect::<Result<_>>()?)
        } else {
            vec![points; cases.len()]
        };
        for (case, points) in cases.iter().zip(case_points) {
            let Some(input) = self.case_file(&case.input)? else {
                return Err(case.place.error("the case has no `input`"));
            };
            let answer = self.case_file(&case.output)?;
            let settings = CaseSettings {
                time_limit: case.time.or(group_settings.time_limit),
                memory_limit: case.memory.or(group_settings.memory_limit),
                ..CaseSettings::default()
            };
            self.add_case(group, input, answer, points, settings);
        }
        Ok(())
    }

    fn add_case(
        &mut self,
        group: &mut Group,
        input: PathBuf,
        answer: Option<PathBuf>,
        points: f64,
        mut settings: CaseSettings,
    ) {
        settings.score = Some(CaseScore::UpTo(points));
        // Hydro's testlib checkers give their points as a fraction.
        settings.points_scale = Some(1.0);
        let case = self.namer.case(self.dir.folder, &group.name, input, answer);
        group.members.push(Member::Case(case.name.clone()));
        self.cases.push(Case { settings: Arc::new(settings), ..case });
    }

    /// Finds an input or an answer. Setters keep them in a subfolder until they upload them.
    fn case_file(&self, value: &Value) -> Result<Option<PathBuf>> {
        let find = |name: &str| {
            let in_folder = |folder| self.dir.file(&format!("{folder}/{name}")).ok();
            let in_subfolder = || ["data", "testdata"].into_iter().find_map(in_folder);
            self.dir.file(name).or_else(|message| in_subfolder().ok_or(message))
        };
        value.optional(|value| value.parse(find))
    }
}

/// Fills in the missing scores with equal parts of what the given ones leave of `total`.
fn distribute(total: f64, scores: Vec<Option<f64>>) -> Vec<f64> {
    let left = (total - scores.iter().flatten().sum::<f64>()).max(0.0);
    let missing = scores.iter().filter(|score| score.is_none()).count();
    scores.into_iter().map(|score| score.unwrap_or(left / missing as f64)).collect()
}
