//! Builds the solvers at every commit of the range, and judges those that have changed.

use std::collections::HashMap;

use anyhow::{Result, anyhow};

use super::snapshot::{Range, Snapshot};
use crate::analysis::SolverSummary;
use crate::analysis::history::{CaseOutcome, Version};
use crate::build::{BuildError, Runnable};
use crate::cache::{Cache, Fingerprint, Inputs};
use crate::commands::terminal::Terminal;
use crate::model::{Commit, Diagnostic, Problem, Program, Solver, TestResult};
use crate::runner::{self, BuiltPrograms, Plan, Schedule};
use crate::text::problem_prefix;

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

pub fn judge_all<'a>(range: &Range<'a>, terminal: &Terminal) -> Result<Vec<Timeline<'a>>> {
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
        // A log gets a line for each tenth of the range.
        if done * 10 / count > commit.number * 10 / count {
            terminal.live.log_progress(&format!("[{done}/{count}] commits judged\n"));
        }
    }
    Ok(timelines)
}

fn judge_commit(range: &Range, commit: &Commit, timelines: &mut [Timeline]) -> Result<()> {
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
        timeline.add(commit, Ok(summary.results.to_vec()));
    }
    Ok(())
}

impl Timeline<'_> {
    /// The solver's program at this commit, if it is built and is a new version.
    fn changed_program<'s>(
        &mut self,
        range: &Range,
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

    fn add(&mut self, commit: &Commit, results: Result<Vec<TestResult>, String>) {
        let outcome = |result: &TestResult| match result.verdict {
            verdict if result.is_unexpected() => CaseOutcome::Failed(verdict),
            _ if result.has_finished() => CaseOutcome::Finished,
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
