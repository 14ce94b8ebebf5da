//! Looks for faults in the other programs that would spoil a search without showing.

use anyhow::{Context, Result, bail, ensure};

use super::rig::Rig;
use super::seeds::Seeds;
use crate::model::Diagnostic;

pub fn vet(rig: &Rig, seeds: &Seeds, first: u64) -> Result<()> {
    vet_generator(rig, seeds, first)?;
    let mut seat = rig.seat(0);
    if let Some(row) = seat.reference_on_stored_cases() {
        bail!(
            "the reference {} gets {} on case {}: {}; name another with --reference",
            row.solver,
            row.verdict,
            row.case,
            row.message
        );
    }
    ensure!(
        !seat.has_lenient_checker(),
        "the checker beside the solvers accepts even nonsense; if it is no checker, use `--no-checker`"
    );
    Ok(())
}

/// A generator that takes its seed from the clock, or has none, would spoil a search silently.
fn vet_generator(rig: &Rig, seeds: &Seeds, first: u64) -> Result<()> {
    const SEEDS: usize = 6;
    let mut seat = rig.seat(0);
    let mut input = |seed| {
        let arguments = seeds.arguments_at(seed, seeds.telling_size(first));
        let printed = seat.generate(&arguments).and_then(|()| seat.input());
        printed.with_context(|| format!("`{}`", rig.command(arguments)))
    };
    let once = input(first)?;
    ensure!(
        !once.is_empty() || !input(first + 1)?.is_empty(),
        "the generator prints nothing; does it write to a file?"
    );
    let text = if once != input(first)? {
        "the generator prints different inputs for one seed, so a seed will not repeat a result"
            .into()
    } else if (first + 1..).take(SEEDS - 1).all(|seed| input(seed).is_ok_and(|it| it == once)) {
        format!("the generator prints the same for {SEEDS} seeds; does it read its arguments?")
    } else {
        return Ok(());
    };
    rig.batch.note(&Diagnostic::warning(text));
    Ok(())
}
