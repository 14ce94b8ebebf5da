//! The test that a checker or an interactor must pass if it was found by its name alone.
//!
//! A script that happens to be called `check.py` may accept everything, or print its verdict and
//! always exit 0. So it is shown wrong outputs first, and is used only if it rejects them.

mod prober;
mod wrong_outputs;

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};

use super::prepare::Built;
use super::sanity::size_of_case;
use super::{Batch, BuiltSolver, Prepared};
use crate::fs::{shell_path, shown};
use crate::judge::{Judge, Programs, SAYS_WRONG};
use crate::model::{Case, Checker, Diagnostic, Problem, Program, TestRun, Verdict};
use crate::text::problem_prefix;

const NONSENSE: &str = "?nonsense?";
/// The checker sees this many of the smallest cases, chosen among this many of the first.
const MOST_CASES: usize = 5;
const MOST_CANDIDATES: usize = 1000;

/// By the problem's number, why its checker or interactor is not used.
pub type CheckerFaults = HashMap<usize, String>;

impl Batch<'_> {
    /// Tests the checker or the interactor of each problem, and reports those that fail.
    pub(super) fn test_checkers(&self, prepared: &Prepared) -> CheckerFaults {
        let entrants: Vec<BuiltSolver> = prepared.entrants().flatten().collect();
        let mut groups: Vec<&[BuiltSolver]> =
            entrants.chunk_by(|one, next| std::ptr::eq(one.problem, next.problem)).collect();
        groups.retain(|group| suspect(group[0]).is_some());
        let court = self.quiet_court();
        let errors: Vec<OnceLock<anyhow::Error>> = groups.iter().map(|_| OnceLock::new()).collect();
        let nonsense_solver = self.nonsense_solver(&entrants);
        self.pool.for_each(
            groups.len(),
            || Judge::new(&court),
            |judge, index| {
                let cases = self.cases_for_checker_test(groups[index][0].problem);
                let test = CheckerTest { batch: self, entrants: groups[index], cases: &cases };
                if let Err(error) = test.run(judge, nonsense_solver.as_ref()) {
                    errors[index].get_or_init(|| error);
                }
            },
        );

        let mut faults = CheckerFaults::new();
        for (group, error) in groups.iter().zip(errors) {
            let Some(error) = error.into_inner() else { continue };
            if !self.host.cancel.is_requested() {
                self.note(&Diagnostic::error(&error));
            }
            let (problem, role) = (group[0].problem, role(group[0]));
            let number = prepared.problems.iter().position(|other| std::ptr::eq(other, problem));
            let fault = format!("the {role} that was found by its name is not trusted");
            faults.extend(number.map(|number| (number, fault)));
        }
        faults
    }

    /// The same test on cases that are not the problem's own. The entrants are of one problem.
    pub fn test_checker_on(&self, entrants: &[BuiltSolver], cases: &[&Case]) -> Result<()> {
        let court = self.quiet_court();
        let test = CheckerTest { batch: self, entrants, cases };
        test.run(&mut Judge::new(&court), self.nonsense_solver(entrants).as_ref())
    }

    /// The smallest cases whose files exist, those with answers first. Cases that the run leaves
    /// out count too, so that `--case` and `--shard` do not change the result.
    pub fn cases_for_checker_test<'p>(&self, problem: &'p Problem) -> Vec<&'p Case> {
        let mut cases: Vec<&Case> =
            problem.all_cases().filter(|case| self.has_files(case)).collect();
        if cases.len() > MOST_CANDIDATES {
            cases.select_nth_unstable_by_key(MOST_CANDIDATES, |case| &case.name);
            cases.truncate(MOST_CANDIDATES);
        }
        cases.sort_by_cached_key(|case| (case.answer.is_none(), size_of_case(case), &case.name));
        cases.truncate(MOST_CASES);
        cases
    }

    /// Whether the case is stored, or its files have been made.
    fn has_files(&self, case: &Case) -> bool {
        let Some(recipe) = &case.recipe else { return true };
        case.error.is_none()
            && (recipe.input.is_none() || self.cache().holds(&case.input))
            && (recipe.answer.is_none() || case.answer.is_some())
    }

    /// A solver that prints nonsense, if some interactor has to be tested.
    fn nonsense_solver(&self, entrants: &[BuiltSolver]) -> Option<Built> {
        entrants.iter().find(|&&entrant| {
            entrant.programs.interactor.is_some() && suspect(entrant).is_some()
        })?;
        let words = vec!["echo".into(), NONSENSE.into()];
        self.build_each(&[&Program::Command { line: words.join(" "), words }]).pop()
    }
}

/// The interactor or else the checker of the entrant's problem, if it was found by its name.
fn suspect(entrant: BuiltSolver<'_>) -> Option<&Checker> {
    let problem = entrant.problem;
    problem.interactor.iter().chain(&problem.checker).find(|program| program.discovered)
}

fn role(entrant: BuiltSolver) -> &'static str {
    match &entrant.problem.interactor {
        Some(interactor) if interactor.discovered => "interactor",
        _ => "checker",
    }
}

/// The test of one problem's checker or interactor.
struct CheckerTest<'a> {
    batch: &'a Batch<'a>,
    entrants: &'a [BuiltSolver<'a>],
    cases: &'a [&'a Case],
}

impl CheckerTest<'_> {
    fn run(&self, judge: &mut Judge, nonsense_solver: Option<&Built>) -> Result<()> {
        let (Some(&entrant), Some(&case)) = (self.entrants.first(), self.cases.first()) else {
            return Ok(());
        };
        let Some(path) = suspect(entrant).and_then(|suspect| suspect.program.path()) else {
            return Ok(());
        };
        let result = match nonsense_solver.filter(|_| entrant.programs.interactor.is_some()) {
            Some(solver) => test_interactor(judge, entrant, case, solver),
            None => prober::test_checker(self, judge),
        };
        result.map_err(|cause| {
            let (role, word) = (role(entrant), shell_path(path));
            let other_way = match role {
                "checker" => "compare with the answers with `--no-checker`",
                _ => "rename it if it is no interactor",
            };
            anyhow!(
                "{}{} is not used as the {role}: {cause:#}. Correct it, trust it with \
                 `--{role} {word}` or the `{role}` key in problem.toml, or {other_way}",
                problem_prefix(&entrant.problem.name),
                shown(path)
            )
        })
    }
}

/// Nothing tells which moves are well-formed, so an interactor only has to refuse nonsense.
fn test_interactor(
    judge: &mut Judge,
    entrant: BuiltSolver,
    case: &Case,
    solver: &Built,
) -> Result<()> {
    let solver = solver.as_ref().map_err(|failure| anyhow!("it cannot be tested: {failure}"))?;
    let job = TestRun { problem: entrant.problem, solver: entrant.solver, case };
    let row = judge.judge(job, Programs { solver, ..entrant.programs });
    judge.notes.clear();
    ensure!(
        row.verdict != Verdict::Accepted || row.score == Some(0.0),
        "it accepts even nonsense on case {}",
        case.name
    );
    ensure!(!row.message.contains(SAYS_WRONG), "on case {}, {}", case.name, row.message);
    Ok(())
}
