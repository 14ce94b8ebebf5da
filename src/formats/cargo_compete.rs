//! cargo-compete's format: a Cargo package with a file `testcases/ALIAS.yml` for each binary.
//!
//! ```yaml
//! type: Batch
//! timelimit: 2s
//! match: Lines
//! cases:
//!   - {name: sample1, in: "1 2\n", out: "3\n"}
//! extend:
//!   - {path: ./a, in: /in/*.txt, out: /out/*.txt}
//! ```

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use globset::Glob;
use serde::{Deserialize, Deserializer};

use super::shared::cargo;
use super::shared::format::ProblemFormat;
use super::shared::listed::has_key;
use super::shared::package_dir::PackageDir;
use super::shared::samples::{SampleFile, inline_case};
use super::shared::spec::{ProblemSpec, SolverLocation};
use super::shared::yaml::{self, List, Map, Value};
use crate::config::{check_glob, read_settings_file};
use crate::fs::{extension, file_stem, slashed};
use crate::limits;
use crate::model::{CargoBinary, Case, CaseSettings, Comparison, Match, Tolerance};
use crate::text::escape;
use crate::units::parse_duration;

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_folder);

#[derive(Default, Deserialize)]
#[serde(default)]
struct SuiteKeys {
    r#type: Value,
    #[serde(deserialize_with = "time")]
    timelimit: Option<Duration>,
    r#match: Value<MatchKeys>,
    cases: List<CaseKeys>,
    extend: List<ExtendKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CaseKeys {
    name: Option<String>,
    r#in: Option<String>,
    out: Option<String>,
    #[serde(deserialize_with = "time")]
    timelimit: Option<Duration>,
    r#match: Value<MatchKeys>,
}

/// Cases that are kept as files. `in` and `out` are globs under the folder `path`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ExtendKeys {
    path: Value,
    r#in: Value,
    out: Value,
    #[serde(deserialize_with = "time")]
    timelimit: Option<Duration>,
    r#match: Value<MatchKeys>,
}

/// `Float: {absolute_error: 1e-6}` or `Checker: {cmd: ...}`. With a tag, as in `!Float`, the inner
/// keys come directly.
#[derive(Default, Deserialize)]
#[serde(default)]
struct MatchKeys {
    #[serde(rename = "Float")]
    float: Value<MatchKeys>,
    #[serde(deserialize_with = "yaml::number")]
    absolute_error: Option<f64>,
    #[serde(deserialize_with = "yaml::number")]
    relative_error: Option<f64>,
    #[serde(rename = "Checker")]
    checker: Value,
    cmd: Value,
}

/// A time that may have several parts, such as `2s 500ms`.
fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let parse = |text: &str| text.split_whitespace().map(parse_duration).sum();
    yaml::converted(input, |value| value.parse(parse))
}

/// Returns a problem for each test suite in a `testcases` folder, and none for any other folder.
fn read_folder(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let mut specs = Vec::new();
    let package = match dir.folder.parent() {
        Some(package) if dir.folder.ends_with("testcases") => package,
        _ => return Ok(specs),
    };
    let listing = dir.tree.list(dir.folder)?;
    let is_suite = |path: &&PathBuf| extension(path) == "yml" && has_key(path, &["type", "cases"]);
    let suites: Vec<&PathBuf> = listing.files().filter(is_suite).collect();
    if suites.is_empty() {
        return Ok(specs);
    }
    let Some(binaries) = cargo::binaries(dir.tree, package)? else { return Ok(specs) };

    for path in suites {
        // An error belongs to this one problem, so `into_spec` is given the whole result.
        let spec = read_suite(dir, path);
        if spec.as_ref().is_ok_and(|spec| spec.cases.is_empty()) {
            dir.tree.ignore(path, "it has no cases, or its `type` is not `Batch`");
            continue;
        }
        let alias = file_stem(path);
        let mut solver_locations = Vec::new();
        if let Some(binary) = find_binary(&binaries, &alias) {
            solver_locations.push(SolverLocation::File(binary.entry.clone()));
        }
        let file =
            SampleFile { path, name: &package.join(&alias), folder: package, solver_locations };
        specs.push(file.into_spec(dir, spec)?);
    }
    Ok(specs)
}

/// The binary that `Cargo.toml` gives this alias, or else the one that is named like it.
fn find_binary<'a>(binaries: &'a [CargoBinary], alias: &str) -> Option<&'a CargoBinary> {
    if let Some(name) = declared_name(&binaries.first()?.manifest, alias)
        && let Some(binary) = binaries.iter().find(|binary| binary.name == name)
    {
        return Some(binary);
    }
    binaries.iter().find(|binary| binary.name == alias || file_stem(&binary.entry) == alias)
}

