//! Decides which subtasks are scored, and makes the problem's groups of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use regex::bytes::RegexBuilder;

use super::script::{Script, Sharing, Subtask};
use super::task::{ScoreType, SubtaskKeys, Task};
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Value;
use crate::fs::shown;
use crate::limits;
use crate::model::{Acceptance, Aggregation, CaseScore, Diagnostic, Group, Member, Scoring};
use crate::text::escape;

/// Adds a group for each subtask, and sets what each case is worth. `is_task_makers` says that the
/// task has a file which only task-maker reads.
pub fn add_scoring(
    task: &Task,
    script: &Script,
    is_task_makers: bool,
    spec: &mut ProblemSpec,
) -> Result<()> {
    let subtasks = scored_subtasks(task, script)?;
    let is_summed = match (task.score_type, &subtasks[..]) {
        (Some(score_type), _) => score_type == ScoreType::Sum,
        (None, [only]) => only.is_implicit || is_task_makers,
        (None, _) => false,
    };
    let has_shared_cases = subtasks.iter().any(|subtask| !subtask.shared.is_empty());
    let decimals = task.score_precision;
    let mut root = Group { acceptance: Acceptance::Always, decimals, ..Group::default() };
    for (subtask, name) in subtasks.iter().zip(names(&subtasks)) {
        let case_name = |&index: &usize| spec.cases[index].name.clone();
        let mut group = Group {
            name: escape(name),
            members: subtask.own.iter().map(case_name).map(Member::Case).collect(),
            shared: subtask.shared.iter().map(case_name).collect(),
            aggregation: Aggregation::Min,
            ..Group::default()
        };
        let mut worth = subtask.points;
        if has_shared_cases || subtask.own.is_empty() {
            // A case is worth something else to each of its subtasks, so it scores from 0 to 1.
            worth = 1.0;
            group.points = Some(subtask.points);
            if is_summed {
                group.aggregation = Aggregation::Mean;
            }
        } else if is_summed {
            worth /= subtask.own.len() as f64;
            group.aggregation = Aggregation::Sum;
        }
        if subtask.cases().next().is_none() && subtask.points > 0.0 {
            spec.diagnostics.push(Diagnostic::warning(format!(
                "{}: {} has no tests, so every solver scores its points",
                shown(&spec.files[0]),
                group.name
            )));
        }
        for &index in &subtask.own {
            let settings = Arc::make_mut(&mut spec.cases_mut()[index].settings);
            settings.score = Some(CaseScore::UpTo(worth));
        }
        root.members.push(Member::Group(group));
    }
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
    Ok(())
}

/// The subtasks of `score_type_parameters`, or else those of the script.
fn scored_subtasks(task: &Task, script: &Script) -> Result<Vec<Subtask>> {
    let parameters = &task.score_parameters;
    if parameters.is_null() {
        let mut subtasks = script.subtasks.clone();
        for subtask in subtasks.iter_mut().filter(|subtask| subtask.is_implicit) {
            subtask.points = task.total_value.unwrap_or(100.0);
        }
        return Ok(subtasks);
    }
    // For `Sum`, CMS has the points of each case here. task-maker writes subtasks all the same.
    if task.score_type == Some(ScoreType::Sum) && parameters.text().is_ok() {
        let count = script.inputs.len();
        let points = points(parameters)? * count as f64;
        let own = (0..count).collect();
        return Ok(vec![Subtask { points, own, is_implicit: true, ..Subtask::default() }]);
    }
    listed_subtasks(parameters, script)
}

fn points<T>(value: &Value<T>) -> Result<f64> {
    let points = value.number()?;
    if points < 0.0 { Err(value.place.error("points cannot be negative")) } else { Ok(points) }
}

/// How an entry of `score_type_parameters` selects its cases.
enum Selection<'a> {
    /// A number of cases, or a regular expression for their codenames.
    Text(&'a str),
    Codenames(Vec<String>),
}

