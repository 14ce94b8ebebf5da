//! `ojrun stress`: searches generated inputs for one that a solver fails, shrinks it and saves it.

mod cold_starts;
mod harness;
mod messages;
mod options;
mod outcome;
mod reduce;
mod reference;
mod roles;
mod sanity;
mod save;
mod search;
mod seeds;
mod slowest;

use anyhow::{Result, bail, ensure};

use super::stages;
use super::terminal::Terminal;
use crate::analysis::Status;
use crate::discover::{discover, make_own_problem};
use crate::fs::{file_name, shell_word};
use crate::model::{Diagnostic, Problem, Severity, Solver, StressPrograms};
use crate::runner::{self, RunContext, Thoroughness};
use crate::text::listed;
use harness::Harness;
pub use options::StressOptions;
use reference::ReferenceTest;
use search::StressSearch;
pub use seeds::{Seeds, parse_sizes};

pub fn stress(options: &StressOptions) -> Result<Status> {
    let terminal = Terminal::plain();
    let Some(mut problem) = only_problem(options, &terminal)? else {
        return Ok(Status::Incomplete);
    };
    let Some(programs) = problem.stress_programs.take() else { return Ok(Status::Incomplete) };
    make_own_problem(&mut problem, &programs.generator);
    let reference = roles::choose(options, &mut problem, &programs)?;
    let context =
        terminal.start_workers(std::slice::from_ref(&problem), usize::MAX, options.workers)?;
    terminal.diagnostics.add(introduction(&problem, &programs, reference));
    if problem.scoring.as_ref().is_some_and(|scoring| scoring.objective.is_some()) {
        let text = "only whether an output is valid is checked; `ojrun compare` compares scores";
        terminal.diagnostics.add(Diagnostic::info(text));
    }

    let status = search(options, &context, &terminal, problem, &programs, reference);
    if let Some(signal) = context.host.cancel.signal() {
        return Ok(Status::Interrupted { signal });
    }
    let status = status?;
    Ok(if terminal.diagnostics.count(Severity::Error) > 0 { Status::Incomplete } else { status })
}

/// The one problem to search. `None` means that an error has been reported.
fn only_problem(options: &StressOptions, terminal: &Terminal) -> Result<Option<Problem>> {
    let mut found = discover(&options.request)?;
    if let [first, _, ..] = &found.problems[..] {
        let names = listed(found.problems.iter().map(|problem| &problem.name));
        let first = shell_word(&first.name);
        bail!("there are several problems: {names}; choose one, as in `--problem {first}`");
    }
    found.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Skipped);
    terminal.diagnostics.extend(found.diagnostics);
    ensure!(
        !found.problems.is_empty() || terminal.diagnostics.count(Severity::Error) > 0,
        "there is no solver to try; name one with -s"
    );
    match found.problems.pop() {
        Some(whole) if !whole.possible_parts.is_empty() => {
            only_part(whole, options, terminal).map(Some)
        }
        other => Ok(other),
    }
}

/// The part of a folder that has the selected solvers, or the whole if it is one problem after all.
fn only_part(whole: Problem, options: &StressOptions, terminal: &Terminal) -> Result<Problem> {
    let (name, possible_parts) = (whole.name.clone(), whole.possible_parts.clone());
    let mut parts = stages::split_problems(vec![whole], options.workers, terminal)?;
    let names = listed(parts.iter().map(|part| &part.name));
    ensure!(parts.len() == 1, "there are several problems: {names}; name a solver of one");
    let mut problem = parts.remove(0);
    if let Some(programs) = &mut problem.stress_programs
        && problem.name != name
        && !options.names_reference()
    {
        let own = Vec::from_iter(
            possible_parts.iter().filter(|part| part.has_solver(&problem.solvers[0])),
        );
        programs.references.retain(|(_, solver)| own.iter().any(|part| part.has_solver(solver)));
    }
    Ok(problem)
}

fn introduction(
    problem: &Problem,
    programs: &StressPrograms,
    reference: Option<&Solver>,
) -> Diagnostic {
    let solvers = listed(problem.solvers.iter().map(|solver| &solver.name));
    let against = reference.map(|solver| format!(" against {}", solver.name)).unwrap_or_default();
    let generator = programs.generator.path().map(file_name).unwrap_or_default();
    Diagnostic::info(format!("trying {solvers}{against}, on inputs from {generator}"))
}

/// Builds the programs, searches, and saves what is found.
fn search(
    options: &StressOptions,
    context: &RunContext,
    terminal: &Terminal,
    problem: Problem,
    programs: &StressPrograms,
    reference: Option<&Solver>,
) -> Result<Status> {
    let mut own_programs = vec![&programs.generator];
    own_programs.extend(reference.map(|solver| &solver.program));
    own_programs.extend(programs.validators.iter().map(|validator| &validator.program));
    for program in own_programs.iter().filter(|program| program.path().is_some()) {
        context.track(&program.files());
    }
    let built = runner::build(context, runner::judging_programs(&problem).chain(own_programs));
    let prepared = runner::prepare_stored_cases(context, vec![problem], built, reference.is_some());
    if let Some(error) = prepared.checker_errors.values().next() {
        bail!("cannot search, since {error}");
    }

    let harness = Harness::new(context, &prepared, programs, reference)?;
    let mut reference_test = ReferenceTest::new(&harness, options.names_reference())?;
    reference_test.ensure_passes_stored_cases(Thoroughness::Quick)?;
    let search = StressSearch::new(&harness, options)?;
    let found = if options.slowest { slowest::slowest(&search)? } else { search.run()? };
    match found {
        Some(found) => outcome::save_counterexample(&search, reference_test, &found, terminal),
        None => outcome::report_nothing_found(&search, reference_test, terminal),
    }
}
