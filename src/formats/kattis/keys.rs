//! The keys of `test_group.yaml` (formerly `testdata.yaml`), and of a case's own settings file.

use serde::Deserialize;

use crate::formats::shared::yaml::{self, Entries, Map, Value};

/// Which of these are used depends on the problem's type and version, so all are checked late.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GroupKeys {
    pub args: Value,
    pub input_validator_args: Value<Entries<Value>>,
    pub output_validator_args: Value<OutputValidatorKeys>,
    // The legacy names of those two.
    pub input_validator_flags: Value<Entries<Value>>,
    pub output_validator_flags: Value<OutputValidatorKeys>,

    // Scoring in the legacy format.
    pub on_reject: Value,
    pub grading: Value,
    pub grader_flags: Value,
    pub accept_score: Value,
    pub reject_score: Value,
    pub range: Value,

    // Scoring in 2025-09, and under `scoring` in the drafts.
    pub max_score: Value,
    pub score_aggregation: Value,
    #[serde(alias = "require-pass")]
    pub require_pass: Value,
    pub static_validation_score: Value,
    pub scoring: Value<DraftScoringKeys>,
}

impl yaml::Keys for GroupKeys {
    const IGNORED: &str = "static_validator_args input_visualizer_args \
        output_visualizer_args full_feedback hint description";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DraftScoringKeys {
    pub max_score: Value,
    pub score: Value,
    pub aggregation: Value,
    #[serde(alias = "require-pass")]
    pub require_pass: Value,
}

impl yaml::Keys for DraftScoringKeys {}

/// The long form of an output validator's arguments.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OutputValidatorKeys {
    pub flags: Value,
}

impl yaml::Keys for OutputValidatorKeys {
    const IGNORED: &str = "name";
}

pub type GroupFile = Map<GroupKeys>;

/// The settings files that apply to a folder or a case, from the outermost to the innermost.
#[derive(Default)]
pub struct Inherited<'a>(Vec<&'a GroupFile>);

impl<'a> Inherited<'a> {
    pub fn with(&self, inner: Option<&'a GroupFile>) -> Self {
        Self(self.0.iter().copied().chain(inner).collect())
    }

    /// The value of a key in the innermost file that has it.
    pub fn get<T>(&self, key: impl Fn(&'a GroupKeys) -> &'a Value<T>) -> Option<&'a Value<T>> {
        self.0.iter().rev().map(|&file| key(file)).find(|value| !value.is_null())
    }
}
