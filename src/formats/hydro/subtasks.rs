//! Hydro's subtasks, and how it shares out the points.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::keys::{CaseKeys, ConfigKeys, SubtaskKeys};
use crate::config::CheckerChoice;
use crate::formats::shared::listed::{CaseFiles, Namer, refuse_unknown_keys};
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::{List, Map, Value};
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, Case, CaseScore, CaseSettings, Group, Member, Protocol, Scoring,
    SiteProtocol,
};
use crate::text::escape;

/// The name of the only group of a problem without subtasks.
pub const WHOLE_PROBLEM: &str = "tests";

#[derive(Default)]
pub struct Subtask {
    pub name: String,
    pub aggregation: Aggregation,
    pub score: Option<f64>,
    pub needs: Vec<String>,
    pub cases: Vec<SubtaskCase>,
    /// The limits of the cases that are found by their names.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
}

#[derive(Default)]
pub struct SubtaskCase {
    /// The number that checkers are told. The default is its position in its subtask.
    pub id: Option<f64>,
    pub files: CaseFiles,
    pub score: Option<f64>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
}

/// The subtasks that the file lists. `cases` makes a single one, and then `subtasks` is not read.
pub fn listed(dir: PackageDir, config: &ConfigKeys) -> Result<Vec<Subtask>> {
    const TYPES: [(&str, Aggregation); 3] =
        [("min", Aggregation::Min), ("max", Aggregation::Max), ("sum", Aggregation::Sum)];
    if !config.cases.items.is_empty() {
        let cases = listed_cases(dir, &config.cases, &SubtaskKeys::default(), 0)?;
        return Ok(vec![Subtask { name: WHOLE_PROBLEM.into(), cases, ..Subtask::default() }]);
    }
    let list = &config.subtasks;
    list.place.check_count(list.items.len(), limits::GROUPS, "subtasks")?;
    let sorted = sorted_by_id(&list.items, |keys| keys.id.as_ref()?.parse().ok());
    let mut ids = Vec::new();
    for (keys, number) in sorted.iter().zip(1..) {
        ids.push(keys.id.as_ref().map_or(number.to_string(), escape));
    }

    let mut subtasks = Vec::new();
    let mut case_count = 0;
    for (keys, id) in sorted.iter().zip(&ids) {
        if ids.iter().filter(|other| *other == id).count() > 1 {
            return Err(keys.place.error(format!("two subtasks have the id {id}")));
        }
        let name = format!("subtask{id}");
        let mut needs = Vec::new();
        for dependency in keys.r#if.list() {
            let id = dependency.text()?;
            if !ids.iter().any(|known| known == id) {
                return Err(dependency.place.error("no subtask has this id"));
            }
            needs.push(format!("subtask{id}"));
        }
        // Only if all subtasks have `cases: []` do the names of the files decide.
        let lists_none = |keys: &&Map<SubtaskKeys>| {
            keys.cases.items.is_empty() && keys.find_key(&["cases"]).is_some()
        };
        if keys.cases.items.is_empty() && !sorted.iter().all(lists_none) {
            return Err(keys.place.error(format!("{name} lists no `cases`")));
        }
        let cases = listed_cases(dir, &keys.cases, keys, case_count)?;
        case_count += cases.len();
        let aggregation = keys.r#type.optional(|value| value.one_of(&TYPES))?;
        let aggregation = aggregation.unwrap_or(Aggregation::Min);
        subtasks.push(Subtask {
            name,
            aggregation,
            score: keys.score,
            needs,
            cases,
            time_limit: keys.time,
            memory_limit: keys.memory,
        });
    }
    Ok(subtasks)
}

/// The items in the order of their ids, or as they are if one has none.
fn sorted_by_id<T>(items: &[T], id: impl Fn(&T) -> Option<f64>) -> Vec<&T> {
    let mut sorted = Vec::from_iter(items);
    if items.iter().all(|item| id(item).is_some()) {
        sorted.sort_by(|a, b| id(a).unwrap_or(0.0).total_cmp(&id(b).unwrap_or(0.0)));
    }
    sorted
}

