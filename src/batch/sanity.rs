//! Tests that a checker or a reference solution must pass before it is trusted.

use super::{Batch, Entrant, Prepared};
use crate::judge::Judge;
use crate::model::{Case, Diagnostic, Job, Record, Verdict};
use crate::text::shown;

impl Entrant<'_> {
    /// A quick test before it is trusted, on the few smallest stored cases. A brute force may be too slow even there.
    pub fn wrong_on_small_case(self, judge: &mut Judge) -> Option<Record> {
        const CASES: usize = 3;
        let Self { problem, solver, programs } = self;
        let stored =
            problem.cases.iter().filter(|it| it.recipe.is_none() && it.answer.is_some()).take(1000);
        let mut cases: Vec<(u64, &Case)> =
            stored.filter_map(|it| Some((it.input.metadata().ok()?.len(), it))).collect();
        cases.sort_by_key(|it| it.0);
        let rows = cases
            .into_iter()
            .take(CASES)
            .map(|(_, case)| judge.judge(Job { problem, solver, case }, programs));
        rows.take_while(|it| it.verdict != Verdict::TimeLimit)
            .find(|it| it.verdict == Verdict::WrongAnswer)
    }
}

impl Batch<'_> {
    /// A script that merely happens to be called `check.py` would accept everything.
    pub(super) fn warn_of_lenient_checkers(&self, prepared: &Prepared) {
        let court = self.quiet_court();
        let mut judge = Judge::new(&court);
        let mut entrants: Vec<Entrant> = prepared.entrants().flatten().collect();
        entrants.dedup_by_key(|entrant| &entrant.problem.name);
        for Entrant { problem, solver, programs } in entrants {
            if let Some(checker) =
                problem.checker.as_ref().filter(|it| it.discovered && problem.interactor.is_none())
                && let Some((name, case)) =
                    checker.program.path().map(shown).zip(problem.cases.first())
                && judge.accepts_nonsense(Job { problem, solver, case }, programs).unwrap_or(false)
            {
                let text = format!(
                    "{name} accepts even nonsense; if it is no checker, use `--no-checker`"
                );
                self.note(&Diagnostic::warning(text));
            }
        }
    }
}
