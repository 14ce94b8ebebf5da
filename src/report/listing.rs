//! What `ojrun list` prints.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::style::{FAINT, ODD, STRONG, paint};
use super::table::Table;
use crate::fs::shown;
use crate::model::{
    Aggregation, AnswerSource, BuildUsage, Case, InputSource, Problem, Program, Scoring, Setting,
    Solver, Source,
};
use crate::text::{counted, escape, listed};
use crate::units::{show_limit, show_score, show_size};

/// How many cases with an answer, and how many without, are shown unless all are asked for.
const MOST_CASES: usize = 20;
/// With more problems than this, each shows only a few of its cases.
const MANY_PROBLEMS: usize = 20;
const FEW_CASES: usize = 3;

/// How many cases to show of each of this many problems.
pub fn cases_to_show(problems: usize, in_full: bool) -> usize {
    if in_full {
        usize::MAX
    } else if problems > MANY_PROBLEMS {
        FEW_CASES
    } else {
        MOST_CASES
    }
}

pub fn problem(problem: &Problem, most_cases: usize) -> String {
    let folder = paint(FAINT, format!("in {}", shown(&problem.folder)));
    let mut text = format!("{}  {folder}\n", paint(STRONG, problem.title()));
    text += &settings(problem);
    if let Some(scoring) = &problem.scoring {
        text += &groups(scoring);
    }
    text + &solvers(problem) + &cases(problem, most_cases) + "\n"
}

fn settings(problem: &Problem) -> String {
    let mut table = Table::new(&[]).nested();
    for Setting { key, value, origin } in &problem.settings.explained {
        table.row([key.to_string(), value.clone(), paint(FAINT, origin)]);
    }
    format!("  settings\n{table}")
}

fn groups(scoring: &Scoring) -> String {
    let mut table = Table::new(&[]).nested();
    for group in scoring.root.groups() {
        let name = if group.name.is_empty() { "(total)" } else { &group.name };
        let cases = group.groups().iter().flat_map(|group| group.cases()).count();
        let aggregation = match &group.aggregation {
            _ if group.is_ignored => "does not count".into(),
            Aggregation::AllOrNothing(_) => "all or nothing".into(),
            Aggregation::Scorer(_) => "by the scorer".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        let most = group.most.map_or(String::new(), |most| format!("at most {}", show_score(most)));
        let needs = match &group.needs[..] {
            [] if group.shared.is_empty() => String::new(),
            [] => format!("also counts {}", counted(group.shared.len(), "other case")),
            names => format!("needs {}", names.join(", ")),
        };
        table.row([name.into(), counted(cases, "case"), aggregation, most, needs]);
    }
    format!("  groups\n{table}")
}

fn solvers(problem: &Problem) -> String {
    let mut table = Table::new(&[]).nested();
    for Solver { name, program, expectation, test_rules, .. } in &problem.solvers {
        let mut expected = format!("expected {}", expectation.in_brief());
        if let Some(rules) = test_rules {
            expected.extend(rules.time_limit.map(|limit| format!(", in {}", show_limit(limit))));
            expected.extend(rules.memory_limit.map(|limit| format!(", in {}", show_size(limit))));
            expected.extend(rules.tolerance.map(|bound| format!(", within {bound}")));
        }
        let path = program.path().map(shown).unwrap_or_default();
        table.row([name.clone(), kind(program), expected, paint(FAINT, path)]);
    }
    format!("  {}\n{table}", counted(problem.solvers.len(), "solver"))
}

fn cases(problem: &Problem, most: usize) -> String {
    let mut table = Table::new(&[]).nested();
    // They are counted apart, so that many cases with an answer do not hide those without.
    let mut with_answer = 0;
    let mut without_answer = 0;
    for case in problem.cases.iter() {
        let has_answer = case.answer.is_some()
            || case.recipe.as_ref().is_some_and(|recipe| recipe.answer.is_some());
        let count = if has_answer { &mut with_answer } else { &mut without_answer };
        if *count == most {
            continue;
        }
        *count += 1;
        let answer = match answer_source(case) {
            Some(source) => paint(FAINT, source),
            None => paint(if problem.has_judge() { FAINT } else { ODD }, "no answer"),
        };
        table.row([case.name.clone(), paint(FAINT, input_source(case)), answer]);
    }
    let mut text = format!("  {}\n{table}", counted(problem.cases.len(), "case"));
    let hidden = problem.cases.len() - with_answer - without_answer;
    if hidden > 0 {
        text += &format!("    … and {hidden} more; `--verbose` shows all\n");
    }
    text
}

fn input_source(case: &Case) -> String {
    match case.recipe.as_ref().and_then(|recipe| recipe.input.as_ref()) {
        Some(InputSource::Call(call)) => format!("from `{}`", call.command()),
        Some(InputSource::Text(_)) => format!("in {}", shown(&case.input)),
        None => shown(&case.input),
    }
}

fn answer_source(case: &Case) -> Option<String> {
    match case.recipe.as_ref().and_then(|recipe| recipe.answer.as_ref()) {
        Some(AnswerSource::Solved) => Some("from the reference solution".into()),
        Some(AnswerSource::Text(_)) => Some("with its answer".into()),
        None => case.answer.as_deref().map(shown),
    }
}

/// The files that discovery ignored, by reason.
pub fn ignored(ignored: &[(PathBuf, String)], in_full: bool) -> String {
    if ignored.is_empty() {
        return String::new();
    }
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (path, reason) in ignored {
        by_reason.entry(reason).or_default().push(shown(path));
    }
    let mut table = Table::new(&[]);
    for (reason, paths) in by_reason {
        table.row([paint(FAINT, reason), if in_full { paths.join(", ") } else { listed(paths) }]);
    }
    format!("{}\n{table}", paint(STRONG, "ignored"))
}

fn kind(program: &Program) -> String {
    match program {
        Program::Source(Source { language, call: Some(call), .. }) => {
            format!("{}, {}", language.id, escape(call.to_string()))
        }
        Program::Source(source) => match &source.project {
            Some(project) if project.usage != BuildUsage::Fallback => {
                format!("{}, with {}", source.language.id, shown(&project.file))
            }
            _ => source.language.id.clone(),
        },
        Program::Cargo(binary) if binary.is_example => {
            format!("Cargo example {}", escape(&binary.name))
        }
        Program::Cargo(binary) => format!("Cargo binary {}", escape(&binary.name)),
        Program::Executable(_) => "executable".into(),
        Program::Command { .. } => "command".into(),
        Program::Scripted { .. } => "scripts".into(),
        Program::Unsupported { .. } => "cannot be run".into(),
    }
}
