//! The `metadata.json` that atcoder-tools keeps in each problem's folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::shared::format::ProblemFormat;
use super::shared::package_dir::{PackageDir, head};
use super::shared::samples::{SampleFile, parse_json};
use super::shared::spec::{ProblemSpec, SolverLocation};
use crate::config::read_settings_file;
use crate::fs::{file_name, shown, slashed, split_path};
use crate::model::{Case, Tolerance};
use crate::text::escape;

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_folder);

#[derive(Deserialize)]
struct Metadata {
    judge: Option<Judge>,
    sample_in_pattern: Option<String>,
    sample_out_pattern: Option<String>,
    timeout_ms: Option<f64>,
}

#[derive(Deserialize)]
struct Judge {
    judge_type: String,
    diff: Option<f64>,
    error_type: Option<String>,
}

fn read_folder(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let listing = dir.tree.list(dir.folder)?;
    let path = listing.data_to_search().iter().find(|file| split_path(file).1 == b"metadata.json");
    let Some(path) = path.filter(|path| is_metadata(&head(path))) else { return Ok(Vec::new()) };
    let solver_locations = vec![SolverLocation::Folder(dir.folder.into())];
    let file = SampleFile { path, name: dir.folder, folder: dir.folder, solver_locations };
    Ok(vec![file.into_spec(dir, read(dir, path))?])
}

/// Whether a file is that of atcoder-tools. Many other programs use the same name.
fn is_metadata(head: &str) -> bool {
    head.contains("\"sample_in_pattern\"") || head.contains("\"judge_type\"")
}

fn read(dir: PackageDir, file: &Path) -> Result<ProblemSpec> {
    let metadata: Metadata = parse_json(file, &read_settings_file(file)?)?;
    let mut spec = ProblemSpec::new("atcoder-tools", file);
    if let Some(judge) = &metadata.judge {
        spec.overrides.tolerance = judge.tolerance().with_context(|| shown(file))?.map(Some);
    }
    let timeout = metadata.timeout_ms.filter(|ms| (1.0..1e9).contains(ms));
    spec.overrides.time_limit = timeout.map(|ms| Duration::from_millis(ms as u64));

    let matching = |pattern: &Option<String>, default| {
        files_matching(dir, pattern.as_deref().unwrap_or(default)).with_context(|| shown(file))
    };
    let inputs = matching(&metadata.sample_in_pattern, "in_*.txt")?;
    let answers = matching(&metadata.sample_out_pattern, "out_*.txt")?;
    for (id, input) in inputs {
        // A pattern such as `*.txt` matches the answers too.
        if answers.iter().any(|(_, answer)| *answer == input) {
            continue;
        }
        let answer = answers.iter().find(|(other, _)| *other == id).map(|(_, path)| path.clone());
        let name = slashed(input.strip_prefix(dir.folder)?);
        let name = name.strip_suffix(".in").unwrap_or(&name).to_owned();
        spec.cases_mut().push(Case { name, input, answer, ..Case::default() });
    }
    Ok(spec)
}

impl Judge {
    fn tolerance(&self) -> Result<Option<Tolerance>> {
        match self.judge_type.as_str() {
            "normal" => return Ok(None),
            "decimal" => {}
            other => bail!(
                "the judge type `{}` is not supported; to judge with a checker or an interactor \
                 of your own, add this file to `exclude` in ojrun.toml",
                escape(other)
            ),
        }
        let diff = self.diff.filter(|diff| *diff >= 0.0);
        let diff = diff.context("a decimal judge needs a `diff` of 0 or more")?;
        let (absolute, relative) = match self.error_type.as_deref() {
            Some("absolute") => (diff, 0.0),
            Some("relative") => (0.0, diff),
            Some("absolute_or_relative") | None => (diff, diff),
            Some(other) => bail!(
                "the `error_type` is `{}`, but must be absolute, relative or absolute_or_relative",
                escape(other)
            ),
        };
        Ok(Some(Tolerance::of_package(absolute, relative)))
    }
}

/// The files that match a pattern such as `in_*.txt`, each after the text that stands for the `*`.
fn files_matching(dir: PackageDir, pattern: &str) -> Result<Vec<(String, PathBuf)>> {
    let path = dir.inside(pattern).map_err(|error| anyhow!(escape(error)))?;
    let name = file_name(&path);
    ensure!(
        name.contains('*') && pattern.matches(['*', '?', '[']).count() == 1,
        "the pattern `{}` is not supported; it must have one `*`, in the file's name",
        escape(pattern)
    );
    let (start, end) = name.split_once('*').unwrap_or_default();
    let folder = split_path(&path).0;
    let mut files = Vec::new();
    if folder.is_dir() {
        for file in &dir.tree.list(folder)?.data {
            let own_name = file_name(file);
            if let Some(id) = own_name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) {
                files.push((id.to_owned(), file.clone()));
            }
        }
    }
    Ok(files)
}
