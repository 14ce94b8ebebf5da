//! Tests of the generator and the checker, whose errors would make a search useless without showing.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::harness::Harness;
use super::seeds::Seeds;
use crate::model::Diagnostic;
use crate::runner::checker_test;

/// Tests a checker that was found by its name on generated inputs, if there was no case to test it on.
pub fn test_checker(harness: &Harness, seeds: &Seeds, first: u64) -> Result<()> {
    const SEEDS: u64 = 5;
    const MOST_TIME: Duration = Duration::from_secs(2);
    let Harness { context, problem, .. } = *harness;
    if checker_test::found_by_name(problem).is_none()
        || !checker_test::test_cases(context.cache(), problem).is_empty()
    {
        return Ok(());
    }
    let mut slot = harness.slot(0);
    let folder = context.host.folder()?;
    let mut cases = Vec::new();
    let started = Instant::now();
    for seed in first..first + SEEDS {
        let arguments = seeds.arguments(seed);
        let name = format!("`{}`", harness.command(arguments.clone()));
        match slot.generate(&arguments).and_then(|()| slot.solve(harness.time_limits())) {
            Ok(_) => cases.push(slot.copy_case(name, &folder.path().join(seed.to_string()))?),
            Err(error) if cases.is_empty() => {
                return Err(error.context(format!("on the input of {name}")));
            }
            // The search reports this error, if it gets that far.
            Err(_) => break,
        }
        if started.elapsed() > MOST_TIME {
            break;
        }
    }
    let makes_answers = harness.reference.is_some();
    checker_test::test_on(
        context,
        &mut context.worker(),
        &harness.solvers,
        &Vec::from_iter(&cases),
        makes_answers,
    )
}

/// Warns of a generator that ignores its seed or takes one from the clock. Returns whether its inputs vary.
pub fn test_generator(harness: &Harness, seeds: &Seeds, first: u64) -> Result<bool> {
    const SEEDS: u64 = 6;
    let diagnostics = &harness.context.diagnostics;
    let mut slot = harness.slot(0);
    let mut input_of = |seed| {
        let arguments = seeds.arguments_at(seed, seeds.representative_size(first));
        let input = slot.generate_cold(&arguments).and_then(|()| slot.input());
        input.with_context(|| format!("`{}`", harness.command(arguments)))
    };
    let first_input = input_of(first)?;
    ensure!(
        !first_input.is_empty() || !input_of(first + 1)?.is_empty(),
        "the generator prints nothing; does it write to a file?"
    );
    if first_input != input_of(first)? {
        let text = "the generator prints different inputs for one seed, so a seed will not repeat a result";
        diagnostics.add(Diagnostic::warning(text));
    } else if (first + 1..first + SEEDS)
        .all(|seed| input_of(seed).is_ok_and(|input| input == first_input))
    {
        diagnostics.add(Diagnostic::warning(format!(
            "the generator prints the same for {SEEDS} seeds; does it read its arguments?"
        )));
        return Ok(seeds.has_size());
    }
    Ok(true)
}
