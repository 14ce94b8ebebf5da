//! The result of one solver on one case.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

use super::{Coverage, Execution, Expectation, TestKey, TestRun, Verdict};
use crate::units::KIB;

/// What one test run gave. It becomes one row of a report.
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
    /// How it differs from the baseline or the revision, if the run had one.
    pub change: Option<Change>,
    /// The scores of its group and of the solver, in a problem with scores.
    pub points: Option<Arc<Points>>,
    /// The requirements that the solver did not meet. Only its first result has them.
    pub unmet: Option<String>,
    /// Whether the solver had its debug build.
    pub is_debug: bool,
    /// Whether it was taken from an earlier run.
    pub is_reused: bool,
    pub origin: Option<Arc<Origin>>,
    pub detail: Option<Box<Detail>>,
}

impl TestResult {
    pub fn new(test: TestRun, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            problem: test.problem.name.clone(),
            solver: test.solver.name.clone(),
            case: test.case.name.clone(),
            verdict,
            usage: None,
            score: None,
            message: message.into(),
            expected: test.solver.expectation_on(&test.case.name),
            time_limit: Some(test.time_limit()),
            input_bytes: None,
            coverage: test.problem.coverage(),
            skip_cause: None,
            change: None,
            points: None,
            unmet: None,
            is_debug: test.problem.settings.is_debug,
            is_reused: false,
            origin: None,
            detail: None,
        }
    }

    pub fn skipped(test: TestRun, cause: SkipCause, message: impl Into<String>) -> Self {
        Self { skip_cause: Some(cause), ..Self::new(test, Verdict::Skipped, message) }
    }

    pub fn key(&self) -> TestKey<&str> {
        TestKey { problem: &self.problem, solver: &self.solver, case: &self.case }
    }

    /// Whether the solver failed in a way that was neither expected nor known from the baseline.
    pub fn is_unexpected(&self) -> bool {
        self.expected.is_violated_by(self.verdict) && self.change != Some(Change::KnownFailure)
    }

    /// Whether the case was judged, or skipped because it could not change the outcome.
    pub fn is_settled(&self) -> bool {
        self.verdict.is_decided()
            || matches!(self.skip_cause, Some(SkipCause::EarlierFailure | SkipCause::Dropped))
    }

    /// Whether the solver ran to its end with a valid output, so that its time is that of the whole work.
    pub fn has_finished(&self) -> bool {
        self.verdict.is_clean() || self.verdict == Verdict::Partial
    }

    pub fn is_warm(&self) -> bool {
        self.usage.as_ref().is_some_and(|usage| usage.is_warm)
    }

    pub fn append_message(&mut self, more: &str) {
        if !self.message.is_empty() {
            self.message.push_str("; ");
        }
        self.message.push_str(more);
    }
}

/// The scores of a result's group and solver, and their maxima where they have any.
/// A score is `None` if a case that it depends on has no verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub group: String,
    pub group_score: Option<f64>,
    pub group_max: Option<f64>,
    pub total_score: Option<f64>,
    pub total_max: Option<f64>,
    /// The maximum score of the case itself.
    pub score_max: Option<f64>,
    /// In a solver's last result, the groups that have no case of their own. They are not stored.
    #[serde(skip)]
    pub groups_without_rows: Vec<Points>,
}

/// The measurements of one test run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent asleep. Reports do not store it, so it is read back as `wall - cpu`.
    pub idle: Duration,
    pub memory: u64,
    /// A code, or a signal's name.
    pub exit: String,
    /// Whether it was forked from a started interpreter, so that its times leave out the start-up.
    pub is_warm: bool,
    /// The part of `cpu` that the kernel used. Reports store neither this nor `page_faults`.
    pub system: Duration,
    pub page_faults: u64,
    /// The instructions that it executed in another run, if they were counted.
    pub instructions: Option<u64>,
}

