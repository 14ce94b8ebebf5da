//! task-maker's comments, such as `@check-accepted: small*`, on what a solution gets in which subtasks.

use std::path::Path;

use anyhow::Result;
use globset::Glob;

use crate::config::{check_glob, error_at_line};
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::read_text;
use crate::model::{Condition, Expectation, Group, Requirement, Solver, Verdict};

/// The reference must pass. Of any other solution, only what its comments say is expected.
pub fn apply(
    path: &Path,
    is_reference: bool,
    spec: &ProblemSpec,
    solver: &mut Solver,
) -> Result<()> {
    if !is_reference {
        solver.expectation = Expectation::at_run_time();
    }
    let groups =
        spec.scoring.iter().flat_map(|it| it.root.groups()).filter(|it| !it.name.is_empty());
    let groups: Vec<&Group> = groups.collect();
    for (line, number) in read_text(path).unwrap_or_default().lines().zip(1..) {
        let Some((kind, patterns)) = line.split_once("@check-").and_then(|it| it.1.split_once(':'))
        else {
            continue;
        };
        for pattern in patterns.split_whitespace().filter(|it| *it != "*/") {
            check_glob(pattern).map_err(|error| error_at_line(path, number, error))?;
            let glob = Glob::new(pattern)
                .map_err(|error| error_at_line(path, number, error.to_string()))?
                .compile_matcher();
            let matched: Vec<&&Group> =
                groups.iter().filter(|it| glob.is_match(&it.name)).collect();
            if matched.is_empty() {
                return Err(error_at_line(path, number, format!("`{pattern}` matches no subtask")));
            }
            for group in matched {
                let condition = condition(kind, group).ok_or_else(|| {
                    error_at_line(path, number, format!("there is no check `{kind}`"))
                })?;
                solver.requirements.push(Requirement {
                    cases: Some((group.name.clone(), group.cases().map(Into::into).collect())),
                    condition,
                });
            }
        }
    }
    Ok(())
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
