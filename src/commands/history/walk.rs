//! Builds the solvers at every commit of the range, and judges those that have changed.

use std::collections::HashMap;

use anyhow::{Result, anyhow};

use super::snapshot::{CommitRange, Snapshot};
use crate::analysis::SolverSummary;
use crate::analysis::history::{CaseOutcome, Version};
use crate::build::{BuildError, Runnable};
use crate::cache::{Cache, Fingerprint, Inputs};
use crate::judge::TestPrograms;
use crate::model::{Commit, Diagnostic, Problem, Program, Solver, TestResult, Verdict};
use crate::runner::{self, BuiltPrograms, BuiltSolver, Plan, RunContext, Schedule};
use crate::text::{listed, problem_prefix};

/// How often a new failure must repeat before a commit is named for it.
const REPEATS: usize = 3;

/// One of today's solvers, with its versions so far.
pub struct Timeline<'a> {
    pub problem: &'a Problem,
    pub solver: &'a Solver,
    pub versions: Vec<Version>,
    /// The results of each version. One that was not built has none.
    pub results: Vec<Vec<TestResult>>,
    /// What the last version depends on, if that is known.
    last: Option<Dependencies>,
}

struct Dependencies {
    method: Fingerprint,
    built: Fingerprint,
    of_build: Option<Inputs>,
    of_runs: Inputs,
}

pub fn judge_all<'a>(range: &CommitRange<'a>) -> Result<Vec<Timeline<'a>>> {
    let mut timelines = Vec::new();
    for (problem, solver) in Plan::new(&range.today.problems).solvers() {
        timelines.push(Timeline {
            problem,
            solver,
            versions: Vec::new(),
            results: Vec::new(),
            last: None,
        });
    }
    let count = range.commits.len();
    for (commit, _) in &range.commits {
        let done = commit.number + 1;
        range.context.show_activity(&format!("judging commit {done} of {count}"));
        let judged = judge_commit(range, commit, &mut timelines);
        if range.context.is_cancelled() {
            break;
        }
        judged?;
    }
    Ok(timelines)
}

fn judge_commit(range: &CommitRange, commit: &Commit, timelines: &mut [Timeline]) -> Result<()> {
    let snapshot = range.snapshot(commit.number)?;
    let programs = snapshot.build_all();
    let mut changed = Vec::new();
    for timeline in timelines {
        if range.context.is_cancelled() {
            return Ok(());
        }
        if let Some(program) = timeline.changed_program(range, &snapshot, &programs, commit) {
            changed.push((timeline, program));
        }
    }

    let mut old_programs = HashMap::new();
    for (timeline, program) in &changed {
        old_programs.insert((&timeline.problem.name, &timeline.solver.name), *program);
    }
    let mut problems = Vec::new();
    for problem in &range.today.problems {
        let old = |solver: &Solver| {
            let program = *old_programs.get(&(&problem.name, &solver.name))?;
            Some(Solver { program: program.clone(), ..solver.clone() })
        };
        let solvers = Vec::from_iter(problem.solvers.iter().filter_map(old));
        if !solvers.is_empty() {
            problems.push(Problem { solvers, ..problem.clone() });
        }
    }
    let mut prepared = range.today.for_problems(problems);
    prepared.programs.add(programs);
    let results = runner::run(&snapshot.context, &prepared, Schedule::default());
    if range.context.is_cancelled() {
        return Ok(());
    }
    for ((timeline, program), summary) in changed.into_iter().zip(SolverSummary::all(&results)) {
        let runnable = prepared.programs.require(program)?;
        snapshot.ensure_it_ran_as_it_was(runnable)?;
        timeline.last = Dependencies::of(runnable);
        if let Ok(current) = range.today.programs.solver(timeline.problem, timeline.solver)
            && let Err(cause) = snapshot.ensure_nothing_was_missed(
                range.context,
                current,
                runnable,
                &summary.results,
            )
        {
            let name = problem_prefix(&timeline.problem.name) + &timeline.solver.name;
            let text = format!("{name} cannot be run as it was: {cause}");
            range.context.diagnostics.add(Diagnostic::skipped(text));
            timeline.add(commit, Err(cause.to_string()));
            continue;
        }
        timeline.add(commit, Ok(summary.results.to_vec()));
        if let Ok(programs) = prepared.programs.with_helpers(timeline.problem, runnable) {
            range
                .context
                .diagnostics
                .extend(timeline.confirm_failures(&snapshot.context, programs));
        }
    }
    Ok(())
}

