//! The JSON that Competitive Companion sends, as it is or as cph keeps it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::shared::format::Format;
use super::shared::package_dir::{PackageDir, head};
use super::shared::samples::{SampleFile, inline_case};
use super::shared::spec::{ProblemSpec, SolverLocation};
use crate::config::{Overrides, error_at_line, read_settings_file};
use crate::fs::{extension, file_name, file_stem, shown};
use crate::limits::{self, check_count};
use crate::model::{Diagnostic, Match};
use crate::text::escape;
use crate::units::{MIB, parse_file_name};

pub const FORMAT: Format = Format::SampleFiles(saved_plainly);
pub const CPH_FORMAT: Format = Format::SampleFiles(saved_by_cph);
pub const CPH_FOLDER: &str = ".cph";
/// A folder with more than this many JSON files holds data.
const MOST_FILES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Test {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

impl Task {
    /// Its limits and the names of its files.
    pub fn overrides(&self) -> Result<Overrides> {
        let is_sane = |limit: &f64| (1.0..1e9).contains(limit);
        let named = |stream: &Option<Stream>| {
            let name = stream
                .as_ref()
                .filter(|it| it.r#type == "file")
                .and_then(|it| it.file_name.as_deref());
            name.map(|it| parse_file_name(it).map_err(|error| anyhow!(escape(error)))).transpose()
        };
        Ok(Overrides {
            time_limit: self.time_limit.filter(is_sane).map(|ms| Duration::from_millis(ms as u64)),
            memory_limit: self.memory_limit.filter(is_sane).map(|it| it as u64 * MIB),
            input_file: named(&self.input)?,
            output_file: named(&self.output)?,
            ..Overrides::default()
        })
    }
}

/// `.cph/.SOURCE_HASH.prob`. The hash and the path inside go stale when a folder moves, so only the
/// name counts, and of several for one source the newest.
fn saved_by_cph(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let folder = if dir.folder.ends_with(CPH_FOLDER) {
        dir.folder.parent().unwrap_or(dir.folder)
    } else {
        dir.folder
    };
    let mut files: Vec<PathBuf> = fs::read_dir(folder.join(CPH_FOLDER))
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .filter(|it| extension(it) == "prob")
        .collect();
    files.sort_by_cached_key(|file| {
        (file.metadata().and_then(|it| it.modified()).ok(), file.clone())
    });
    let mut by_source = BTreeMap::new();
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.rsplit_once('_').map_or(&*stem, |it| it.0);
        match [name.strip_prefix('.').unwrap_or(name), name]
            .map(|it| folder.join(it))
            .into_iter()
            .find(|it| it.is_file())
        {
            Some(source) => {
                _ = by_source
                    .insert(source, file.clone())
                    .inspect(|older| dir.tree.ignore(older, &format!("{} is newer", shown(&file))))
            }
            None => dir.tree.ignore(&file, "its source is gone"),
        }
    }
    let project = dir.tree.projects().governing(folder)?;
    by_source.retain(|source, _| !project.excludes(source));
    let mut specs = Vec::new();
    for (source, path) in &by_source {
        let is_alone =
            by_source.keys().filter(|it| it.file_stem() == source.file_stem()).count() == 1;
        let name = if is_alone { source.with_extension("") } else { source.clone() };
        let Some(read) = read(dir, "cph", path).transpose() else { continue };
        let solver_locations = vec![SolverLocation::File(source.clone())];
        specs
            .push(SampleFile { path, name: &name, folder, solver_locations }.into_spec(dir, read)?);
    }
    Ok(specs)
}

/// A file goes with the sources of its own name. The only one in a folder goes with all there.
fn saved_plainly(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let listing = dir.tree.list(dir.folder)?;
    let mut files: Vec<&PathBuf> =
        listing.data.iter().filter(|it| extension(it) == "json").collect();
    let is_data = files.len() > MOST_FILES;
    files.retain(|file| !is_data && is_task(&head(file)));
    files.sort();
    let folder = if dir.tree.has_generic_name(dir.folder) && listing.sources.is_empty() {
        dir.folder.parent().unwrap_or(dir.folder)
    } else {
        dir.folder
    };
    let mut found = Vec::new();
    for &file in &files {
        let sources = &dir.tree.list(folder)?.sources;
        let namesakes =
            sources.iter().filter(|it| file_stem(it).eq_ignore_ascii_case(&file_stem(file)));
        let (mut name, mut solver_locations) = (
            folder.join(file.file_stem().unwrap_or_default()),
            Vec::from_iter(namesakes.cloned().map(SolverLocation::File)),
        );
        if solver_locations.is_empty() && files.len() == 1 {
            (name, solver_locations) = (folder.into(), vec![SolverLocation::Folder(folder.into())]);
        }
        let Some(read) = read(dir, "Competitive Companion", file).transpose() else { continue };
        let file = SampleFile { path: file, name: &name, folder, solver_locations };
        found.push(file.into_spec(dir, read)?);
    }
    Ok(found)
}

fn is_task(head: &str) -> bool {
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    // The helper's own tests wrap a task in `result`.
    let is_cut_short =
        has("url") && (has("timeLimit") || has("memoryLimit")) && !head.trim_end().ends_with('}');
    (is_cut_short || (has("tests") && has("input") && (has("timeLimit") || has("url"))))
        && !has("parser")
}

/// `None` for one without tests, as editors make for any source.
fn read(dir: PackageDir, format: &str, file: &Path) -> Result<Option<ProblemSpec>> {
    let task: Task = serde_json::from_str(&read_settings_file(file)?).map_err(|error| {
        let text = error.to_string();
        error_at_line(file, error.line(), text.split(" at line ").next().unwrap_or(&text))
    })?;
    check_count(task.tests.len(), limits::LISTED_CASES, "cases")
        .map_err(|error| anyhow!("{}: {error}", shown(file)))?;
    let tests: Vec<&Test> = task
        .tests
        .iter()
        .filter(|it| !(it.input.trim().is_empty() && it.output.trim().is_empty()))
        .collect();
    if tests.is_empty() {
        dir.tree.ignore(file, "it has no tests");
        return Ok(None);
    } else if task.interactive {
        bail!("{} is of an interactive problem, whose samples are no inputs", shown(file));
    }
    let overrides =
        Overrides { mode: Some(Match::Lines), ..task.overrides().with_context(|| shown(file))? };
    let mut spec = ProblemSpec { overrides, ..ProblemSpec::new(format, file) };
    if let Some(stream) =
        [&task.input, &task.output].into_iter().flatten().find(|it| it.r#type == "regex")
    {
        spec.diagnostics.push(Diagnostic::warning(format!(
            "{}: the type `{}` is not supported, so the standard streams are used",
            shown(file),
            stream.r#type
        )));
    }
    if task.custom_checker_path.is_some_and(|it| !it.trim().is_empty()) {
        spec.diagnostics.push(Diagnostic::skipped(format!(
            "cph's custom checkers are not supported, so the one in {} is not run",
            file_name(file)
        )));
    }
    // A test that the user has added has no expected output until they type one.
    let case = |(test, number): (&Test, usize)| {
        inline_case(
            file,
            number.to_string(),
            &test.input,
            Some(&*test.output).filter(|it| !it.trim().is_empty()),
        )
    };
    spec.cases = Arc::new(tests.into_iter().zip(1..).map(case).collect());
    Ok(Some(spec))
}
