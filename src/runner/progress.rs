//! The events that a run reports while it works.

use std::time::Duration;

use crate::model::{TestResult, TestRun};

/// Something that shows the progress of a run. Any worker may call it.
pub trait Progress: Send + Sync {
    fn show(&self, event: Event);
}

/// Shows nothing.
pub struct NoProgress;

impl Progress for NoProgress {
    fn show(&self, _: Event) {}
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Building {
        programs: usize,
    },
    /// Something is made once, so that later builds are faster.
    Precompiling(&'a str),
    Built {
        was_cached: bool,
    },
    Generating {
        cases: usize,
    },
    Generated {
        was_cached: bool,
    },
    /// The solvers of this problem are timed, to infer its time limit.
    Inferring {
        problem: &'a str,
        tests: usize,
    },
    Judging {
        tests: usize,
    },
    /// A test run has ended. These events come in any order.
    Finished {
        result: &'a TestResult,
        is_urgent: bool,
    },
    /// The next row of the report. These events come in the report's order.
    Row(TestRun<'a>, &'a TestResult),
    /// A round of timing begins.
    Timing {
        problem: &'a str,
        round: u32,
        spent: Duration,
        budget: Duration,
    },
    /// Work of unknown length.
    Activity(&'a str),
}
