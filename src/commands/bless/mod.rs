//! `ojrun bless`: writes the answers of cases from the output of a trusted solver.

mod answer;
mod inline;
mod problem;

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::terminal::Terminal;
use super::{named, stages};
use crate::analysis::Status;
use crate::discover::{Request, discover};
use crate::fs::shown;
use crate::model::{Diagnostic, Problem, Solver};
use crate::report::{detail, width};
use crate::runner::WorkerOptions;
use crate::text::{counted, listed, problem_prefix};
use answer::Effect;

pub struct BlessOptions {
    pub request: Request,
    pub workers: WorkerOptions,
    /// Whether answers that differ are replaced.
    pub overwrite: bool,
    pub dry_run: bool,
}

pub fn bless(options: &BlessOptions) -> Result<Status> {
    let terminal = Terminal::plain();
    let diagnostics = &terminal.diagnostics;
    let selected = select_problems(options, &terminal)?;
    let problems = Vec::from_iter(selected.iter().map(|(problem, _)| problem.clone()));
    let tasks =
        problems.iter().map(|problem| problem.all_cases().count() + problem.solvers.len()).sum();
    let context = terminal.start_workers(&problems, tasks, options.workers)?;

    let drafts = context.host.folder()?;
    let mut effects = Vec::new();
    for (problem, is_author_named) in selected {
        if context.is_cancelled() {
            break;
        }
        let folder = tempfile::tempdir_in(drafts.path())?.keep();
        match problem::make_answers(&context, problem, is_author_named, options.overwrite, &folder)
        {
            Ok(made) => effects.extend(made),
            Err(error) => context.add_error(&error),
        }
    }
    if let Err(error) = context.ensure_files_are_unchanged() {
        diagnostics.add(Diagnostic::error(&error.context("no answer is written")));
        effects.clear();
    }
    terminal.live.finish();

    let mut done = Vec::new();
    for effect in effects {
        if !options.dry_run
            && let Err(error) = effect.store()
        {
            diagnostics.add(Diagnostic::error(&error));
        } else {
            done.push(effect);
        }
    }
    for effect in &done {
        terminal.print(&describe(effect, options.dry_run));
    }
    let is_complete = diagnostics.incomplete().is_empty();
    terminal.print(&last_line(options, &done, is_complete));
    Ok(match context.host.cancel.signal() {
        Some(signal) => Status::Interrupted { signal },
        None if !is_complete => Status::Incomplete,
        None if done.iter().any(Effect::is_refusal) => Status::Failure,
        None => Status::Success,
    })
}

/// The problems that have cases to bless, with only those cases and the trusted solvers. With each
/// comes whether the command line names the solver that makes its answers.
fn select_problems(options: &BlessOptions, terminal: &Terminal) -> Result<Vec<(Problem, bool)>> {
    let found = discover(&options.request)?;
    terminal.diagnostics.extend(found.diagnostics);
    ensure!(
        !found.problems.is_empty(),
        "there is nothing to bless; `ojrun list` shows what was found and what was ignored"
    );
    let mut selected = Vec::new();
    for mut problem in stages::split_problems(found.problems, options.workers, terminal)? {
        if problem.interactor.is_none() {
            terminal.diagnostics.extend(inline::report_inline_cases(&problem, options.overwrite));
        }
        let generated = problem.cases.iter().filter(|case| case.has_generated_answer()).count();
        if generated > 0 {
            terminal.diagnostics.add(Diagnostic::info(format!(
                "{}the reference solution makes the answers of {} in every run; \
                 `ojrun --keep-cases DIR` saves them",
                problem_prefix(&problem.name),
                counted(generated, "case")
            )));
        }
        problem.select_cases(|case| {
            case.recipe.is_none() && (options.overwrite || case.answer.is_none())
        });
        if problem.cases.is_empty() || problem.interactor.is_some() {
            continue;
        }
        match keep_trusted_solvers(&mut problem, &options.request) {
            Ok(is_author_named) => {
                terminal.diagnostics.add(introduction(&problem));
                selected.push((problem, is_author_named));
            }
            Err(error) => terminal.diagnostics.add(Diagnostic::error(&error)),
        }
    }
    Ok(selected)
}

/// Keeps the solvers that must agree, with the author of the answers first: those that the command
/// line selects, or the reference, or all that are expected to pass. Returns whether the author is named.
fn keep_trusted_solvers(problem: &mut Problem, request: &Request) -> Result<bool> {
    let are_selected = named::selects_solvers(request, problem);
    let mut named = HashSet::new();
    for solver in &problem.solvers {
        if named::names_solver(request, problem, solver) {
            named.insert(solver.name.clone());
        }
    }
    let is_reference = |solver: &Solver| Some(&solver.name) == problem.reference.as_ref();
    if !are_selected && problem.solvers.iter().any(is_reference) {
        problem.solvers.retain(is_reference);
    } else {
        problem
            .solvers
            .retain(|solver| named.contains(&solver.name) || !solver.expectation.allows_failure());
    }
    problem.solvers.sort_by_key(|solver| !is_reference(solver));
    let Some(author) = problem.solvers.first() else {
        let prefix = problem_prefix(&problem.name);
        bail!("{prefix}no solver is expected to pass; name the one to trust with -s")
    };
    Ok(named.contains(&author.name))
}

fn introduction(problem: &Problem) -> Diagnostic {
    let mut text =
        format!("{}answers come from {}", problem_prefix(&problem.name), problem.solvers[0].name);
    if problem.solvers.len() > 1 {
        let others = listed(problem.solvers[1..].iter().map(|solver| &solver.name));
        text += &format!(", and are compared with {others}");
    }
    Diagnostic::info(text)
}

fn describe(effect: &Effect, dry_run: bool) -> String {
    let [wrote, replaced] =
        if dry_run { ["would write", "would replace"] } else { ["wrote", "replaced"] };
    match effect {
        Effect::Written { path, is_blank: true, .. } => {
            format!("{wrote} {}, which is empty\n", shown(path))
        }
        Effect::Written { path, .. } => format!("{wrote} {}\n", shown(path)),
        Effect::Replaced { path, message, detail, .. } => {
            format!(
                "{replaced} {}: {message}\n{}",
                shown(path),
                detail::sections(detail, "stderr", width::screen())
            )
        }
        Effect::Refused(cause) | Effect::UntrustedBlank(cause) => {
            format!("no answer for {cause}\n")
        }
        Effect::Unchanged { .. } => String::new(),
    }
}

fn last_line(options: &BlessOptions, effects: &[Effect], is_complete: bool) -> String {
    let count =
        |is_wanted: fn(&Effect) -> bool| effects.iter().filter(|effect| is_wanted(effect)).count();
    let written = count(|effect| matches!(effect, Effect::Written { .. }));
    let would_be = if options.dry_run { "would be " } else { "" };
    let mut text = format!("{} {would_be}written", counted(written, "answer"));
    for (count, word) in [
        (count(|effect| matches!(effect, Effect::Replaced { .. })), "replaced"),
        (count(|effect| matches!(effect, Effect::Unchanged { .. })), "unchanged"),
        (count(Effect::is_refusal), "refused"),
    ] {
        if count > 0 {
            text += &format!(", {count} {word}");
        }
    }
    if effects.is_empty() && is_complete && !options.overwrite {
        text += "; use `--overwrite` to check the existing answers too";
    } else if options.dry_run {
        text += " (dry run: no file was changed)";
    }
    text + ".\n"
}
