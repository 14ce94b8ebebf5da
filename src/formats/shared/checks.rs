//! The checks that a package of any format must pass.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::spec::ProblemSpec;
use crate::config::ARCHIVE_TAG;
use crate::fs::{cache_folder, shown};
use crate::limits::{self, check_count};

/// Refuses attachments that are too many to copy, which links to folders can cause.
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

/// Refuses cases that are links out of the package. ojrun reads cases on behalf of sandboxed
/// programs, so such a link would hand them the user's files.
pub fn refuse_links_out(spec: &ProblemSpec, folder: &Path) -> Result<()> {
    let package = folder.canonicalize()?;
    let check = |path: &Path| match path.canonicalize() {
        Ok(real) if !real.starts_with(&package) && !is_in_archive(path, &real) => {
            bail!("{} leads out of its package, which --sandbox strict does not allow", shown(path))
        }
        _ => Ok(()),
    };
    for case in spec.cases.iter().chain(&spec.invalid_inputs) {
        for path in case.files() {
            check(path)?;
        }
        if let Some(attachments) = &case.settings.attachments {
            for entry in WalkDir::new(attachments).follow_links(true).into_iter().flatten() {
                check(entry.path())?;
            }
        }
    }
    Ok(())
}

/// Whether `path` is in an unpacked archive, and its real path is in the same one.
fn is_in_archive(path: &Path, real: &Path) -> bool {
    let builds = cache_folder().and_then(|cache| cache.join("builds").canonicalize().ok());
    builds.is_some_and(|builds| path.starts_with(builds))
        && path.ancestors().any(|root| root.join(ARCHIVE_TAG).is_file() && real.starts_with(root))
}
