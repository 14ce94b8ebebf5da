//! Judges the samples of a plan in batches, so that neither memory nor the disk fills up.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;

use super::batch::Batch;
use super::plan::EvalPlan;
use super::programs::Programs;
use super::syntax;
use crate::build::BuildRunners;
use crate::cache::Fingerprint;
use crate::commands::origin;
use crate::commands::stages;
use crate::commands::terminal::Terminal;
use crate::exec::inherited_environment;
use crate::model::{
    Case, Diagnostic, Expectation, Problem, Program, Results, SkipCause, Solver, TestResult,
    TestRun, Verdict,
};
use crate::report::{Verbosity, failure};
use crate::runner::samples::{ALL_CASES, SampleJudge, SampleRun};
use crate::runner::{self, Event, RunContext};

/// The number of samples in a batch: this many for each worker, within the bounds.
const SAMPLES_PER_WORKER: usize = 64;
const FEWEST_SAMPLES: usize = 256;
const MOST_SAMPLES: usize = 1024;
/// The number of samples with `JE` that are shown without `--verbose`.
const MOST_ERRORS_SHOWN: usize = 8;

struct Judging<'a> {
    plan: &'a EvalPlan,
    context: &'a RunContext,
    terminal: &'a Terminal,
    judge: SampleJudge<'a>,
    programs: Programs,
    /// The fingerprint of the toolchain, and of the variables that samples get.
    machine: Fingerprint,
}

/// Judges every sample of the plan. The results are in the plan's order.
pub fn judge_all(plan: &EvalPlan, context: &RunContext, terminal: &Terminal) -> Result<Results> {
    let total = plan.data.samples.len();
    let toolchain =
        context.builder.toolchain(&mut BuildRunners::new(&context.host), &plan.language)?;
    let judging = Judging {
        plan,
        context,
        terminal,
        judge: SampleJudge::new(context, total),
        programs: Programs::new(&context.host, plan.language.clone())?,
        machine: Fingerprint::of((toolchain, inherited_environment(context.host.sandbox))),
    };
    // Each batch starts its interpreters anew, and Python leaves no builds on the disk.
    let fewest = if judging.programs.is_python() { MOST_SAMPLES } else { FEWEST_SAMPLES };
    let size = (context.pool.width() * SAMPLES_PER_WORKER).clamp(fewest, MOST_SAMPLES);
    let origin = origin::now(Some(&plan.id), None);
    let mut results = Results::default();
    let mut errors = 0;
    context.progress.show(Event::Judging { tests: total });
    while results.len() < total {
        let start = results.len();
        for mut result in judging.judge_batch(start..total.min(start + size))? {
            origin::set(&mut result, &origin);
            judging.show(&result, &mut errors);
            results.push(vec![result]);
        }
    }
    Ok(results)
}

