//! Notices that a folder has several problems, when its solvers each pass other cases.
//!
//! Their failures are then withdrawn, and the run is incomplete. It does not pass, because two wrong
//! solvers of one problem may look the same.

use std::time::Duration;

use super::Cause;
use crate::discover::may_be_of_own_problem;
use crate::fs::{file_stem, shell_path};
use crate::judge::{self, Worker};
use crate::model::{Case, Problem, Solver, TestRun, Verdict};
use crate::runner::context::RunContext;
use crate::runner::programs::{BuiltPrograms, BuiltSolver};
use crate::runner::stored_cases::has_telling_answer;

/// With more cases than this for each solver, they are taken for the tests of one problem.
const MOST_CASES_EACH: usize = 10;
const MOST_RUNS: usize = 1000;
const LONGEST_RUN: Duration = Duration::from_secs(2);

/// The problems of one folder. There are at least two.
pub struct SeveralProblems<'a>(Vec<Part<'a>>);

/// The solvers of one of them.
struct Part<'a> {
    passes: Vec<Passes<'a>>,
}

/// A solver and the cases that it passes, of which there is at least one.
struct Passes<'a> {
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
        let has_own_name = |solver: &Solver| {
            solver.is_only_found && may_be_of_own_problem(&solver.name, &problem.folder)
        };
        let solvers = problem.solvers.len();
        let most_cases = (MOST_CASES_EACH * solvers).min(MOST_RUNS / solvers);
        if !problem.solvers.iter().any(has_own_name)
            || solvers < 2
            || !(2..=most_cases).contains(&problem.cases.len())
            || problem.has_judge()
            || problem.scoring.is_some()
        {
            return None;
        }
        let cases = Vec::from_iter(problem.cases.iter().filter(|case| has_telling_answer(case)));
        let mut worker = context.worker();
        let mut parts: Vec<Part> = Vec::new();
        for built in programs.solvers(problem) {
            let passes = Passes { solver: built.solver, cases: passed(&mut worker, built, &cases) };
            if passes.cases.len() == cases.len() || context.is_cancelled() {
                return None;
            }
            if !passes.cases.is_empty() {
                let is_linked =
                    |part: &mut Part| part.passes.iter().any(|one| one.is_linked_to(&passes));
                let linked = parts.extract_if(.., is_linked).flat_map(|part| part.passes);
                let mut all = Vec::from_iter(linked);
                all.push(passes);
                parts.push(Part { passes: all });
            }
        }
        let mut solvers = parts.iter().flat_map(|part| &part.passes).map(|passes| passes.solver);
        (parts.len() > 1 && solvers.any(has_own_name)).then_some(Self(parts))
    }

    /// The cause of a failure, unless the solver and the case belong together.
    pub fn cause(&self, test: TestRun) -> Option<Cause> {
        let is_solver = |passes: &&Passes| passes.solver.name == test.solver.name;
        let mut shown = None;
        for part in &self.0 {
            if let Some(own) = part.passes.iter().find(is_solver) {
                if part.has(test.case) {
                    return None;
                }
                shown = Some(own);
            }
        }
        let all = || self.0.iter().flat_map(|part| &part.passes);
        let Passes { solver, cases } =
            shown.or_else(|| all().find(|passes| passes.has(test.case))).or(all().next())?;
        let mut words = vec![shell_path(solver.program.path()?)];
        words.extend(cases.iter().map(|case| shell_path(&case.input)));
        let reason =
            "the solvers here pass different cases, so this one may be for another problem";
        Some(Cause::new(reason, format!("`ojrun {}` passes", words.join(" "))))
    }
}

impl Part<'_> {
    fn has(&self, case: &Case) -> bool {
        self.passes.iter().any(|passes| passes.has(case))
    }
}

impl Passes<'_> {
    fn has(&self, case: &Case) -> bool {
        self.cases.iter().any(|own| own.name == case.name)
    }

    /// Whether two solvers pass the same case, or have one name, as `sum.py` and `sum.c` do.
    fn is_linked_to(&self, other: &Self) -> bool {
        let stem = |solver: &Solver| file_stem(solver.name.as_ref());
        stem(self.solver) == stem(other.solver) || other.cases.iter().any(|case| self.has(case))
    }
}

fn passed<'a>(worker: &mut Worker, built: BuiltSolver, cases: &[&'a Case]) -> Vec<&'a Case> {
    let mut passed = Vec::new();
    for &case in cases {
        let test = built.on(case);
        let test = test.with_time_limit(test.time_limit().min(LONGEST_RUN));
        if judge::run_test(worker, test, built.programs).verdict == Verdict::Accepted {
            passed.push(case);
        }
    }
    passed
}