/// The `NAME` in `NAME = { alias = "a" }`, or in the older form `a = { name = "NAME" }`.
fn declared_name(manifest: &Path, alias: &str) -> Option<String> {
    let manifest: toml::Table = toml::from_str(&read_settings_file(manifest).ok()?).ok()?;
    let metadata = manifest.get("package")?.get("metadata")?;
    let binaries = metadata.get("cargo-compete")?.get("bin")?.as_table()?;
    for (name, binary) in binaries {
        if binary.get("alias").and_then(toml::Value::as_str) == Some(alias) {
            return Some(name.clone());
        }
    }
    Some(binaries.get(alias)?.get("name")?.as_str()?.into())
}

/// Reads one test suite. Only those of the type `Batch` have cases.
fn read_suite(dir: PackageDir, path: &Path) -> Result<ProblemSpec> {
    let suite: Map<SuiteKeys> = yaml::read(path)?;
    let mut spec = ProblemSpec::new("cargo-compete", path);
    if suite.r#type.is_null() {
        return Err(suite.place.error("the key `type` is missing"));
    }
    let is_batch = suite.r#type.one_of(&[
        ("Batch", true),
        ("Interactive", false),
        ("Unsubmittable", false),
    ])?;
    if !is_batch {
        return Ok(spec);
    }
    let comparison = suite.r#match.optional(comparison)?.unwrap_or_default();
    spec.overrides = spec.overrides.with_comparison(comparison);
    spec.overrides.time_limit = suite.timelimit;

    suite.cases.place.check_count(suite.cases.items.len(), limits::LISTED_CASES, "cases")?;
    let mut names = HashSet::new();
    for (keys, number) in suite.cases.items.iter().zip(1..) {
        let name = match keys.name.as_ref().map(escape) {
            Some(name) if !names.contains(&name) => name,
            _ => format!("case{number}"),
        };
        names.insert(name.clone());
        let Some(input) = &keys.r#in else {
            return Err(keys.place.error("the case has no `in`"));
        };
        let case = inline_case(path, name, input, keys.out.as_deref());
        let settings = case_settings(keys.timelimit, &keys.r#match)?;
        spec.cases_mut().push(Case { settings, ..case });
    }
    for keys in &suite.extend.items {
        spec.cases_mut().extend(cases_in_files(dir, keys)?);
        keys.place.check_count(spec.cases.len(), limits::LISTED_CASES, "cases")?;
    }
    Ok(spec)
}

fn case_settings(
    time_limit: Option<Duration>,
    matching: &Value<MatchKeys>,
) -> Result<Arc<CaseSettings>> {
    let comparison = matching.optional(comparison)?;
    Ok(Arc::new(CaseSettings { time_limit, comparison, ..CaseSettings::default() }))
}

fn comparison(value: &Value<MatchKeys>) -> Result<Comparison> {
    let Some(keys) = value.as_map() else {
        let mode = value.one_of(&[
            ("Exact", Match::Exact),
            ("SplitWhitespace", Match::Tokens),
            ("Lines", Match::Lines),
        ])?;
        return Ok(Comparison { mode, ..Comparison::default() });
    };
    if !keys.checker.is_null() || !keys.cmd.is_null() {
        return Err(value.place.error("checkers that are shell commands are not supported"));
    }
    let float = keys.float.or(value).map()?;
    let tolerance = Tolerance::of_package(
        float.absolute_error.unwrap_or(0.0),
        float.relative_error.unwrap_or(0.0),
    );
    Ok(Comparison { mode: Match::Lines, ignore_case: false, tolerance: Some(tolerance) })
}

/// The cases of an `extend` entry. Its folder is often missing until they are downloaded.
fn cases_in_files(dir: PackageDir, keys: &Map<ExtendKeys>) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let folder = match keys.path.optional(|path| path.parse(|text| dir.inside(text)))? {
        Some(folder) if folder.is_dir() => folder,
        _ => return Ok(cases),
    };
    let listings = dir.tree.walk_all(&folder)?;
    let matching_files = |key: &str, glob: &Value| -> Result<Vec<&PathBuf>> {
        if glob.is_null() {
            return Err(keys.place.error(format!("the entry has no `{key}`")));
        }
        let glob = glob.parse(parse_glob)?.compile_matcher();
        let matches = |path: &&PathBuf| path.strip_prefix(&folder).is_ok_and(|p| glob.is_match(p));
        Ok(listings.values().flat_map(|listing| listing.files()).filter(matches).collect())
    };
    let answers = matching_files("out", &keys.out)?;
    let settings = case_settings(keys.timelimit, &keys.r#match)?;
    for input in matching_files("in", &keys.r#in)? {
        let answer = answers.iter().find(|answer| answer.file_stem() == input.file_stem());
        cases.push(Case {
            name: slashed(input.strip_prefix(&folder)?),
            input: input.clone(),
            answer: answer.copied().cloned(),
            settings: settings.clone(),
            ..Case::default()
        });
    }
    Ok(cases)
}

fn parse_glob(text: &str) -> Result<Glob, String> {
    check_glob(text)?;
    Glob::new(text.trim_start_matches('/')).map_err(|error| error.to_string())
}
