//! What a standard checker finds.

#[derive(Debug, PartialEq, Eq)]
pub enum StandardResult {
    /// The output is right.
    Accepted,
    /// Only `right` of `all` lines are right.
    Partial { right: u32, all: u32 },
    /// A wrong answer or a wrong format. The message's line number is the output's.
    Rejected(String),
    /// The checker cannot make sense of the answer. The message's line number is the answer's.
    BadAnswer(String),
}

/// Why a check ends early.
pub enum EarlyExit {
    Verdict(StandardResult),
    ReadError(std::io::Error),
}

/// The result of one step of a check. `Err` ends the check.
pub type Step<T = ()> = Result<T, EarlyExit>;
