//! Expects `TLE` of a brute force that is judged beside a real solver.

use std::path::Path;

use crate::config::Config;
use crate::discover::conventions::{BRUTE_WORDS, name_words};
use crate::discover::scan::Tree;
use crate::discover::select::{NamedSolver, Selection};
use crate::formats::ProblemSpec;
use crate::model::{Diagnostic, Expectation, Problem, Solver, Verdict};
use crate::text::problem_prefix;

/// A word for a brute force that excuses no `TLE`, because it also stands for Bellman-Ford.
const AMBIGUOUS_WORD: &str = "bf";

/// Allows `TLE` for the solvers that are named like a brute force, unless a package or
/// `problem.toml` says what is expected of them, or they are other people's.
pub fn expect_slow_brutes(
    tree: &Tree,
    spec: &ProblemSpec,
    config: Option<&Config>,
    selection: &Selection,
    problem: &mut Problem,
) {
    let are_others =
        selection.named_solvers.iter().any(|solver| matches!(solver, NamedSolver::InFolder(_)));
    if spec.declares_solvers || are_others || problem.solvers.len() < 2 {
        return;
    }
    // `naive_bayes.py` is no brute force for the problem `naive-bayes`.
    let mut problem_words = name_words(&problem.folder);
    problem_words.extend(name_words(Path::new(&problem.name)));
    let is_brute = |solver: &Solver| {
        let words = solver.program.path().map(name_words).unwrap_or_default();
        words
            .iter()
            .filter(|word| *word != AMBIGUOUS_WORD)
            .any(|word| BRUTE_WORDS.contains(&word.as_str()) && !problem_words.contains(word))
    };
    let is_declared = |name: &str| {
        let Some(config) = config else { return false };
        let has_verdicts = config.solvers.get(name).is_some_and(|table| !table.expect.is_empty());
        has_verdicts
            || config.reference.as_ref().is_some_and(|reference| reference.get_ref() == name)
    };
    if !problem
        .solvers
        .iter()
        .any(|solver| !is_brute(solver) && !solver.expectation.allows_failure())
    {
        return;
    }
    for solver in &mut problem.solvers {
        if is_brute(solver)
            && solver.expectation == Expectation::default()
            && !is_declared(&solver.name)
        {
            solver.expectation = Expectation::new(&[], &[Verdict::TimeLimit]);
            solver.is_presumed_slow = true;
            let text = format!(
                "{}{} is named like a brute force, so its TLE is expected",
                problem_prefix(&problem.name),
                solver.name
            );
            tree.log.report(&problem.folder, Diagnostic::info(text));
        }
    }
}
