use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Comparison, Worth};

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Shared, since most cases have none or those of their group.
    pub terms: Arc<Terms>,
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [Some(self.input.as_path()), self.answer.as_deref()].into_iter().flatten()
    }
}

/// What holds for one case and not for its whole problem.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Replaces the problem's.
    pub comparison: Option<Comparison>,
    pub solver_arguments: Vec<String>,
    /// For a checker or an interactor of the Kattis protocol.
    pub checker_arguments: Vec<String>,
    /// By the validator's name. Those under the empty name are for all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// A folder whose contents are copied to where the solver runs.
    pub attachments: Option<PathBuf>,
    /// `None` in a problem without scores.
    pub worth: Option<Worth>,
}