impl<'a> Selection<'a> {
    fn read<T>(value: &'a Value<T>) -> Result<Self> {
        if let Ok(text) = value.text() {
            return Ok(Self::Text(text));
        }
        let codenames = value.list().iter().map(|item| item.text().map(Into::into));
        Ok(Self::Codenames(codenames.collect::<Result<_>>()?))
    }

    /// The number of cases. Text such as `007` is not a number, but a pattern.
    fn count(&self) -> Option<usize> {
        match self {
            Self::Text(text) => {
                text.parse().ok().filter(|count: &usize| count.to_string() == *text)
            }
            Self::Codenames(_) => None,
        }
    }

    /// The inputs that a pattern or a list selects. `inputs` has their indices by codename.
    fn matches(&self, inputs: &BTreeMap<String, usize>) -> Result<BTreeSet<usize>, String> {
        let mut selected = BTreeSet::new();
        match self {
            Self::Text(pattern) => {
                let regex = RegexBuilder::new(&format!("^(?:{pattern})")).unicode(false).build();
                let regex = regex.map_err(|_| format!("`{pattern}` is not a supported pattern"))?;
                for (codename, &index) in inputs {
                    if regex.is_match(codename.as_bytes()) {
                        selected.insert(index);
                    }
                }
                if selected.is_empty() {
                    return Err(format!("`{pattern}` matches no test"));
                }
            }
            Self::Codenames(codenames) => {
                for name in codenames {
                    selected.insert(*inputs.get(name).ok_or(format!("there is no test `{name}`"))?);
                }
            }
        }
        Ok(selected)
    }
}

/// Reads parameters such as `[[40, 3], [60, 7]]`.
fn listed_subtasks(parameters: &Value<SubtaskKeys>, script: &Script) -> Result<Vec<Subtask>> {
    parameters.place.check_count(parameters.list().len(), limits::GROUPS, "subtasks")?;
    let mut entries = Vec::new();
    for entry in parameters.list() {
        let (points, selection) = match (entry.as_map(), entry.list()) {
            (Some(keys), _) if !keys.max_score.is_null() && !keys.testcases.is_null() => {
                (points(&keys.max_score)?, Selection::read(&keys.testcases)?)
            }
            (None, [first, second, ..]) => (points(first)?, Selection::read(second)?),
            _ => return Err(entry.place.error("expected [points, number of tests]")),
        };
        entries.push((&entry.place, points, selection));
    }

    // CMS calls the inputs 000, 001 and so on, and sorts those names as text.
    let inputs = BTreeMap::from_iter((0..script.inputs.len()).map(|at| (format!("{at:03}"), at)));
    let are_counts = entries.iter().all(|(_, _, selection)| selection.count().is_some());
    let mut remaining = inputs.values().copied();
    let mut sharing = Sharing::default();
    let mut subtasks = Vec::new();
    for (index, (place, points, selection)) in entries.into_iter().enumerate() {
        let selected = match selection.count() {
            Some(count) if are_counts && count > remaining.len() => {
                return Err(place.error(format!("there are only {} tests", inputs.len())));
            }
            Some(count) if are_counts => remaining.by_ref().take(count).collect(),
            _ => selection.matches(&inputs).map_err(|error| place.error(error))?,
        };
        let same_in_script = (script.subtasks.get(index))
            .filter(|subtask| BTreeSet::from_iter(subtask.cases()) == selected);
        let name = same_in_script.and_then(|subtask| subtask.name.clone());
        let mut subtask = Subtask { name, points, ..Subtask::default() };
        sharing.add(&mut subtask, selected).map_err(|error| place.error(error))?;
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

/// A different name for each subtask. One that has none is named after its position.
fn names(subtasks: &[Subtask]) -> Vec<String> {
    let mut names = Vec::new();
    for (subtask, number) in subtasks.iter().zip(1..) {
        let mut name =
            if subtask.is_implicit { "tests".into() } else { format!("subtask{number}") };
        while subtasks.iter().any(|other| other.name.as_ref() == Some(&name)) {
            name.push('\'');
        }
        names.push(subtask.name.clone().unwrap_or(name));
    }
    names
}
