//! Code shared by the formats that keep the samples of a source in one file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

use super::format::SourceFormat;
use super::package_dir::PackageDir;
use super::short_name::ShortName;
use super::spec::{ProblemDir, ProblemSpec, SolverLocation};
use crate::config::error_at_line;
use crate::fs::{shown, split_path};
use crate::limits::{self, check_count};
use crate::model::{AnswerSource, Case, CaseSettings, InputSource, Recipe};

/// A file of samples, and the problem that it belongs to.
pub struct SampleFile<'a> {
    pub path: &'a Path,
    /// The path that the problem is named after.
    pub name: &'a Path,
    /// The problem's folder.
    pub folder: &'a Path,
    pub solver_locations: Vec<SolverLocation>,
}

impl SampleFile<'_> {
    /// The problem, given what was read from the file.
    pub fn into_spec(self, dir: PackageDir, read: Result<ProblemSpec>) -> Result<ProblemSpec> {
        let mut spec = read.unwrap_or_else(ProblemSpec::unreadable);
        spec.declared_in = Some(self.path.into());
        spec.is_of_sources = matches!(self.solver_locations[..], [SolverLocation::File(_), ..]);
        spec.dir = ProblemDir {
            name: ShortName::in_project(dir.tree.projects(), self.name)?,
            folder: self.folder.into(),
            named_cases: None,
            solver_locations: self.solver_locations,
        };
        Ok(spec)
    }
}

/// A case as an editor keeps it.
pub struct Sample {
    pub input: String,
    /// The outputs that are right. There may be none, or several.
    pub answers: Vec<String>,
}

impl Sample {
    /// A sample whose answer is blank until the user has typed one.
    pub fn new(input: String, answer: String) -> Self {
        Self { input, answers: if answer.trim().is_empty() { Vec::new() } else { vec![answer] } }
    }
}

/// The problem that has these samples, numbered from 1. It leaves out those with nothing in them.
pub fn spec_of_samples(format: &str, file: &Path, mut samples: Vec<Sample>) -> Result<ProblemSpec> {
    check_count(samples.len(), limits::LISTED_CASES, "cases")
        .map_err(|error| anyhow!("{}: {error}", shown(file)))?;
    samples.retain(|sample| !(sample.input.trim().is_empty() && sample.answers.is_empty()));
    let mut spec = ProblemSpec::new(format, file);
    for (Sample { input, answers }, number) in samples.into_iter().zip(1..) {
        let mut answers = answers.into_iter();
        let mut case = inline_case(file, format!("{number}"), &input, answers.next().as_deref());
        case.settings =
            Arc::new(CaseSettings { other_answers: answers.collect(), ..CaseSettings::default() });
        spec.cases_mut().push(case);
    }
    Ok(spec)
}

/// A case whose input and answer are written in a settings file.
pub fn inline_case(file: &Path, name: String, input: &str, answer: Option<&str>) -> Case {
    let recipe = Recipe {
        input: Some(InputSource::Text(input.into())),
        answer: answer.map(|text| AnswerSource::Text(text.into())),
        ..Recipe::default()
    };
    Case { name, input: file.into(), recipe: Some(Arc::new(recipe)), ..Case::default() }
}

/// Parses the text of a JSON file. An error names the file and the line.
pub fn parse_json<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let text = error.to_string();
        error_at_line(file, error.line(), text.split(" at line ").next().unwrap_or(&text))
    })
}

/// The problems of the files in a folder that are named after a source, in one of these formats.
pub fn read_source_files(dir: PackageDir, formats: &[&SourceFormat]) -> Result<Vec<ProblemSpec>> {
    let listing = dir.tree.list(dir.folder)?;
    let mut files = Vec::new();
    for path in listing.data_to_search() {
        for (rank, format) in formats.iter().enumerate() {
            if let Some(name) = format.source_name(split_path(path).1) {
                files.push((rank, path, name));
            }
        }
    }
    files.sort();
    let mut specs = Vec::new();
    for (rank, path, name) in files {
        let format = formats[rank];
        // Other programs use these suffixes too, as in `terrain.tcs`.
        if !format.uses_stem && dir.languages.by_extension(name).is_none() {
            continue;
        }
        let sources = sources_called(dir, name, format.uses_stem)?;
        let Some(first) = sources.first() else {
            report_missing_source(dir, path, name)?;
            continue;
        };
        let folder = split_path(first).0;
        let read = (format.read)(PackageDir { folder, ..dir }, path);
        specs.extend(spec_of_sources(dir, path, folder, &sources, read)?);
    }
    Ok(specs)
}

/// The problem of the samples that were read from `path`, and belong to these sources only.
/// Returns `None` if there are no samples, since editors make a file for any source.
pub fn spec_of_sources(
    dir: PackageDir,
    path: &Path,
    folder: &Path,
    sources: &[PathBuf],
    read: Result<ProblemSpec>,
) -> Result<Option<ProblemSpec>> {
    if read.as_ref().is_ok_and(|spec| spec.cases.is_empty()) {
        dir.tree.ignore(path, "it has no tests");
        return Ok(None);
    }
    let name = &folder.join(sources[0].file_stem().unwrap_or_default());
    let solver_locations = sources.iter().cloned().map(SolverLocation::File).collect();
    SampleFile { path, name, folder, solver_locations }.into_spec(dir, read).map(Some)
}

/// The sources with this name or stem in the folder or, if an editor keeps its files in a
/// subfolder, in the one above.
fn sources_called(dir: PackageDir, name: &Path, is_stem: bool) -> Result<Vec<PathBuf>> {
    for folder in dir.folder.ancestors().take(2) {
        let mut sources = Vec::new();
        for source in &dir.tree.list(folder)?.sources {
            let own_name = if is_stem { source.file_stem() } else { source.file_name() };
            if own_name == Some(name.as_os_str()) {
                sources.push(source.clone());
            }
        }
        if !sources.is_empty() {
            return Ok(sources);
        }
    }
    Ok(Vec::new())
}

fn report_missing_source(dir: PackageDir, path: &Path, name: &Path) -> Result<()> {
    if dir.tree.projects().with_settings_for(dir.folder)?.excludes(&dir.folder.join(name)) {
        dir.tree.ignore(path, "its source is excluded");
    } else {
        dir.tree.ignore(path, "its source is missing");
        let text = format!("the cases in {} are not judged: its source is missing", shown(path));
        dir.tree.warn(path, text);
    }
    Ok(())
}
