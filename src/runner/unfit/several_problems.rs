//! Notices that a folder has several problems, when its solvers each pass other cases.
//!
//! Their failures are then withdrawn, and the run is incomplete. It does not pass, because two wrong
//! solvers of one problem may look the same.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use super::cause::Cause;
use crate::discover::{has_own_tests_folder, is_generic, may_be_of_own_problem};
use crate::fs::{file_stem, shell_path};
use crate::judge::Worker;
use crate::model::{Case, Problem, Solver, TestRun, Verdict};
use crate::runner::brief_runs::{LONGEST_SEARCH, can_tell_solvers_apart, run_briefly};
use crate::runner::context::RunContext;
use crate::runner::programs::{BuiltPrograms, BuiltSolver};

/// With more cases than this for each solver, they are taken for the tests of one problem.
const MOST_CASES_EACH: usize = 10;
const MOST_RUNS: usize = 1000;
/// The most inputs that a hint names.
const MOST_INPUTS: usize = 5;

/// The problems of one folder, each as a group of solvers. There are at least two.
pub struct SeveralProblems<'a>(Vec<Vec<Passer<'a>>>);

/// A solver and the cases that it passes, of which there is at least one.
struct Passer<'a> {
    solver: &'a Solver,
    cases: Vec<&'a Case>,
}

impl<'a> SeveralProblems<'a> {
    /// Runs the solvers, until one of them passes every case.
    pub fn find(
        context: &RunContext,
        programs: &'a BuiltPrograms,
        problem: &'a Problem,
    ) -> Option<Self> {
        let has_own_folder = |solver: &Solver| has_own_tests_folder(solver, problem);
        let has_own_name = |solver: &Solver| {
            solver.is_only_found
                && (may_be_of_own_problem(solver, problem) || has_own_folder(solver))
        };
        let solvers = problem.solvers.len();
        let mut most_cases = MOST_RUNS / solvers;
        if !problem.solvers.iter().any(has_own_folder) {
            most_cases = most_cases.min(MOST_CASES_EACH * solvers);
        }
        if solvers < 2
            || !(2..=most_cases).contains(&problem.cases.len())
            || problem.has_judge()
            || problem.scoring.is_some()
            || !problem.solvers.iter().any(has_own_name)
        {
            return None;
        }
        let cases =
            Vec::from_iter(problem.cases.iter().filter(|case| can_tell_solvers_apart(case)));
        let deadline = Instant::now() + LONGEST_SEARCH;
        let mut worker = context.worker();
        let solvers = programs.solvers(problem);
        let are_in_one_folder =
            cases.iter().all(|case| named_folder(case) == named_folder(cases[0]));
        if are_in_one_folder && pass_one_case_in_common(&mut worker, &solvers, &cases) {
            return None;
        }
        let mut groups: Vec<Vec<Passer>> = Vec::new();
        for built in solvers {
            if context.is_cancelled() || Instant::now() > deadline {
                return None;
            }
            let passed = cases.iter().copied().filter(|case| passes(&mut worker, built, case));
            let passed = without_chance_passes(passed.collect(), &cases);
            let passer = Passer { solver: built.solver, cases: passed };
            if passer.cases.len() == cases.len() {
                return None;
            }
            if !passer.cases.is_empty() {
                let is_linked =
                    |group: &mut Vec<Passer>| group.iter().any(|other| other.is_linked_to(&passer));
                let mut group = Vec::from_iter(groups.extract_if(.., is_linked).flatten());
                group.push(passer);
                groups.push(group);
            }
        }
        let has_named_passer = groups.iter().flatten().any(|passer| has_own_name(passer.solver));
        (groups.len() > 1 && has_named_passer).then_some(Self(groups))
    }

    /// The cause of a failure, unless the solver and the case belong together.
    pub fn cause(&self, test: TestRun) -> Option<Cause> {
        // The hint shows the solver with its own cases, or else the case with its own solver.
        let mut example = &self.0[0][0];
        if let Some(passer) = self.0.iter().flatten().find(|passer| passer.has(test.case)) {
            example = passer;
        }
        for group in &self.0 {
            if let Some(own) = group.iter().find(|passer| passer.solver.name == test.solver.name) {
                if group.iter().any(|passer| passer.has(test.case)) {
                    return None;
                }
                example = own;
            }
        }
        let mut words = vec![shell_path(example.solver.program.path()?)];
        words.extend(example.cases.iter().take(MOST_INPUTS).map(|case| shell_path(&case.input)));
        let reason =
            "the solvers here pass different cases, so this one may be for another problem";
        Some(Cause::new(reason, format!("`ojrun {}` passes", words.join(" "))))
    }
}

impl Passer<'_> {
    fn has(&self, case: &Case) -> bool {
        self.cases.iter().any(|own| own.name == case.name)
    }

    /// Whether two solvers pass the same case, or have one name, as `sum.py` and `sum.c` do.
    fn is_linked_to(&self, other: &Self) -> bool {
        let stem = |solver: &Solver| file_stem(solver.name.as_ref());
        stem(self.solver) == stem(other.solver) || other.cases.iter().any(|case| self.has(case))
    }
}

/// If a solver passes all the cases of one named folder, its passes in the folders where it also
/// fails are chance.
fn without_chance_passes<'a>(mut passed: Vec<&'a Case>, all: &[&'a Case]) -> Vec<&'a Case> {
    let mut with_failures = HashSet::new();
    for case in all {
        if passed.iter().all(|own| own.name != case.name) {
            with_failures.insert(named_folder(case));
        }
    }
    let is_in_passed_folder = |case: &&Case| !with_failures.contains(&named_folder(case));
    if passed.iter().any(is_in_passed_folder) {
        passed.retain(is_in_passed_folder);
    }
    passed
}

/// The nearest folder above a case that may be named after a problem.
fn named_folder(case: &Case) -> Option<&Path> {
    case.input.ancestors().skip(1).find(|above| !is_generic(above))
}

/// Whether all solvers pass the first case that the first one passes. That settles most problems in a few runs.
fn pass_one_case_in_common(worker: &mut Worker, solvers: &[BuiltSolver], cases: &[&Case]) -> bool {
    let [first, others @ ..] = solvers else { return true };
    let Some(case) = cases.iter().find(|case| passes(worker, *first, case)) else {
        return others.len() < 2;
    };
    others.iter().all(|&other| passes(worker, other, case))
}

fn passes(worker: &mut Worker, built: BuiltSolver, case: &Case) -> bool {
    run_briefly(worker, built, case).verdict == Verdict::Accepted
}
