//! Runs a test once more, to count its instructions. That run decides no verdict.

use std::mem;
use std::time::Duration;

use anyhow::{Result, bail};

use super::keep::KeepFolders;
use super::pass::TestPrograms;
use super::test_run::run_test;
use super::worker::{JudgeContext, Worker};
use crate::exec::{Counter, Profile};
use crate::model::{TestRun, WarmRuns};
use crate::text::problem_prefix;
use crate::units::GIB;

/// How many times as long a program may take under Valgrind, which also needs time to start.
const SLOWDOWN: u32 = 200;
const START_UP: Duration = Duration::from_secs(60);

/// The total cost of a test run that is known to pass, and each function's part of it.
pub fn count(
    worker: &mut Worker,
    mut test: TestRun,
    programs: TestPrograms,
    counter: &Counter,
) -> Result<(u64, Profile)> {
    test.limits.time = test.limits.time * SLOWDOWN + START_UP;
    test.limits.memory += GIB;
    let usual = worker.context;
    worker.context = JudgeContext {
        keep: KeepFolders::default(),
        wants_transcripts: false,
        warm: usual.warm.min(WarmRuns::Helpers),
        ..usual
    };
    worker.solver_runner.counter = Some(counter.clone());
    let result = run_test(worker, test, programs);
    worker.solver_runner.counter = None;
    worker.context = usual;
    if result.has_finished()
        && let Some(total) = result.usage.as_ref().and_then(|usage| usage.instructions)
    {
        return Ok((total, mem::take(&mut worker.solver_runner.profile)));
    }
    let mut cause = if result.has_finished() {
        "it left no count".into()
    } else {
        format!("it got {}: {}", result.verdict, result.message)
    };
    if let Counter::Valgrind(_) = counter {
        cause.insert_str(0, "under Valgrind, ");
        if result.usage.is_some_and(|usage| usage.exit == "SIGILL") {
            cause += "; Valgrind lacks some instructions, such as those of AVX-512";
        }
    }
    let name = problem_prefix(&result.problem) + &result.solver;
    bail!("cannot count the instructions of {name} on case {}: {cause}", result.case)
}
