//! task-maker's comments, such as `@check-accepted: small*`, on a solver's verdicts in subtasks.

use std::path::Path;

use anyhow::Result;
use globset::Glob;

use crate::config::{check_glob, error_at_line};
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::read_text;
use crate::model::{Condition, Expectation, Group, Requirement, Solver, Verdict};

/// Adds the requirements that the comments in a solver's source state.
pub fn add_requirements(path: &Path, spec: &ProblemSpec, solver: &mut Solver) -> Result<()> {
    let mut subtasks = spec.scoring.as_ref().map_or(Vec::new(), |scoring| scoring.root.groups());
    subtasks.retain(|group| !group.name.is_empty());
    for (line, number) in read_text(path).unwrap_or_default().lines().zip(1..) {
        let Some((_, check)) = line.split_once("@check-") else { continue };
        let Some((kind, patterns)) = check.split_once(':') else { continue };
        for pattern in patterns.split_whitespace().filter(|&word| word != "*/") {
            let found = requirements(kind, pattern, &subtasks);
            solver.requirements.extend(found.map_err(|error| error_at_line(path, number, error))?);
        }
    }
    Ok(())
}

/// A requirement for each subtask that the glob `pattern` matches.
fn requirements(
    kind: &str,
    pattern: &str,
    subtasks: &[&Group],
) -> Result<Vec<Requirement>, String> {
    check_glob(pattern)?;
    let glob = Glob::new(pattern).map_err(|error| error.to_string())?.compile_matcher();
    let mut requirements = Vec::new();
    for group in subtasks.iter().filter(|group| glob.is_match(&group.name)) {
        requirements.push(Requirement {
            cases: Some((group.name.clone(), group.cases().map(Into::into).collect())),
            condition: condition(kind, group).ok_or(format!("there is no check `{kind}`"))?,
        });
    }
    if requirements.is_empty() {
        return Err(format!("`{pattern}` matches no subtask"));
    }
    Ok(requirements)
}

fn condition(kind: &str, group: &Group) -> Option<Condition> {
    Some(match kind {
        "accepted" => Condition::Permits(Expectation::default()),
        "partial-score" => Condition::Requires(vec![Verdict::Partial]),
        "wrong-answer" => Condition::Requires(vec![Verdict::WrongAnswer]),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => {
            Condition::Requires(vec![Verdict::TimeLimit])
        }
        "memory-limit-exceeded" => Condition::Requires(vec![Verdict::MemoryLimit]),
        "runtime-error" => Condition::Requires(vec![Verdict::RuntimeError]),
        "zero" => Condition::Scores { group: Some(group.name.clone()), low: 0.0, high: 0.0 },
        _ => return None,
    })
}