impl Timeline<'_> {
    /// The solver's program at this commit, if it is built and is a new version.
    fn changed_program<'s>(
        &mut self,
        range: &CommitRange,
        snapshot: &'s Snapshot,
        programs: &BuiltPrograms,
        commit: &Commit,
    ) -> Option<&'s Program> {
        let cause = match snapshot.program(self.problem, self.solver) {
            Ok(None) if self.versions.is_empty() => return None,
            Ok(None) => "it does not exist".into(),
            Err(cause) => cause,
            Ok(Some(program)) => match programs.get(program) {
                Ok(runnable) => {
                    let is_same =
                        |last: &Dependencies| last.are_those_of(runnable, snapshot.context.cache());
                    return (!self.last.as_ref().is_some_and(is_same)).then_some(program);
                }
                Err(BuildError::Rejected { message, .. }) => message.clone(),
                // That says nothing about the commit, so the range is not measured.
                Err(error) => {
                    let name = problem_prefix(&self.problem.name) + &self.solver.name;
                    let text = format!("{name} cannot be built: {error}");
                    range.context.diagnostics.add(match error {
                        BuildError::Missing(_) => Diagnostic::skipped(text),
                        _ => Diagnostic::error(&anyhow!(text)),
                    });
                    error.to_string()
                }
            },
        };
        self.last = None;
        self.add(commit, Err(cause));
        None
    }

    /// Runs the last version again on the cases that it is the first to fail. A failure that does
    /// not repeat may be older than this version, so it gets a warning and breaks nothing.
    fn confirm_failures(
        &mut self,
        context: &RunContext,
        programs: TestPrograms,
    ) -> Option<Diagnostic> {
        let built = BuiltSolver { problem: self.problem, solver: self.solver, programs };
        let (last, earlier) = self.versions.split_last_mut()?;
        let before = earlier.iter().rfind(|version| version.outcomes.is_ok())?;
        let outcomes = last.outcomes.as_mut().ok()?;
        let mut cases = before.finished_cases();
        // A time near the limit has had its second run already.
        cases.retain(|&case| {
            matches!(
                outcomes[case],
                CaseOutcome::Failed(Verdict::WrongAnswer | Verdict::RuntimeError)
            )
        });
        let passes = context.map(&cases, |worker, &case| {
            (0..REPEATS).any(|_| built.run(worker, &built.problem.cases[case]).verdict.is_clean())
        });
        let mut names = Vec::new();
        for (case, passes) in cases.into_iter().zip(passes) {
            if passes {
                outcomes[case] = CaseOutcome::Other;
                names.push(&built.problem.cases[case].name);
            }
        }
        if names.is_empty() {
            return None;
        }
        Some(Diagnostic::warning(format!(
            "{}{} at {} fails only in some runs, on these cases: {}",
            problem_prefix(&built.problem.name),
            built.solver.name,
            last.commit.short_hash(),
            listed(names)
        )))
    }

    fn add(&mut self, commit: &Commit, results: Result<Vec<TestResult>, String>) {
        let outcome = |result: &TestResult| match result.verdict {
            verdict if result.is_unexpected() => CaseOutcome::Failed(verdict),
            _ if result.has_finished() => CaseOutcome::Passed,
            _ => CaseOutcome::Other,
        };
        let outcomes = match &results {
            Ok(results) => Ok(results.iter().map(outcome).collect()),
            Err(cause) => Err(cause.clone()),
        };
        self.versions.push(Version { commit: commit.clone(), outcomes });
        self.results.push(results.unwrap_or_default());
    }
}

impl Dependencies {
    fn of(judged: &Runnable) -> Option<Self> {
        Some(Self {
            method: judged.method,
            built: judged.fingerprint(),
            of_build: judged.build_inputs(),
            of_runs: judged.run_inputs.all()?,
        })
    }

    /// Whether a program of another commit is built alike, and would read the same files.
    fn are_those_of(&self, other: &Runnable, cache: &Cache) -> bool {
        let is_built_alike = self.built == other.fingerprint()
            || (self.method == other.method
                && self.of_build.as_ref().is_some_and(|inputs| inputs.are_current(cache)));
        is_built_alike && self.of_runs.are_current(cache)
    }
}
