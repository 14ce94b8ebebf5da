//! The colours of the page, by what they mean.

use serde::Serialize;
use strum::IntoStaticStr;

use crate::model::Verdict;

/// How something is to be read. The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Bad,
    Warn,
    /// A failure that was expected.
    Expected,
    Good,
    Plain,
}

impl Tone {
    pub fn code(self) -> &'static str {
        self.into()
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Good,
            Verdict::Skipped => Self::Plain,
            Verdict::Unchecked | Verdict::JudgeError | Verdict::Partial => Self::Warn,
            _ => Self::Bad,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Badge {
    pub text: String,
    pub tone: Tone,
}

impl Badge {
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone }
    }
}