impl Judging<'_> {
    /// Judges the samples at these positions in the plan, or as many of the first as fit a batch.
    fn judge_batch(&self, positions: Range<usize>) -> Result<Vec<TestResult>> {
        let samples = &self.plan.data.samples;
        let mut results = BTreeMap::new();
        let mut add = |index: usize, result: TestResult| {
            self.context.progress.show(Event::Finished { result: &result, is_urgent: false });
            results.insert(index, result);
        };
        let mut batch = Batch::new(self.plan, &self.programs, self.context.host.folder()?);
        let positions = Vec::from_iter(positions);
        for of_problem in positions.chunk_by(|&a, &b| samples[a].problem == samples[b].problem) {
            let mut to_run = Vec::new();
            for &index in of_problem {
                match self.judge.earlier_result(self.fingerprint(index)) {
                    Some(result) => add(index, result),
                    None if self.context.is_cancelled() => {
                        let result =
                            self.not_run(index, Verdict::Skipped, "the run was interrupted");
                        add(index, TestResult { skip_cause: Some(SkipCause::Interrupt), ..result });
                    }
                    None => to_run.push(index),
                }
            }
            if !to_run.is_empty()
                && let Err(error) = batch.add(&to_run)
            {
                self.context.diagnostics.add(Diagnostic::error(&error));
                for index in to_run {
                    add(index, self.not_run(index, Verdict::JudgeError, &format!("{error:#}")));
                }
            }
            if batch.is_full() {
                break;
            }
        }
        if !batch.problems.is_empty() {
            let judged = self.run(&mut batch)?;
            results.extend(batch.indexes.iter().copied().zip(judged));
        }
        Ok(results.into_values().collect())
    }

    /// Builds and runs the samples of a batch.
    fn run(&self, batch: &mut Batch) -> Result<Vec<TestResult>> {
        let data = &self.plan.data;
        // As cases, the two files are unreadable even if they lie among the interpreter's files.
        let data_files = Case {
            input: data.problems_file.path.clone(),
            answer: Some(data.samples_file.path.clone()),
            ..Case::default()
        };
        let mut protected = batch.problems.clone();
        protected[0].unselected.push(data_files);
        let context =
            self.context.with_builds_in(&batch.folder.path().join("cache"), &protected)?;
        // With `--cold`, no two samples share an interpreter.
        if context.host.allows_warm {
            syntax::skip_builds_of_valid_samples(&context, &mut batch.problems);
        }
        let programs = runner::build_all(&context, &batch.problems);

        let mut runs = Vec::new();
        for problem in &batch.problems {
            for solver in &problem.solvers {
                let index = batch.indexes[runs.len()];
                runs.push(SampleRun {
                    problem,
                    solver,
                    index,
                    fingerprint: self.fingerprint(index),
                });
            }
        }
        let results = context.map(&runs, |worker, &run| {
            let result = self.judge.judge(worker, &programs, run, |result| {
                self.programs.tidy(result, batch.folder.path());
                self.locate_error(run.index, result);
            });
            self.context.progress.show(Event::Finished { result: &result, is_urgent: false });
            result
        });
        stages::check_files(&context);
        Ok(results)
    }

    fn fingerprint(&self, index: usize) -> Fingerprint {
        Fingerprint::of((self.machine, self.plan.fingerprint(&self.plan.data.samples[index])))
    }

    /// Adds the problem's line to the message of a sample that could not be judged.
    fn locate_error(&self, index: usize, result: &mut TestResult) {
        let data = &self.plan.data;
        if result.verdict == Verdict::JudgeError {
            let place = data.problems[data.samples[index].problem].place;
            result.message += &format!(" ({})", data.problems_file.at(place));
        }
    }

    /// The result of a sample whose files were never written.
    fn not_run(&self, index: usize, verdict: Verdict, message: &str) -> TestResult {
        let EvalPlan { data, settings, .. } = self.plan;
        let sample = &data.samples[index];
        let name = data.problems[sample.problem].id.clone();
        let problem = Problem { name, settings: settings.clone(), ..Problem::default() };
        let solver = Solver::new(sample.number.to_string(), Program::Executable(PathBuf::new()));
        let case = Case { name: ALL_CASES.into(), ..Case::default() };
        let result = TestResult::new(TestRun::new(&problem, &solver, &case), verdict, message);
        TestResult { expected: Expectation::anything(), ..result }
    }

    /// Shows every failure with `--verbose`, and otherwise the first few that are not the samples'.
    fn show(&self, result: &TestResult, errors: &mut usize) {
        // The `JE` of a sample that never ran has been shown as a diagnostic.
        let is_new_error = result.verdict == Verdict::JudgeError && result.usage.is_some();
        if is_new_error {
            *errors += 1;
        }
        if self.terminal.live.verbosity == Verbosity::Verbose {
            if !matches!(result.verdict, Verdict::Accepted | Verdict::Skipped) {
                // Otherwise every failure would be marked as expected.
                let result = &TestResult { expected: Expectation::default(), ..result.clone() };
                self.terminal.print(&failure::in_full(result));
            }
        } else if is_new_error && *errors <= MOST_ERRORS_SHOWN {
            self.terminal.print(&failure::headline(result));
        }
    }
}
