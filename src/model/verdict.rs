//! The verdicts, and their codes in reports.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::text::did_you_mean;

/// The outcome of one solver on one case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    #[strum(serialize = "AC")]
    Accepted,
    #[strum(serialize = "WA")]
    WrongAnswer,
    Partial,
    #[strum(serialize = "TLE")]
    TimeLimit,
    #[strum(serialize = "MLE")]
    MemoryLimit,
    #[strum(serialize = "OLE")]
    OutputLimit,
    #[strum(serialize = "RE")]
    RuntimeError,
    #[strum(serialize = "CE")]
    CompileError,
    /// The solver ran without error, but there is no answer to check its output against.
    Unchecked,
    /// An error in the problem or in ojrun, never in the solver.
    #[strum(serialize = "JE")]
    JudgeError,
    #[strum(serialize = "SKIP")]
    Skipped,
}

impl Verdict {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Whether it says that the solver passed or failed.
    pub fn is_decided(self) -> bool {
        !matches!(self, Self::Unchecked | Self::JudgeError | Self::Skipped)
    }

    /// Whether the solver finished and its output was not rejected.
    pub fn is_clean(self) -> bool {
        matches!(self, Self::Accepted | Self::Unchecked)
    }

    /// Whether the solver failed.
    pub fn is_failure(self) -> bool {
        self.is_decided() && self != Self::Accepted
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
