//! Builds the cases and subtasks of a task from its script, its stored inputs and `task.yaml`.

use std::sync::Arc;

use anyhow::Result;

use super::files::stored_input;
use super::script::{Input, Script, Subtask};
use super::task::TaskKeys;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::formats::shared::yaml::Value;
use crate::fs::{file_name, is_present, shown};
use crate::limits;
use crate::model::{
    Acceptance, Aggregation, AnswerSource, Case, CaseScore, CaseSettings, Diagnostic, Group,
    InputSource, Member, Recipe, Scoring,
};
use crate::text::escape;

/// Compares the stored inputs with the script. Without a script, they are the task's inputs.
pub fn add_stored_inputs(
    dir: PackageDir,
    task: &TaskKeys,
    script: &mut Script,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    let stored = (0..).take_while(|&index| is_present(&stored_input(dir, index))).count();
    if script.inputs.is_empty() {
        script.inputs = (0..stored).map(|index| Input::Copy(stored_input(dir, index))).collect();
        let declared = task.n_input.optional(Value::number)?.unwrap_or_default();
        if declared > stored as f64 || is_present(&stored_input(dir, stored + 1)) {
            let missing = shown(&stored_input(dir, stored));
            let text = format!("{missing} is missing, so it and later inputs are not judged");
            diagnostics.push(Diagnostic::skipped(text));
        }
    } else if stored > script.inputs.len() {
        diagnostics.push(Diagnostic::warning(format!(
            "{} and later inputs are not judged, because the script in gen has no line for them",
            shown(&stored_input(dir, script.inputs.len()))
        )));
    }
    if stored > 0 && script.inputs.iter().any(|input| matches!(input, Input::Call(_))) {
        diagnostics.push(Diagnostic::info(format!(
            "the files in {} are judged as they are; to follow the script in gen, remove them and their answers",
            shown(&dir.folder.join("input"))
        )));
    }
    let count = script.inputs.len();
    if task.n_input.number().is_ok_and(|declared| declared != count as f64) {
        let text = format!("`n_input` differs from the number of tests, which is {count}");
        diagnostics.push(task.n_input.place.warning(text));
    }
    Ok(())
}

/// The subtasks that are scored. `score_type` overrides the script's only together with `n_input`.
pub fn subtasks(task: &TaskKeys, script: &Script) -> Result<Vec<Subtask>> {
    let count = script.inputs.len();
    let sum_of_all = |points| {
        vec![Subtask { is_summed: true, ..Subtask::new("tests".into(), points, 0..count) }]
    };
    let parameters = &task.score_type_parameters;
    let uses_score_type = !task.score_type.is_null()
        && !parameters.is_null()
        && (script.subtasks.is_empty()
            || !task.n_input.is_null()
            || task.has_unsupported_score_type());
    if !uses_score_type {
        let total = task.total_value.optional(Value::number)?.unwrap_or(100.0);
        let has_subtasks = !script.subtasks.is_empty();
        return Ok(if has_subtasks { script.subtasks.clone() } else { sum_of_all(total) });
    }
    let is_sum = task.score_type.one_of(&[("Sum", true), ("GroupMin", false)])?;
    if is_sum {
        return Ok(sum_of_all(parameters.number()? * count as f64));
    }
    group_min_subtasks(parameters, script)
}

/// Reads the parameters of `GroupMin`, such as `[[40, 3], [60, 7]]`.
fn group_min_subtasks(parameters: &Value, script: &Script) -> Result<Vec<Subtask>> {
    let entries = parameters.list();
    parameters.place.check_count(entries.len(), limits::GROUPS, "subtasks")?;
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let [points, count, ..] = entry.list() else {
            return Err(entry.place.error("expected [points, number of tests]"));
        };
        // task-maker writes its script's subtasks here, with patterns in place of the counts.
        if count.number().is_err() && script.subtasks.len() == entries.len() {
            return Ok(script.subtasks.clone());
        }
        let start = subtasks.last().map_or(0, |previous| previous.cases.end);
        let cases = start..start.saturating_add(count.number()? as usize);
        if cases.end > script.inputs.len() {
            return Err(count.place.error(format!("there are only {} tests", script.inputs.len())));
        }
        let points = points.number()?;
        subtasks.push(match script.subtasks.get(index) {
            Some(same) if same.cases == cases => Subtask { points, ..same.clone() },
            _ => Subtask::new(format!("subtask{}", index + 1), points, cases),
        });
    }
    Ok(subtasks)
}

/// The cases in the script's order. With `needs_answers`, the reference solution makes the answers
/// that are missing.
pub fn cases(
    dir: PackageDir,
    script: &Script,
    subtasks: &[Subtask],
    needs_answers: bool,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, source) in script.inputs.iter().enumerate() {
        let stored = stored_input(dir, index);
        let mut input = stored.clone();
        let mut recipe = Recipe::default();
        match source {
            _ if stored.exists() => {}
            Input::Copy(path) => input = path.clone(),
            Input::Call(call) => recipe.input = Some(InputSource::Call(call.clone())),
        }
        let answer = Some(dir.folder.join(format!("output/output{index}.txt")))
            .filter(|path| is_present(path));
        if answer.is_none() && needs_answers {
            recipe.answer = Some(AnswerSource::Solved);
        }
        let has_recipe = recipe.input.is_some() || recipe.answer.is_some() || input != stored;

        let contains_case = |subtask: &Subtask| subtask.cases.contains(&index);
        let score = match subtasks.iter().find(|subtask| contains_case(subtask)) {
            Some(subtask) if subtask.is_summed => {
                CaseScore::UpTo(subtask.points / subtask.cases.len() as f64)
            }
            Some(subtask) => CaseScore::UpTo(subtask.points),
            None => CaseScore::Nothing,
        };
        // The validator is told the number of the script's subtask, or 0 outside any.
        let subtask_number = script.subtasks.iter().position(contains_case).map_or(0, |at| at + 1);
        let settings = CaseSettings {
            score: Some(score),
            validator_arguments: [(String::new(), vec![subtask_number.to_string()])].into(),
            ..CaseSettings::default()
        };
        cases.push(Case {
            name: file_name(&stored),
            input,
            answer,
            settings: Arc::new(settings),
            recipe: has_recipe.then(|| Arc::new(recipe)),
            error: None,
        });
    }
    cases
}

/// Adds a group for each subtask, once the cases are there.
pub fn add_scoring(dir: PackageDir, subtasks: &[Subtask], spec: &mut ProblemSpec) {
    let mut root = Group { acceptance: Acceptance::Always, ..Group::default() };
    for subtask in subtasks {
        let name = escape(&subtask.name);
        let cases = &spec.cases[subtask.cases.clone()];
        if cases.is_empty() {
            let folder = shown(dir.folder);
            let text = format!("{folder}: {name} has no tests, so no solver can score its points");
            spec.diagnostics.push(Diagnostic::warning(text));
        }
        root.members.push(Member::Group(Group {
            name,
            members: cases.iter().map(|case| Member::Case(case.name.clone())).collect(),
            aggregation: if subtask.is_summed { Aggregation::Sum } else { Aggregation::Min },
            needs: subtask.needs.iter().map(escape).collect(),
            ..Group::default()
        }));
    }
    spec.scoring = Some(Scoring { root, objective: None, scorer: None });
}
