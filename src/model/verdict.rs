use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::did_you_mean;

/// What became of one solver on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Partial,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// Ran cleanly, with nothing to check the output against.
    Unchecked,
    /// The problem's or the harness's fault, never the solver's.
    JudgeError,
    Skipped,
}

impl Verdict {
    pub const ALL: [Self; 11] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::Partial,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::Unchecked,
        Self::JudgeError,
        Self::Skipped,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::Partial => "PARTIAL",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Unchecked => "UNCHECKED",
            Self::JudgeError => "JE",
            Self::Skipped => "SKIP",
        }
    }

    /// Whether it says anything about the solver.
    pub fn is_decided(self) -> bool {
        !matches!(self, Self::Unchecked | Self::JudgeError | Self::Skipped)
    }

    /// Whether the solver ran to its end and nothing speaks against its output.
    pub fn is_clean(self) -> bool {
        matches!(self, Self::Accepted | Self::Unchecked)
    }

    /// Whether the solver is at fault.
    pub fn is_failure(self) -> bool {
        self.is_decided() && self != Self::Accepted
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |verdict: &Self| verdict.code().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| {
            format!("`{text}` is not a verdict{}", did_you_mean(text, Self::ALL.map(Self::code)))
        })
    }
}
