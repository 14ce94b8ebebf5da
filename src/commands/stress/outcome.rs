//! The end of a search: it shrinks and saves what was found, or says that nothing was.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::harness::Counterexample;
use super::messages;
use super::reduce::{Reduction, reduce};
use super::reference::ReferenceTest;
use super::save::{SaveFolder, SavedCase};
use super::search::StressSearch;
use crate::analysis::Status;
use crate::commands::repeat;
use crate::commands::terminal::Terminal;
use crate::discover::{Request, discover};
use crate::fs::{absolute, file_stem, shown};
use crate::model::{Case, Diagnostic, Expectation, Problem};
use crate::runner::Thoroughness;

pub fn report_nothing_found(
    search: &StressSearch,
    mut reference_test: ReferenceTest,
    terminal: &Terminal,
) -> Result<Status> {
    let context = search.harness.context;
    let stats = search.stats.lock().clone();
    ensure!(stats.tries > 0, "the budget ran out before the first input was tried; see --budget");
    ensure!(search.inputs_vary, "nothing failed, but the generator's inputs do not vary");
    if !context.is_cancelled() {
        reference_test.ensure_passes_stored_cases(Thoroughness::Short)?;
    }
    context.ensure_files_are_unchanged()?;
    terminal.live.finish();
    terminal.print(&messages::nothing_found(
        &stats,
        &search.options.seeds,
        search.options.first_seed,
    ));
    Ok(Status::Success)
}

pub fn save_counterexample(
    search: &StressSearch,
    mut reference_test: ReferenceTest,
    found: &Counterexample,
    terminal: &Terminal,
) -> Result<Status> {
    let StressSearch { harness, options, .. } = *search;
    reference_test.ensure_passes_stored_cases(Thoroughness::Full)?;
    let command = harness.command(options.seeds.arguments(found.seed));
    terminal.print(&messages::found(&found.result, &command, &search.stats.lock()));

    let mut input = found.input.clone();
    if let Some(budget) = options.shrink_budget {
        let reduction = reduce(search, found, budget);
        terminal.print(&messages::reduction(&found.input, &reduction));
        if let Reduction::Done { input: small, .. } = reduction {
            input = small;
        }
    }

    terminal.live.finish();
    let name = format!("{}-{}", if options.slowest { "slowest" } else { "stress" }, found.seed);
    let (saved, has_failed) = save(search, &reference_test, &name, &input, found.solver, terminal)?;
    if input != found.input && harness.validators.is_empty() {
        let original = shown(&saved.keep_original(&found.input)?);
        terminal.diagnostics.add(Diagnostic::warning(format!(
            "there is no validator, so check the shrunk input against the statement; the original is in {original}"
        )));
    }
    Ok(if has_failed || found.result.verdict.is_failure() {
        Status::Failure
    } else {
        Status::Success
    })
}

/// Saves an input with its answer, and shows how the solver fails on it. Also returns whether it does.
fn save(
    search: &StressSearch,
    reference_test: &ReferenceTest,
    name: &str,
    input: &[u8],
    solver: usize,
    terminal: &Terminal,
) -> Result<(SavedCase, bool)> {
    let StressSearch { harness, options, .. } = *search;
    let context = harness.context;
    let limits = harness.time_limits();
    let mut slot = harness.slot(0);
    slot.set_input(input)?;
    // An input that took long to find is worth saving even without an answer.
    let solved = slot.solve(limits).and_then(|_| slot.check_reference(limits));
    let answer = if solved.is_ok() { slot.answer()? } else { None };
    if answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty()) {
        ensure!(
            reference_test.ever_prints(search, &mut slot),
            "nothing is saved, since the reference never printed anything; \
             if it writes to a file, see --output-file"
        );
        // That test may have left another input and answer in the slot.
        slot.set_input(input)?;
        slot.solve(limits)?;
    }
    context.ensure_files_are_unchanged().context("the case is not saved")?;
    let folder = SaveFolder::new(harness.problem, options.save.clone(), context.cache());
    let saved = folder.save(name, input, answer.as_deref())?;
    let case =
        Case { name: file_stem(&saved.input), input: absolute(&saved.input)?, ..Case::default() };

    let mut has_failed = false;
    if solved.is_ok() {
        let mut result = slot.judge(solver, limits)?;
        result.case = case.name.clone();
        result.expected = Expectation::default();
        if let Some(detail) = &mut result.detail {
            detail.repeat =
                Some(repeat::command(harness.solvers[solver].on(&case), &options.rule_flags));
        }
        has_failed = result.verdict.is_failure();
        if has_failed {
            terminal.print(&messages::failure(result, input));
        }
    }
    terminal.print(&messages::saved(&saved));

    if let Err(error) = solved {
        let cause = if context.is_cancelled() {
            "`ojrun bless` writes it".into()
        } else {
            format!("{error:#}")
        };
        context
            .diagnostics
            .add(Diagnostic::warning(format!("{} has no answer: {cause}", shown(&case.input))));
    } else if options.save.is_none() && !is_discovered(&options.request, &case.input) {
        let text = "a run will not find that case, as the problem's settings list its cases";
        context.diagnostics.add(Diagnostic::warning(text));
    }
    Ok((saved, has_failed))
}

fn is_discovered(request: &Request, input: &Path) -> bool {
    let Ok(found) = discover(request) else { return false };
    found.problems.iter().flat_map(Problem::case_files).any(|file| file == input)
}
