//! How a checker or an interactor with the score protocol is called.

use regex::Regex;

#[derive(Clone, Debug, Default)]
pub struct ScorerCall {
    /// The arguments that replace a scorer's `INPUT OUTPUT`, or that come before a tester's command.
    pub arguments: Option<Vec<ScorerArgument>>,
    /// The file that a scorer gets on standard input.
    pub stdin: Option<CaseFileKind>,
    /// A pattern with the group `score`, which is tried before the usual forms of a score.
    pub pattern: Option<Regex>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScorerArgument {
    File(CaseFileKind),
    Text(String),
}

/// One of the two files that a scorer reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseFileKind {
    Input,
    Output,
}
