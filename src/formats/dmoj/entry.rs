//! One entry of `test_cases`.

use std::path::PathBuf;

/// A batch, or a case that stands alone.
#[derive(Default)]
pub struct Entry {
    pub files: Vec<(Option<PathBuf>, Option<PathBuf>)>,
    pub is_batch: bool,
    pub is_pretest: bool,
    pub points: Option<f64>,
    /// By their numbers among the batches.
    pub dependencies: Vec<usize>,
}
