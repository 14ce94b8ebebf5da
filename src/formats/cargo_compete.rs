//! cargo-compete's `testcases/ALIAS.yml`, one for each binary of a package.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use globset::Glob;

use super::shared::cargo;
use super::shared::format::Format;
use super::shared::listed::has_key;
use super::shared::package_dir::PackageDir;
use super::shared::samples::{SampleFile, inline_case};
use super::shared::spec::{ProblemSpec, SolverLocation};
use super::shared::yaml::Node;
use crate::config::{check_glob, read_settings_file};
use crate::fs::{extension, file_stem, slashed};
use crate::limits;
use crate::model::{CargoBinary, Case, CaseSettings, Comparison, Match, Tolerance};
use crate::text::escape;
use crate::units::parse_duration;

pub const FORMAT: Format = Format::SampleFiles(suites);

fn suites(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let (Some(folder), true) = (dir.folder.parent(), dir.folder.ends_with("testcases")) else {
        return Ok(Vec::new());
    };
    let listing = dir.tree.list(dir.folder)?;
    let files: Vec<&PathBuf> = listing
        .files()
        .filter(|it| extension(it) == "yml" && has_key(it, &["type", "cases"]))
        .collect();
    let Some(binaries) =
        (!files.is_empty()).then(|| cargo::binaries(dir.tree, folder)).transpose()?.flatten()
    else {
        return Ok(Vec::new());
    };
    let mut specs = Vec::new();
    for path in files {
        let alias = file_stem(path);
        let solver = binary(&binaries, &alias).map(|it| SolverLocation::File(it.entry.clone()));
        let Some(read) = read(dir, path).transpose() else { continue };
        let solver_locations = Vec::from_iter(solver);
        let file = SampleFile { path, name: &folder.join(&alias), folder, solver_locations };
        specs.push(file.into_spec(dir, read)?);
    }
    Ok(specs)
}

/// The manifest has `NAME = { alias = "a" }`, or in its older form `a = { name = "NAME" }`.
fn binary<'a>(binaries: &'a [CargoBinary], alias: &str) -> Option<&'a CargoBinary> {
    let declared = || {
        let manifest: toml::Table =
            toml::from_str(&read_settings_file(&binaries.first()?.manifest).ok()?).ok()?;
        let table = manifest
            .get("package")?
            .get("metadata")?
            .get("cargo-compete")?
            .get("bin")?
            .as_table()?;
        let newer = table
            .iter()
            .find(|(_, it)| it.get("alias").and_then(|it| it.as_str()) == Some(alias))
            .map(|it| it.0.as_str());
        let name = newer.or_else(|| table.get(alias)?.get("name")?.as_str())?;
        binaries.iter().find(|it| it.name == name)
    };
    declared()
        .or_else(|| binaries.iter().find(|it| it.name == alias || file_stem(&it.entry) == alias))
}

/// `None` for a problem that has no samples to run.
fn read(dir: PackageDir, file: &Path) -> Result<Option<ProblemSpec>> {
    let root = Node::read(file)?;
    let mut spec = ProblemSpec::new("cargo-compete", file);
    let kinds = [("Batch", true), ("Interactive", false), ("Unsubmittable", false)];
    if root
        .at(&["type"], |it| it.one_of(&kinds))?
        .ok_or_else(|| root.fault("there is no `type`"))?
    {
        let CaseSettings { time_limit, comparison, .. } = terms(&root)?;
        spec.overrides = spec.overrides.with_comparison(comparison.unwrap_or_default());
        spec.overrides.time_limit = time_limit;
        let mut names = HashSet::new();
        for (node, number) in root.cases("cases")?.iter().zip(1..) {
            let name =
                node.at(&["name"], Node::text)?.map(escape).filter(|name| !names.contains(name));
            let input =
                node.at(&["in"], Node::text)?.ok_or_else(|| node.fault("the case has no `in`"))?;
            let case = inline_case(
                file,
                name.unwrap_or(format!("case{number}")),
                input,
                node.at(&["out"], Node::text)?,
            );
            names.insert(case.name.clone());
            spec.cases_mut().push(Case { settings: Arc::new(terms(node)?), ..case });
        }
        for node in root.get("extend")?.map_or(&[][..], Node::list) {
            spec.cases_mut().extend(extension_cases(dir, node)?);
            node.check_count(spec.cases.len(), limits::LISTED_CASES, "cases")?;
        }
    }
    if spec.cases.is_empty() {
        dir.tree.ignore(file, "it has no cases, or is of an interactive problem");
    }
    Ok((!spec.cases.is_empty()).then_some(spec))
}

fn terms(node: &Node) -> Result<CaseSettings> {
    let time =
        |text: &str| text.split_whitespace().map(parse_duration).sum::<Result<Duration, _>>();
    Ok(CaseSettings {
        time_limit: node.at(&["timelimit"], |it| it.parsed(time))?,
        comparison: node.at(&["match"], comparison)?,
        ..CaseSettings::default()
    })
}

fn comparison(node: &Node) -> Result<Comparison> {
    if !node.is_map() {
        let mode = node.one_of(&[
            ("Exact", Match::Exact),
            ("SplitWhitespace", Match::Tokens),
            ("Lines", Match::Lines),
        ])?;
        return Ok(Comparison { mode, ..Comparison::default() });
    }
    if node.get("Checker")?.or(node.get("cmd")?).is_some() {
        return Err(node.fault("checkers that are shell commands are not supported"));
    }
    let bounds = node.get("Float")?.unwrap_or(node);
    let [absolute, relative] =
        ["absolute_error", "relative_error"].map(|key| bounds.at(&[key], Node::number));
    let tolerance = Tolerance::of_package(absolute?.unwrap_or(0.0), relative?.unwrap_or(0.0));
    Ok(Comparison { mode: Match::Lines, ignore_case: false, tolerance: Some(tolerance) })
}

/// The files that an `extend` entry names. Its folder is often not there until they are downloaded.
fn extension_cases(dir: PackageDir, node: &Node) -> Result<Vec<Case>> {
    let Some(folder) =
        node.at(&["path"], |it| it.parsed(|it| dir.inside(it)))?.filter(|it| it.is_dir())
    else {
        return Ok(Vec::new());
    };
    let listings = dir.tree.walk_all(&folder)?;
    let matching = |key| {
        let glob = node.at(&[key], |it| {
            it.parsed(check_glob)?;
            Glob::new(it.text()?.trim_start_matches('/'))
                .map_err(|error| it.fault(error.to_string()))
        })?;
        let glob =
            glob.ok_or_else(|| node.fault(format!("the entry has no `{key}`")))?.compile_matcher();
        let files = listings
            .values()
            .flat_map(|it| it.files())
            .filter(|it| it.strip_prefix(&folder).is_ok_and(|it| glob.is_match(it)));
        anyhow::Ok(Vec::from_iter(files.cloned()))
    };
    let (answers, terms) = (matching("out")?, Arc::new(terms(node)?));
    let case = |input: PathBuf| Case {
        name: slashed(input.strip_prefix(&folder).unwrap_or(&input)),
        answer: answers.iter().find(|it| it.file_stem() == input.file_stem()).cloned(),
        settings: terms.clone(),
        input,
        ..Case::default()
    };
    Ok(matching("in")?.into_iter().map(case).collect())
}