impl From<&Execution> for Usage {
    /// Keeps only the precision that a report stores, so that a run and its report show the same figures.
    fn from(run: &Execution) -> Self {
        let whole_micros = |time: Duration| Duration::from_micros(time.as_micros() as u64);
        Self {
            cpu: whole_micros(run.cpu),
            wall: whole_micros(run.wall),
            idle: whole_micros(run.idle),
            memory: run.memory / KIB * KIB,
            exit: run.exit.to_string(),
            is_warm: false,
            system: whole_micros(run.system),
            page_faults: run.page_faults,
            instructions: run.instructions,
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum SkipCause {
    Toolchain,
    FailFast,
    Interrupt,
    /// The solver was expected to fail, and already had.
    EarlierFailure,
    /// A sweep had found that the variant cannot be the best.
    Dropped,
}

/// How a result differs from that of an earlier run.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Change {
    NewFailure,
    KnownFailure,
    Fixed,
    New,
    Same,
}

impl Change {
    /// Compares a result with the earlier one of the same solver and case. A failure is known only
    /// if the earlier result was an unexpected failure too, and `CE` only if that was `CE`.
    pub fn of(now: &TestResult, before: Option<&TestResult>) -> Self {
        let is_unexpected = |result: &TestResult| result.expected.is_violated_by(result.verdict);
        match before {
            Some(before) if is_unexpected(now) && is_unexpected(before) => {
                let is_uncompiled = |result: &TestResult| result.verdict == Verdict::CompileError;
                if is_uncompiled(now) && !is_uncompiled(before) {
                    Self::NewFailure
                } else {
                    Self::KnownFailure
                }
            }
            _ if is_unexpected(now) => Self::NewFailure,
            None => Self::New,
            Some(before) if before.verdict.is_failure() && now.verdict == Verdict::Accepted => {
                Self::Fixed
            }
            Some(_) => Self::Same,
        }
    }
}

/// The run that a result came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub host: String,
    /// A `RunId`.
    pub job: String,
    /// The git commit that was checked out, if any.
    pub commit: String,
    /// When the run was made, in ISO 8601.
    pub date: String,
}

/// What helps a person to understand a result. Every line is printable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub input: Vec<String>,
    pub diff: Vec<DiffLine>,
    /// The start of the answer, where no diff shows it.
    pub answer: Vec<String>,
    /// The start of the solver's output, where no diff shows it.
    pub output: Vec<String>,
    /// The last lines of an interaction: `<` went to the solver, and `>` came from it.
    pub transcript: Vec<String>,
    /// The solver's standard error, or the compiler's.
    pub stderr: Vec<String>,
    pub hint: Option<String>,
    /// The command that repeats just this test run.
    pub repeat: Option<String>,
    #[serde(skip)]
    pub clues: Clues,
}

impl Detail {
    /// Who said each line of the transcript, if anybody did, and what.
    pub fn dialogue(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.transcript.iter().map(|line| match line.split_at_checked(1) {
            Some(("<", said)) => ("interactor", said),
            Some((">", said)) => ("solver", said),
            _ => ("", line.as_str()),
        })
    }

    /// The flags that the hint has tried, as they are typed in a shell. Reports store a hint as text.
    /// Other hints may quote a name that a solver chose, which must not become part of a command.
    pub fn hinted_flags(&self) -> Option<&str> {
        const STARTS: [&str; 3] =
            ["it passes this case with ", "it builds with ", "the numbers are close; "];
        let parts = Vec::from_iter(self.hint.as_ref()?.split('`'));
        let [before, flags, after] = parts[..] else { return None };
        (STARTS.contains(&before) || after == " would accept it").then_some(flags)
    }
}

/// What a failed solver was seen to do, which suggests other settings to try. It is not stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// Whether it read neither standard input nor the input under a name of its own.
    pub has_ignored_input: bool,
    /// Whether it did not read standard input, and tried to open no case or data file at all.
    pub has_read_nothing: bool,
    /// What it did that a program does when it runs its own tests, as in "opens the answer 1.out".
    pub own_testing: Option<String>,
    /// A file that it looked for in its working folder, and that was not there.
    pub missing_file: Option<String>,
    /// A data file that it looked for, and that only `strict` keeps from it.
    pub hidden_file: Option<String>,
    /// Whether it wrote anything to standard output.
    pub has_printed: bool,
    /// Whether it printed something, though a file of its own was judged.
    pub has_unjudged_prints: bool,
    /// A file that it wrote in its working folder, and that was not judged.
    pub written_file: Option<String>,
}

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    /// ` ` for a line in both, `-` for the answer's, `+` for the output's.
    pub sign: char,
    pub number: u64,
    pub text: String,
    /// The number of characters before the first difference, if that is in this line.
    pub at: Option<usize>,
}

impl DiffLine {
    /// Its text before the first difference, up to the end of that token, and after it.
    pub fn parts(&self) -> Option<[&str; 3]> {
        let start =
            self.text.char_indices().nth(self.at?).map_or(self.text.len(), |(start, _)| start);
        let (before, after) = self.text.split_at(start);
        let (token, rest) = after.split_at(after.find(' ').unwrap_or(after.len()));
        Some([before, token, rest])
    }
}
