//! The JSON that Competitive Companion sends, as it is or as cph keeps it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::{Samples, inline_case};
use crate::discover::names::is_generic;
use crate::discover::package::{Package, Site, head};
use crate::discover::places::Place;
use crate::discover::settings::Overrides;
use crate::discover::yaml::{fault_at, read_manifest};
use crate::fs::{extension, file_name, file_stem, shown};
use crate::limits::{self, check_count};
use crate::model::{Diagnostic, Match};
use crate::text::escape;
use crate::units::{MIB, parse_file_name};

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
pub fn saved_by_cph(site: Site) -> Result<Vec<Samples>> {
    let folder = if site.folder.ends_with(CPH_FOLDER) {
        site.folder.parent().unwrap_or(site.folder)
    } else {
        site.folder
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
                _ = by_source.insert(source, file.clone()).inspect(|older| {
                    site.tree.remarks.ignore(older, format!("{} is newer", shown(&file)))
                })
            }
            None => site.tree.remarks.ignore(&file, "its source is gone"),
        }
    }
    let project = site.tree.projects.governing(folder)?;
    by_source.retain(|source, _| !project.excludes(source));
    let samples = |(source, file): (&PathBuf, &PathBuf)| {
        let is_alone =
            by_source.keys().filter(|it| it.file_stem() == source.file_stem()).count() == 1;
        let name = if is_alone { source.with_extension("") } else { source.clone() };
        let package = read(site, "cph", file).transpose()?;
        Some(Samples {
            file: file.clone(),
            name,
            folder: folder.into(),
            places: vec![Place::File(source.clone())],
            package,
        })
    };
    Ok(by_source.iter().filter_map(samples).collect())
}

/// A file goes with the sources of its own name. The only one in a folder goes with all there.
pub fn saved_plainly(site: Site) -> Result<Vec<Samples>> {
    let listing = site.tree.list(site.folder)?;
    let mut files: Vec<&PathBuf> =
        listing.data.iter().filter(|it| extension(it) == "json").collect();
    let is_data = files.len() > MOST_FILES;
    files.retain(|file| !is_data && is_task(&head(file)));
    files.sort();
    let folder = if is_generic(site.folder) && listing.sources.is_empty() {
        site.folder.parent().unwrap_or(site.folder)
    } else {
        site.folder
    };
    let mut found = Vec::new();
    for &file in &files {
        let sources = &site.tree.list(folder)?.sources;
        let namesakes =
            sources.iter().filter(|it| file_stem(it).eq_ignore_ascii_case(&file_stem(file)));
        let (mut name, mut places) = (
            folder.join(file.file_stem().unwrap_or_default()),
            Vec::from_iter(namesakes.cloned().map(Place::File)),
        );
        if places.is_empty() && files.len() == 1 {
            (name, places) = (folder.into(), vec![Place::Folder(folder.into())]);
        }
        let package = read(site, "Competitive Companion", file).transpose();
        found.extend(package.map(|package| Samples {
            file: file.clone(),
            name,
            folder: folder.into(),
            places,
            package,
        }));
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
fn read(site: Site, format: &str, file: &Path) -> Result<Option<Package>> {
    let task: Task = serde_json::from_str(&read_manifest(file)?).map_err(|error| {
        let text = error.to_string();
        fault_at(file, error.line(), text.split(" at line ").next().unwrap_or(&text))
    })?;
    check_count(task.tests.len(), limits::LISTED_CASES, "cases")
        .map_err(|error| anyhow!("{}: {error}", shown(file)))?;
    let tests: Vec<&Test> = task
        .tests
        .iter()
        .filter(|it| !(it.input.trim().is_empty() && it.output.trim().is_empty()))
        .collect();
    if tests.is_empty() {
        site.tree.remarks.ignore(file, "it has no tests");
        return Ok(None);
    } else if task.interactive {
        bail!("{} is of an interactive problem, whose samples are no inputs", shown(file));
    }
    let overrides =
        Overrides { mode: Some(Match::Lines), ..task.overrides().with_context(|| shown(file))? };
    let mut package = Package { overrides, ..Package::new(format, file) };
    if let Some(stream) =
        [&task.input, &task.output].into_iter().flatten().find(|it| it.r#type == "regex")
    {
        package.diagnostics.push(Diagnostic::warning(format!(
            "{}: the type `{}` is not supported, so the standard streams are used",
            shown(file),
            stream.r#type
        )));
    }
    if task.custom_checker_path.is_some_and(|it| !it.trim().is_empty()) {
        package.diagnostics.push(Diagnostic::skipped(format!(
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
    package.cases = tests.into_iter().zip(1..).map(case).collect();
    Ok(Some(package))
}
