//! The problems that ship with the repository.

use crate::shards::{run_shards, without_measurements};
use crate::support::*;

/// One test makes both checks, so that the solvers are built, and the whole run is made, only once.
#[test]
fn every_solver_does_as_expected_in_one_run_and_in_three_shards() {
    let folder = Folder::new(&[]);
    let repository = shlex::try_quote(env!("CARGO_MANIFEST_DIR")).unwrap();
    let whole = folder.run(&repository);
    whole.exits(0).omits("warning");
    for wrong in ["ace-high.rs", "greedy.rs"] {
        assert!(whole.of(wrong, "verdict").contains("WA"));
    }

    let mut problems = whole.column("problem");
    problems.dedup();
    assert_eq!(
        problems.join(" "),
        "blackjack boxes guess-game guess-number guess-number-function mahjong mahjong-function \
         orbs orbs-function orbs-plan"
    );
    let is_same_solver = |one: &Row, other: &Row| {
        one["problem"] == other["problem"] && one["solver"] == other["solver"]
    };
    for rows in whole.rows.chunk_by(is_same_solver) {
        assert!(rows.len() >= 12, "{:?}", rows[0]);
    }

    // Running each TLE again alone, as the whole run has done, would only take time.
    let reports = run_shards(&folder, &format!("{repository} --reruns 0"), 3);
    let merged = folder.run(&format!("report {reports} --csv ojrun-report.csv"));
    assert_eq!(without_measurements(&merged.exits(0).rows), without_measurements(&whole.rows));
}
