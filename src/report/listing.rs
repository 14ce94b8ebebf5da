//! What `ojrun list` prints.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::style::{FAINT, ODD, STRONG, paint};
use super::table::Table;
use crate::fs::shown;
use crate::model::{Aggregation, AnswerSource, Case, InputSource, Problem, Program, Scoring};
use crate::text::{counted, listed};
use crate::units::show_score;

/// Of a long list, this many are shown unless all are asked for.
const SOME: usize = 20;

pub fn problem(problem: &Problem, in_full: bool) -> String {
    let mut settings = Table::new(&[]);
    for setting in &problem.settings.explained {
        settings.row([
            format!("  {}", setting.key),
            setting.value.clone(),
            paint(FAINT, &setting.origin),
        ]);
    }
    let mut solvers = Table::new(&[]);
    for solver in &problem.solvers {
        let path = solver.program.path().map(shown).unwrap_or_default();
        let expected = format!("expected {}", solver.expectation.in_brief());
        solvers.row([
            format!("  {}", solver.name),
            kind(&solver.program),
            expected,
            paint(FAINT, path),
        ]);
    }
    let mut cases = Table::new(&[]);
    let most = if in_full { usize::MAX } else { SOME };
    // Cases without an answer are the ones to look at.
    let (mut shown_with_answer, mut shown_without) = (0, 0);
    for case in problem.cases.iter() {
        let has_answer =
            case.answer.is_some() || case.recipe.as_ref().is_some_and(|it| it.answer.is_some());
        let count = if has_answer { &mut shown_with_answer } else { &mut shown_without };
        if *count < most {
            *count += 1;
            let [input, answer] = origins(case);
            let lack = paint(if problem.has_judge() { FAINT } else { ODD }, "no answer");
            cases.row([
                format!("  {}", case.name),
                paint(FAINT, input.unwrap_or_default()),
                answer.map_or(lack, |it| paint(FAINT, it)),
            ]);
        }
    }
    let groups = problem.scoring.as_deref().map(groups).unwrap_or_default();
    let more = more_line(problem.cases.len() - shown_with_answer - shown_without);
    format!(
        "{}  {}\n  settings\n{settings}{groups}  {}\n{solvers}  {}\n{cases}{more}\n",
        paint(STRONG, &problem.name),
        paint(FAINT, format!("in {}", shown(&problem.folder))),
        counted(problem.solvers.len(), "solver"),
        counted(problem.cases.len(), "case"),
    )
}

/// Where its input and its answer come from.
fn origins(case: &Case) -> [Option<String>; 2] {
    let recipe = case.recipe.as_deref();
    let input = match recipe.and_then(|it| it.input.as_ref()) {
        Some(InputSource::Call(call)) => format!("from `{}`", call.command()),
        Some(InputSource::Text(_)) => format!("in {}", shown(&case.input)),
        None => shown(&case.input),
    };
    let answer = match recipe.and_then(|it| it.answer.as_ref()) {
        Some(AnswerSource::Solved) => Some("from the reference solution".into()),
        Some(AnswerSource::Text(_)) => Some("with its answer".into()),
        None => case.answer.as_deref().map(shown),
    };
    [Some(input), answer]
}

fn groups(scoring: &Scoring) -> String {
    let mut table = Table::new(&[]);
    for group in scoring.root.groups() {
        let name = if group.name.is_empty() { "(total)" } else { &group.name };
        let fold = match &group.aggregation {
            _ if group.is_ignored => "does not count".into(),
            Aggregation::AllOrNothing(_) => "all or nothing".into(),
            Aggregation::Scorer(_) => "by the scorer".into(),
            fold => format!("{fold:?}").to_lowercase(),
        };
        let most = group.most.map(|it| format!("at most {}", show_score(it)));
        let needs = (!group.needs.is_empty()).then(|| format!("needs {}", group.needs.join(", ")));
        let cases = counted(group.groups().iter().flat_map(|it| it.cases()).count(), "case");
        table.row([
            format!("  {name}"),
            cases,
            fold,
            most.unwrap_or_default(),
            needs.unwrap_or_default(),
        ]);
    }
    format!("  groups\n{table}")
}

pub fn ignored(ignored: &[(PathBuf, String)], in_full: bool) -> String {
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (path, reason) in ignored {
        by_reason.entry(reason).or_default().push(shown(path));
    }
    let mut table = Table::new(&[]);
    for (reason, paths) in by_reason {
        table.row([paint(FAINT, reason), if in_full { paths.join(", ") } else { listed(paths) }]);
    }
    if ignored.is_empty() {
        String::new()
    } else {
        format!("{}\n{table}", paint(STRONG, "ignored"))
    }
}

fn more_line(count: usize) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("    … and {count} more; `--verbose` shows all\n")
    }
}

fn kind(program: &Program) -> String {
    match program {
        Program::Source(source) => source.language.id.clone(),
        Program::Cargo(binary) => format!("Cargo binary {}", crate::text::escape(&binary.name)),
        Program::Executable(_) => "executable".into(),
        Program::Command { .. } => "command".into(),
        Program::Scripted { .. } => "scripts".into(),
        Program::Unsupported { .. } => "no known language".into(),
    }
}
