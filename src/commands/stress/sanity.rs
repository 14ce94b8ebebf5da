//! Looks for faults in the other programs that would spoil a search without showing.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::harness::Harness;
use super::seeds::Seeds;
use crate::model::Diagnostic;

/// Tests a checker that was found by its name on generated inputs, if there was no case to do it on.
pub fn vet_checker(harness: &Harness, seeds: &Seeds, first: u64) -> Result<()> {
    const SEEDS: u64 = 5;
    const MOST_TIME: Duration = Duration::from_secs(2);
    let problem = harness.roles.problem;
    let is_discovered =
        problem.checker.iter().chain(&problem.interactor).any(|judge| judge.discovered);
    if !is_discovered || !harness.batch.cases_for_checker_test(problem).is_empty() {
        return Ok(());
    }
    let (mut seat, folder) = (harness.seat(0), harness.batch.host.folder()?);
    let (mut cases, started) = (Vec::new(), Instant::now());
    for seed in first..first + SEEDS {
        let arguments = seeds.arguments(seed);
        let name = format!("`{}`", harness.command(arguments.clone()));
        match seat.generate(&arguments).and_then(|()| seat.solve(harness.allowance())) {
            Ok(_) => cases.push(seat.copy_case(name, &folder.path().join(seed.to_string()))?),
            Err(error) if cases.is_empty() => {
                return Err(error.context(format!("on the input of {name}")));
            }
            // The search reports it, if it gets that far.
            Err(_) => break,
        }
        if started.elapsed() > MOST_TIME {
            break;
        }
    }
    harness.batch.test_checker_on(&harness.entrants, &Vec::from_iter(&cases))
}

/// A generator that takes its seed from the clock, or has none, would spoil a search silently.
/// Returns whether its inputs vary.
pub fn vet_generator(harness: &Harness, seeds: &Seeds, first: u64) -> Result<bool> {
    const SEEDS: usize = 6;
    let mut seat = harness.seat(0);
    let mut input = |seed| {
        let arguments = seeds.arguments_at(seed, seeds.telling_size(first));
        let printed = seat.generate(&arguments).and_then(|()| seat.input());
        printed.with_context(|| format!("`{}`", harness.command(arguments)))
    };
    let once = input(first)?;
    ensure!(
        !once.is_empty() || !input(first + 1)?.is_empty(),
        "the generator prints nothing; does it write to a file?"
    );
    if once != input(first)? {
        let text = "the generator prints different inputs for one seed, so a seed will not repeat a result";
        harness.batch.note(&Diagnostic::warning(text));
    } else if (first + 1..).take(SEEDS - 1).all(|seed| input(seed).is_ok_and(|it| it == once)) {
        harness.batch.note(&Diagnostic::warning(format!(
            "the generator prints the same for {SEEDS} seeds; does it read its arguments?"
        )));
        return Ok(seeds.has_size());
    }
    Ok(true)
}
