//! The checks that a package of any format must pass.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use walkdir::WalkDir;

use super::spec::ProblemSpec;
use crate::config::ARCHIVE_TAG;
use crate::fs::{cache_folder, shown};
use crate::limits::{self, check_count};

/// Refuses attachments that are too many to copy, as links to folders can make them.
pub fn limit_attachments(spec: &ProblemSpec) -> Result<()> {
    let cases = spec.cases.iter().chain(&spec.invalid_inputs);
    for folder in cases.filter_map(|case| case.settings.attachments.as_ref()) {
        let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        let count = entries.take(limits::PROGRAM_FILES + 1).count();
        check_count(count, limits::PROGRAM_FILES, "files for one case")
            .map_err(|error| anyhow!("{}: {error}", shown(folder)))?;
    }
    Ok(())
}

/// The harness reads cases for the sandboxed programs, and must not be led to the user's files.
pub fn refuse_links_out(spec: &ProblemSpec, folder: &Path) -> Result<()> {
    let inside = folder.canonicalize()?;
    for case in spec.cases.iter().chain(&spec.invalid_inputs) {
        let attached =
            case.settings.attachments.iter().flat_map(|it| WalkDir::new(it).follow_links(true));
        for path in case.files().map(Into::into).chain(attached.flatten().map(|it| it.into_path()))
        {
            let path: PathBuf = path;
            ensure!(
                path.canonicalize()
                    .ok()
                    .is_none_or(|real| real.starts_with(&inside) || is_in_archive(&path, &real)),
                "{} leads out of its package, which --sandbox strict does not allow",
                shown(&path)
            );
        }
    }
    Ok(())
}

/// Whether a file of an unpacked archive, whose real path is `real`, lies in that archive.
fn is_in_archive(path: &Path, real: &Path) -> bool {
    let is_unpacked = cache_folder()
        .and_then(|cache| cache.join("builds").canonicalize().ok())
        .is_some_and(|it| path.starts_with(it));
    is_unpacked
        && path.ancestors().any(|root| root.join(ARCHIVE_TAG).is_file() && real.starts_with(root))
}
