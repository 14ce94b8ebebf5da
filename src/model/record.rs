use std::time::Duration;

use super::{Execution, Expectation, Job, Verdict};

/// One row of a report.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub problem: String,
    pub solver: String,
    pub case: String,
    pub verdict: Verdict,
    /// `None` when the solver did not run.
    pub usage: Option<Usage>,
    pub score: Option<f64>,
    /// One printable line.
    pub message: String,
    pub expected: Expectation,
    pub time_limit: Duration,
    pub input_bytes: Option<u64>,
    /// Whether the run covered every case of the problem. Only then is a failure demanded.
    pub all_cases: bool,
    pub skip_cause: Option<SkipCause>,
    pub detail: Option<Box<Detail>>,
}

impl Record {
    pub fn new(job: Job, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            problem: job.problem.name.clone(),
            solver: job.solver.name.clone(),
            case: job.case.name.clone(),
            verdict,
            usage: None,
            score: None,
            message: message.into(),
            expected: job.solver.expectation,
            time_limit: job.problem.settings.time_limit,
            input_bytes: None,
            all_cases: job.problem.unselected.is_empty(),
            skip_cause: None,
            detail: None,
        }
    }

    pub fn skipped(job: Job, cause: SkipCause, message: impl Into<String>) -> Self {
        Self { skip_cause: Some(cause), ..Self::new(job, Verdict::Skipped, message) }
    }

    /// Whether the solver failed in a way that was not foreseen.
    pub fn is_unexpected(&self) -> bool {
        self.expected.is_broken_by(self.verdict)
    }

    pub fn append_message(&mut self, more: &str) {
        if !self.message.is_empty() {
            self.message.push_str("; ");
        }
        self.message.push_str(more);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// A code, or a signal's name.
    pub exit: String,
}

impl From<&Execution> for Usage {
    fn from(run: &Execution) -> Self {
        Self { cpu: run.cpu, wall: run.wall, memory: run.memory, exit: run.exit.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipCause {
    Toolchain,
    FailFast,
    Interrupt,
}

impl SkipCause {
    pub fn code(self) -> &'static str {
        match self {
            Self::Toolchain => "toolchain",
            Self::FailFast => "fail-fast",
            Self::Interrupt => "interrupt",
        }
    }
}

/// What helps a person to understand a failure. Every line is printable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    pub input: Vec<String>,
    pub diff: Vec<DiffLine>,
    /// The solver's standard error, or the compiler's.
    pub stderr: Vec<String>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiffLine {
    /// ` ` for a line in both, `-` for the answer's, `+` for the output's.
    pub sign: char,
    pub number: u64,
    pub text: String,
}
