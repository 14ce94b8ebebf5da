use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Execution, Expectation, TestKey, TestRun, Verdict};

/// One row of a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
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
    /// `None` only in a stored report that has lost the column.
    pub time_limit: Option<Duration>,
    pub input_bytes: Option<u64>,
    pub coverage: Coverage,
    pub skip_cause: Option<SkipCause>,
    /// How it stands to a baseline or a revision, in a run that had one.
    pub change: Option<Change>,
    /// In a problem with scores, those of its group and of the solver.
    pub points: Option<Arc<Points>>,
    /// On a solver's first row, how it fell short of demands that `expected` cannot hold.
    pub unmet: Option<String>,
    /// Whether the solver had its debug build.
    pub is_debug: bool,
    /// Whether it was taken from an earlier run.
    pub is_reused: bool,
    pub origin: Option<Arc<Origin>>,
    pub detail: Option<Box<Detail>>,
}

impl TestResult {
    pub fn new(job: TestRun, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            problem: job.problem.name.clone(),
            solver: job.solver.name.clone(),
            case: job.case.name.clone(),
            verdict,
            usage: None,
            score: None,
            message: message.into(),
            expected: job.solver.expectation_on(&job.case.name),
            time_limit: Some(job.time_limit()),
            input_bytes: None,
            coverage: job.problem.coverage(),
            skip_cause: None,
            change: None,
            points: None,
            unmet: None,
            is_debug: job.problem.settings.is_debug,
            is_reused: false,
            origin: None,
            detail: None,
        }
    }

    pub fn skipped(job: TestRun, cause: SkipCause, message: impl Into<String>) -> Self {
        Self { skip_cause: Some(cause), ..Self::new(job, Verdict::Skipped, message) }
    }

    pub fn key(&self) -> TestKey<&str> {
        TestKey { problem: &self.problem, solver: &self.solver, case: &self.case }
    }

    /// Whether the solver failed in a way that was neither foreseen nor known.
    pub fn is_unexpected(&self) -> bool {
        self.expected.is_violated_by(self.verdict) && self.change != Some(Change::KnownFailure)
    }

    /// Whether it says something about the solver, or was left out as it could add nothing.
    pub fn is_settled(&self) -> bool {
        self.verdict.is_decided() || self.skip_cause == Some(SkipCause::EarlierFailure)
    }

    pub fn append_message(&mut self, more: &str) {
        if !self.message.is_empty() {
            self.message.push_str("; ");
        }
        self.message.push_str(more);
    }
}

/// How many of its problem's cases a run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    /// Only then is a failure demanded.
    All,
    Some,
    /// All, together with the other shards.
    Shard,
}

impl Coverage {
    pub const ALL: [Self; 3] = [Self::All, Self::Some, Self::Shard];

    pub fn code(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Some => "some",
            Self::Shard => "shard",
        }
    }
}

/// A score is `None` where a case that it rests on has no verdict, and a bound where there is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub group: String,
    pub group_score: Option<f64>,
    pub group_max: Option<f64>,
    pub total_score: Option<f64>,
    pub total_max: Option<f64>,
    /// The most that the row's own case can earn.
    pub score_max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent asleep. Reports do not store it, so for their rows it is all that is not `cpu`.
    pub idle: Duration,
    pub memory: u64,
    /// A code, or a signal's name.
    pub exit: String,
}

impl From<&Execution> for Usage {
    fn from(run: &Execution) -> Self {
        Self {
            cpu: run.cpu,
            wall: run.wall,
            idle: run.idle,
            memory: run.memory,
            exit: run.exit.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkipCause {
    Toolchain,
    FailFast,
    Interrupt,
    /// The solver was expected to fail, and had.
    EarlierFailure,
}

impl SkipCause {
    pub const ALL: [Self; 4] =
        [Self::Toolchain, Self::FailFast, Self::Interrupt, Self::EarlierFailure];

    pub fn code(self) -> &'static str {
        match self {
            Self::Toolchain => "toolchain",
            Self::FailFast => "fail-fast",
            Self::Interrupt => "interrupt",
            Self::EarlierFailure => "earlier-failure",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Change {
    NewFailure,
    KnownFailure,
    Fixed,
    New,
    Same,
}

impl Change {
    pub const ALL: [Self; 5] =
        [Self::NewFailure, Self::KnownFailure, Self::Fixed, Self::New, Self::Same];

    /// `before` is the same row of the earlier run. A failure is known only if it was one there too,
    /// and not the verdict that the solver was expected to get.
    pub fn of(record: &TestResult, before: Option<&TestResult>) -> Self {
        let is_unexpected = |row: &TestResult| row.expected.is_violated_by(row.verdict);
        if is_unexpected(record) {
            return if before.is_some_and(is_unexpected) {
                Self::KnownFailure
            } else {
                Self::NewFailure
            };
        }
        match before {
            None => Self::New,
            Some(before) if before.verdict.is_failure() && record.verdict == Verdict::Accepted => {
                Self::Fixed
            }
            Some(_) => Self::Same,
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::NewFailure => "new-failure",
            Self::KnownFailure => "known-failure",
            Self::Fixed => "fixed",
            Self::New => "new",
            Self::Same => "same",
        }
    }
}

/// The run that a row came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub host: String,
    /// A `RunId`.
    pub job: String,
}

/// What helps a person to understand a failure. Every line is printable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub input: Vec<String>,
    pub diff: Vec<DiffLine>,
    /// The last lines of a dialogue: `<` went to the solver, and `>` came from it.
    pub dialogue: Vec<String>,
    /// The solver's standard error, or the compiler's.
    pub stderr: Vec<String>,
    pub hint: Option<String>,
    /// The command that judges just this row.
    pub repeat: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    /// ` ` for a line in both, `-` for the answer's, `+` for the output's.
    pub sign: char,
    pub number: u64,
    pub text: String,
}
