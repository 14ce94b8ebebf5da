//! The JSON that Competitive Companion sends, as it is or as cph keeps it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::shared::format::{ProblemFormat, SourceFormat};
use super::shared::package_dir::{PackageDir, head};
use super::shared::samples::{Sample, SampleFile, parse_json, spec_of_samples, spec_of_sources};
use super::shared::spec::{ProblemSpec, SolverLocation};
use crate::config::{CheckerChoice, Overrides, read_settings_file};
use crate::fs::{extension, file_stem, read_text, shown};
use crate::model::{Diagnostic, LineRule, Match, Protocol, SiteProtocol};
use crate::text::escape;
use crate::units::{MIB, parse_file_name};

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_json_files);
pub const CPH_FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_cph_files);
/// cph once kept its files beside their sources, as `a.py.prob`.
pub const PROB_FORMAT: ProblemFormat = ProblemFormat::SourceFile(SourceFormat {
    suffixes: &[".prob"],
    uses_stem: false,
    read: read_cph_file,
});
pub const CPH_FOLDER: &str = ".cph";
/// A folder with more than this many JSON files is taken to contain data, not problems.
const MAX_JSON_FILES: usize = 1000;

/// A problem as Competitive Companion describes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<TaskSample>,
    input: Option<IoSetting>,
    output: Option<IoSetting>,
    custom_checker_path: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct TaskSample {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

impl From<TaskSample> for Sample {
    fn from(TaskSample { input, output }: TaskSample) -> Self {
        Self::new(input, output)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IoSetting {
    r#type: String,
    file_name: Option<String>,
}

impl CompanionProblem {
    /// Its limits and the names of its files.
    pub fn overrides(&self) -> Result<Overrides> {
        let is_sane = |limit: &f64| (1.0..1e9).contains(limit);
        let file_of = |setting: &Option<IoSetting>| match setting {
            Some(IoSetting { r#type, file_name: Some(name) }) if r#type == "file" => {
                parse_file_name(name).map(Some).map_err(|error| anyhow!(escape(error)))
            }
            _ => Ok(None),
        };
        Ok(Overrides {
            time_limit: self.time_limit.filter(is_sane).map(|ms| Duration::from_millis(ms as u64)),
            memory_limit: self.memory_limit.filter(is_sane).map(|mib| mib as u64 * MIB),
            input_file: file_of(&self.input)?,
            output_file: file_of(&self.output)?,
            ..Overrides::default()
        })
    }
}

/// Reads `.cph/.SOURCE_HASH.prob`. The hash and the path inside go stale when a folder moves, so
/// only `SOURCE` is used. Of several files for one source, the newest wins.
fn read_cph_files(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let folder = match dir.folder.parent() {
        Some(parent) if dir.folder.ends_with(CPH_FOLDER) => parent,
        _ => dir.folder,
    };
    if !dir.tree.may_contain(folder, CPH_FOLDER) {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder.join(CPH_FOLDER)).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|file| extension(file) == "prob").collect();
    files.sort_by_cached_key(|file| {
        (file.metadata().and_then(|metadata| metadata.modified()).ok(), file.clone())
    });
    let mut by_source = BTreeMap::new();
    for file in &files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.rsplit_once('_').map_or(&*stem, |(name, _hash)| name);
        let visible = name.strip_prefix('.').unwrap_or(name);
        // People later give a source a folder of its own.
        let moved = folder.join(file_stem(visible.as_ref())).join(visible);
        let sources = [folder.join(visible), folder.join(name), moved];
        let Some(source) = sources.into_iter().find(|source| source.is_file()) else {
            dir.tree.ignore(file, "its source is missing");
            continue;
        };
        if let Some(older) = by_source.insert(source, file) {
            dir.tree.ignore(older, &format!("{} is newer", shown(file)));
            if !inputs_in(older).is_subset(&inputs_in(file)) {
                let text = format!(
                    "{} has cases that the newer {} lacks; delete one of the two",
                    shown(older),
                    shown(file)
                );
                dir.tree.report(folder, Diagnostic::skipped(text));
            }
        }
    }
    let project = dir.tree.projects().with_settings_for(folder)?;
    by_source.retain(|source, _| !project.excludes(source));
    let mut specs = Vec::new();
    for (source, path) in by_source {
        let read = read_cph_file(PackageDir { folder, ..dir }, path);
        specs.extend(spec_of_sources(dir, path, folder, &[source], read)?);
    }
    Ok(specs)
}

/// The inputs in one of cph's files. There are none if it cannot be read.
fn inputs_in(file: &Path) -> BTreeSet<String> {
    let text = read_text(file).unwrap_or_default();
    let problem: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    let tests = problem["tests"].as_array().into_iter().flatten();
    tests.filter_map(|test| Some(test["input"].as_str()?.trim().to_owned())).collect()
}

/// Reads `*.json`. The solvers of `a.json` are the sources named `a.*`. If there are none and it is
/// the folder's only such file, all sources in the folder are.
fn read_json_files(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let listing = dir.tree.list(dir.folder)?;
    let mut files: Vec<_> =
        listing.data_to_search().iter().filter(|file| extension(file) == "json").collect();
    if files.len() > MAX_JSON_FILES {
        return Ok(Vec::new());
    }
    files.retain(|file| is_task(&head(file)));
    files.sort();
    let folder = match dir.folder.parent() {
        Some(parent) if dir.tree.has_generic_name(dir.folder) && listing.sources.is_empty() => {
            parent
        }
        _ => dir.folder,
    };
    let mut specs = Vec::new();
    for &path in &files {
        let mut name = folder.join(path.file_stem().unwrap_or_default());
        let mut solver_locations = Vec::new();
        for source in &dir.tree.list(folder)?.sources {
            if file_stem(source).eq_ignore_ascii_case(&file_stem(path)) {
                solver_locations.push(SolverLocation::File(source.clone()));
            }
        }
        if solver_locations.is_empty() && files.len() == 1 {
            name = folder.into();
            solver_locations.push(SolverLocation::Folder(folder.into()));
        }
        let read = read_json_file(path);
        if read.as_ref().is_ok_and(|spec| spec.cases.is_empty()) {
            dir.tree.ignore(path, "it has no tests");
            continue;
        }
        let file = SampleFile { path, name: &name, folder, solver_locations };
        specs.push(file.into_spec(dir, read)?);
    }
    Ok(specs)
}

/// Whether the start of a JSON file looks like a `CompanionProblem`.
fn is_task(head: &str) -> bool {
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    let is_truncated =
        has("url") && (has("timeLimit") || has("memoryLimit")) && !head.trim_end().ends_with('}');
    // Competitive Companion's own test files have `parser`, and wrap a task in `result`.
    (is_truncated || (has("tests") && has("input") && (has("timeLimit") || has("url"))))
        && !has("parser")
}

fn read_json_file(file: &Path) -> Result<ProblemSpec> {
    let task: CompanionProblem = parse_json(file, &read_settings_file(file)?)?;
    if task.input.iter().chain(&task.output).any(|setting| setting.r#type == "regex") {
        bail!("{}: an `input` or `output` of the type `regex` is not supported", shown(file));
    }
    spec_of(task, "Competitive Companion", file, Match::Lines)
}

/// Reads a file of cph's. `dir` is the folder of its source.
fn read_cph_file(dir: PackageDir, file: &Path) -> Result<ProblemSpec> {
    let task: CompanionProblem = parse_json(file, &read_settings_file(file)?)?;
    let stored_path = task.custom_checker_path.as_deref().unwrap_or_default().trim().to_owned();
    // cph stores these keys, but always uses the standard streams.
    let task = CompanionProblem { input: None, output: None, ..task };
    let mut spec = spec_of(task, "cph", file, Match::Site(LineRule::Cph))?;
    if !stored_path.is_empty() && !spec.cases.is_empty() {
        let Some(path) = find_checker(dir, &stored_path) else {
            bail!(
                "{}: the checker {} is not in or below the source's folder; move it there",
                shown(file),
                escape(stored_path)
            );
        };
        let program = dir.program(&path, Some(dir.languages.named("python")?));
        let protocol = Protocol::Site(SiteProtocol::Cph);
        spec.overrides.checker = Some(CheckerChoice::Packaged(program, protocol));
    }
    Ok(spec)
}

/// The file under `dir` that has the longest end of this path, which may be from another machine.
fn find_checker(dir: PackageDir, stored_path: &str) -> Option<PathBuf> {
    let parts = Vec::from_iter(stored_path.split(['/', '\\']));
    (0..parts.len()).find_map(|start| dir.file(&parts[start..].join("/")).ok())
}

fn spec_of(task: CompanionProblem, format: &str, file: &Path, mode: Match) -> Result<ProblemSpec> {
    let overrides =
        Overrides { mode: Some(mode), ..task.overrides().with_context(|| shown(file))? };
    let spec = spec_of_samples(format, file, task.tests.into_iter().map(Sample::from).collect())?;
    if task.interactive && !spec.cases.is_empty() {
        bail!("{} describes an interactive problem, so its samples cannot be run", shown(file));
    }
    Ok(ProblemSpec { overrides, ..spec })
}
