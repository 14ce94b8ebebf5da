//! A test case and its own settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{AnswerSource, CaseScore, Comparison, Recipe};

/// One input, and its answer if it has one.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Its own settings. They are shared, since most cases have none or those of their group.
    pub settings: Arc<CaseSettings>,
    /// How its files are made, unless both are stored.
    pub recipe: Option<Arc<Recipe>>,
    /// Why it cannot be judged, such as a generator that failed or an invalid input.
    pub error: Option<String>,
}

impl Case {
    /// Its input, and then its answer if it has one.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(self.input.as_path()), self.answer.as_deref()].into_iter().flatten()
    }

    /// Whether its answer is the output of the reference solution.
    pub fn has_generated_answer(&self) -> bool {
        self.recipe
            .as_ref()
            .is_some_and(|recipe| matches!(recipe.answer, Some(AnswerSource::Solved)))
    }
}

/// The settings of one case. Its limits and its comparison replace the problem's.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub comparison: Option<Comparison>,
    pub solver_arguments: Vec<String>,
    /// Arguments for the checker or the interactor, after those of its protocol.
    pub checker_arguments: Vec<String>,
    /// Arguments by the validator's name. Those under the empty name are for all validators.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// The calls that replace a validator's one usual run, by its name. There may be none.
    pub validator_calls: BTreeMap<String, Vec<ValidatorCall>>,
    /// A folder whose contents are copied to where the solver runs.
    pub attachments: Option<PathBuf>,
    /// How it is scored, in a problem with scores.
    pub score: Option<CaseScore>,
    /// The number of checker points that means the full score, if points are relative.
    pub points_scale: Option<f64>,
}

/// One run of a validator, where the package says exactly how it is called.
#[derive(Clone, Debug)]
pub struct ValidatorCall {
    /// The name of the input's copy in the validator's working folder.
    pub input_name: &'static str,
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
}