/// The cases of a subtask, after `earlier` cases of others. A case's limits override the subtask's.
fn listed_cases(
    dir: PackageDir,
    list: &List<CaseKeys>,
    subtask: &SubtaskKeys,
    earlier: usize,
) -> Result<Vec<SubtaskCase>> {
    list.place.check_count(earlier + list.items.len(), limits::LISTED_CASES, "cases")?;
    let mut cases = Vec::new();
    for keys in sorted_by_id(&list.items, |keys| keys.id) {
        if keys.output.is_null() {
            refuse_unknown_keys(keys, "output")?;
        }
        if keys.input.is_null() && keys.output.is_null() {
            return Err(keys.place.error("the case has no `input` and no `output`"));
        }
        cases.push(SubtaskCase {
            id: keys.id,
            files: CaseFiles::new(case_file(dir, &keys.input)?, case_file(dir, &keys.output)?),
            score: keys.score,
            time_limit: keys.time.or(subtask.time),
            memory_limit: keys.memory.or(subtask.memory),
        });
    }
    Ok(cases)
}

/// Finds an input or an answer, unless it is empty.
fn case_file(dir: PackageDir, value: &Value) -> Result<Option<PathBuf>> {
    if let None | Some("" | "/dev/null") = value.optional(Value::text)? {
        return Ok(None);
    }
    let find = |name: &str| {
        // Setters keep the files in a subfolder, and Hydro stores them without it.
        let in_folder = |folder| dir.file(&format!("{folder}/{name}")).ok();
        let in_subfolder = || ["data", "testdata"].into_iter().find_map(in_folder);
        let without_folder = || dir.file(name.split_once('/')?.1).ok();
        dir.inside(name)?;
        dir.file(name).or_else(|message| without_folder().or_else(in_subfolder).ok_or(message))
    };
    value.parse(find).map(Some)
}

/// Adds the cases and the scoring. `common` are the settings that all cases share.
pub fn add(dir: PackageDir, subtasks: Vec<Subtask>, common: &CaseSettings, spec: &mut ProblemSpec) {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    let mut namer = Namer::default();
    let has_testlib_program =
        [&spec.overrides.checker, &spec.overrides.interactor].iter().any(|choice| {
            matches!(
                choice,
                Some(CheckerChoice::Packaged(_, Protocol::Site(SiteProtocol::HydroTestlib)))
            )
        });
    let points = share(100.0, subtasks.iter().map(|subtask| subtask.score).collect());
    // Hydro does not run a `min` or `max` subtask without points, so only its own needs can fail it.
    let mut needs_of_unrun: HashMap<String, Vec<String>> = HashMap::new();
    for (subtask, points) in subtasks.into_iter().zip(points) {
        let Subtask { name, aggregation, needs, cases, .. } = subtask;
        let scores = cases.iter().map(|case| case.score);
        let case_points: Vec<f64> = match aggregation {
            Aggregation::Sum => share(points, scores.collect()),
            _ if points == 0.0 => vec![0.0; cases.len()],
            Aggregation::Min => scores.map(|score| score.unwrap_or(points).min(points)).collect(),
            _ => scores.map(|score| score.unwrap_or(points)).collect(),
        };
        let mut group = Group { name, aggregation, ..Group::default() };
        for need in needs {
            match needs_of_unrun.get(&need) {
                Some(inherited) => group.needs.extend_from_slice(inherited),
                None => group.needs.push(need),
            }
        }
        group.needs.sort();
        group.needs.dedup();
        if points == 0.0 && group.aggregation != Aggregation::Sum {
            needs_of_unrun.insert(group.name.clone(), group.needs.clone());
        }

        for ((case, points), position) in cases.into_iter().zip(case_points).zip(1..) {
            let mut checker_variables = Vec::new();
            if has_testlib_program {
                let id = case.id.unwrap_or(f64::from(position));
                checker_variables.push(("HYDRO_TESTCASE", id.to_string()));
            }
            let settings = Arc::new(CaseSettings {
                time_limit: case.time_limit,
                memory_limit: case.memory_limit,
                score: Some(CaseScore::UpTo(points)),
                checker_variables,
                ..common.clone()
            });
            let case = Case { settings, ..namer.case(dir.folder, &group.name, case.files) };
            group.members.push(Member::Case(case.name.clone()));
            spec.cases_mut().push(case);
        }
        root.members.push(Member::Group(group));
    }
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
}

/// Fills in the missing scores with what the given ones leave of `total`. The parts are whole
/// numbers, and the last ones get one point more where that is needed.
fn share(total: f64, scores: Vec<Option<f64>>) -> Vec<f64> {
    let left = (total - scores.iter().flatten().sum::<f64>()).max(0.0);
    let missing = scores.iter().filter(|score| score.is_none()).count() as f64;
    let smaller_parts = missing - left % missing;
    let mut filled = 0.0;
    let mut next_part = || {
        let extra = if filled >= smaller_parts { 1.0 } else { 0.0 };
        filled += 1.0;
        (left / missing).floor() + extra
    };
    scores.into_iter().map(|score| score.unwrap_or_else(&mut next_part)).collect()
}
