//! The problems that ship with the repository.

use crate::support::*;

#[test]
fn every_solver_does_as_expected_and_the_published_mistakes_are_caught() {
    let folder = Folder::new(&[]);
    let run = folder.finish(folder.command("").arg(env!("CARGO_MANIFEST_DIR")));
    run.exits(0).says("WA  blackjack  ace-high.rs").says("WA  orbs  greedy.rs").omits("warning");

    let mut problems = run.column("problem");
    problems.dedup();
    assert_eq!(
        problems,
        ["blackjack", "boxes", "guess-game", "guess-number", "mahjong", "orbs", "orbs-plan"]
    );
    for rows in
        run.rows.chunk_by(|a, b| (&a["problem"], &a["solver"]) == (&b["problem"], &b["solver"]))
    {
        assert!(rows.len() >= 12, "{:?}", rows[0]);
    }
}
