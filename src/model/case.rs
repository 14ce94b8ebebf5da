use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{CaseScore, Comparison, Recipe};

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Shared, since most cases have none or those of their group.
    pub settings: Arc<CaseSettings>,
    pub recipe: Option<Arc<Recipe>>,
    /// Why it cannot be judged, as when its files could not be made.
    pub error: Option<String>,
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(self.input.as_path()), self.answer.as_deref()].into_iter().flatten()
    }
}

/// What holds for one case and not for its whole problem.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    /// These three replace the problem's.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub comparison: Option<Comparison>,
    pub solver_arguments: Vec<String>,
    /// For the checker or the interactor, after those of its protocol.
    pub checker_arguments: Vec<String>,
    /// By the validator's name. Those under the empty name are for all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// A folder whose contents are copied to where the solver runs.
    pub attachments: Option<PathBuf>,
    /// `None` in a problem without scores.
    pub score: Option<CaseScore>,
    /// Where the checker's points are a share of that, the number that stands for all of it.
    pub points_scale: Option<f64>,
}
