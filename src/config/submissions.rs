//! The folders of a run that contain other people's submissions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The folders whose entries are submissions. No settings or helper programs are taken from them.
#[derive(Clone, Default)]
pub struct SubmissionFolders {
    pub folders: Vec<PathBuf>,
    /// The entries of those folders that contain the cases, and so are not submissions.
    pub case_folders: Vec<PathBuf>,
    /// The entries that were named one by one. The others in their folders are not judged.
    pub named_entries: BTreeSet<PathBuf>,
}

impl SubmissionFolders {
    pub fn is_folder(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| folder == path)
    }

    /// Whether the path is a submission itself, and not a file inside one.
    pub fn is_entry(&self, path: &Path) -> bool {
        path.parent().is_some_and(|parent| self.is_folder(parent)) && self.contains(path)
    }

    /// Whether the path is one of the folders, a submission, or a part of a submission.
    pub fn contains(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
            && !self.case_folders.iter().any(|cases| path.starts_with(cases))
    }
}
