//! cargo-compete's `testcases/ALIAS.yml`, one for each binary of a package.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use globset::Glob;

use super::{Samples, inline_case};
use crate::discover::cargo;
use crate::discover::filter::check_glob;
use crate::discover::listed::has_key;
use crate::discover::package::{Package, Site};
use crate::discover::places::Place;
use crate::discover::yaml::{Node, read_manifest};
use crate::fs::{extension, file_stem, slashed};
use crate::limits;
use crate::model::{CargoBinary, Case, CaseSettings, Comparison, Match, Tolerance};
use crate::text::escape;
use crate::units::parse_duration;

pub fn suites(site: Site) -> Result<Vec<Samples>> {
    let (Some(folder), true) = (site.folder.parent(), site.folder.ends_with("testcases")) else {
        return Ok(Vec::new());
    };
    let listing = site.tree.list(site.folder)?;
    let files: Vec<&PathBuf> = listing
        .files()
        .filter(|it| extension(it) == "yml" && has_key(it, &["type", "cases"]))
        .collect();
    let Some(binaries) =
        (!files.is_empty()).then(|| cargo::binaries(site.tree, folder)).transpose()?.flatten()
    else {
        return Ok(Vec::new());
    };
    let samples = |file: &PathBuf| {
        let alias = file_stem(file);
        let places =
            Vec::from_iter(binary(&binaries, &alias).map(|it| Place::File(it.entry.clone())));
        let package = read(site, file).transpose()?;
        Some(Samples {
            file: file.clone(),
            name: folder.join(&alias),
            folder: folder.into(),
            places,
            package,
        })
    };
    Ok(files.into_iter().filter_map(samples).collect())
}

/// The manifest has `NAME = { alias = "a" }`, or in its older form `a = { name = "NAME" }`.
fn binary<'a>(binaries: &'a [CargoBinary], alias: &str) -> Option<&'a CargoBinary> {
    let declared = || {
        let manifest: toml::Table =
            toml::from_str(&read_manifest(&binaries.first()?.manifest).ok()?).ok()?;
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
fn read(site: Site, file: &Path) -> Result<Option<Package>> {
    let root = Node::read(file)?;
    let mut package = Package::new("cargo-compete", file);
    let kinds = [("Batch", true), ("Interactive", false), ("Unsubmittable", false)];
    if root
        .at(&["type"], |it| it.one_of(&kinds))?
        .ok_or_else(|| root.fault("there is no `type`"))?
    {
        let CaseSettings { time_limit, comparison, .. } = terms(&root)?;
        package.overrides = package.overrides.with_comparison(comparison.unwrap_or_default());
        package.overrides.time_limit = time_limit;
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
            package.cases.push(Case { settings: Arc::new(terms(node)?), ..case });
        }
        for node in root.get("extend")?.map_or(&[][..], Node::list) {
            package.cases.extend(extension_cases(site, node)?);
            node.check_count(package.cases.len(), limits::LISTED_CASES, "cases")?;
        }
    }
    if package.cases.is_empty() {
        site.tree.remarks.ignore(file, "it has no cases, or is of an interactive problem");
    }
    Ok((!package.cases.is_empty()).then_some(package))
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
fn extension_cases(site: Site, node: &Node) -> Result<Vec<Case>> {
    let Some(folder) =
        node.at(&["path"], |it| it.parsed(|it| site.inside(it)))?.filter(|it| it.is_dir())
    else {
        return Ok(Vec::new());
    };
    let listings = site.tree.walk(&folder, |_| true)?;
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
