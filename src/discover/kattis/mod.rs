//! Kattis and DOMjudge packages: the legacy format, the drafts of 2023, and 2025-09.
//!
//! Packages from the time of the drafts mix the versions, so both spellings of a folder or a key
//! are read whatever the version says.

mod cases;
mod data;
mod domjudge;
mod flags;
mod labels;
mod manifest;
mod programs;
mod scores;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::package::{Format, Margins, Package, Site};
use super::settings::CheckerChoice;
use crate::fs::{file_name, is_present, shown};
use crate::model::{Diagnostic, Program, Protocol, Validator};
use crate::text::listed;
use data::DataFolder;
use manifest::{Manifest, Version};

pub const FORMAT: Format =
    Format { name: "Kattis", files: &FILES, recognises, read, is_data_only: false };

const FILES: [&str; 5] =
    [manifest::FILE, domjudge::INI_FILE, domjudge::LIMIT_FILE, "submissions", "data"];

fn recognises(folder: &Path) -> bool {
    let has = |name: &str| is_present(&folder.join(name));
    has("data")
        && (has("data/secret") || has("data/sample"))
        && [manifest::FILE, domjudge::INI_FILE, domjudge::LIMIT_FILE, "submissions/accepted"]
            .into_iter()
            .any(has)
}

fn read(site: Site) -> Result<Package> {
    let mut package = Package::default();
    let manifest = Manifest::read(site.folder, &mut package)?;
    domjudge::read_time_limit(site.folder, &mut package)?;
    package.fittings.additions = programs::included(site)?;
    package.fittings.python = programs::python(site);
    let judge = output_validator(site, &manifest, &mut package)?;
    let has_judge = judge.is_some();
    let judge =
        judge.map_or(CheckerChoice::None, |it| CheckerChoice::Packaged(it, Protocol::Kattis));
    let (checker, interactor) = if manifest.is_interactive {
        (CheckerChoice::None, judge)
    } else {
        (judge, CheckerChoice::None)
    };
    (package.overrides.checker, package.overrides.interactor) = (Some(checker), Some(interactor));

    package.validators = input_validators(site)?;
    let data = DataFolder::read(site, &mut package)?;
    cases::read(&data, &manifest, has_judge, &mut package)?;
    if manifest.is_scoring {
        package.scoring =
            Some(scores::read(site, &data, &manifest, has_judge, &mut package.cases)?);
    } else {
        scores::name_unused_grading(&data, &mut package.diagnostics)?;
    }
    let witnesses = submissions::read(site, &manifest, has_judge, &mut package)?;
    package.margins = Some(Margins { witnesses, ..manifest.margins });
    name_what_is_not_run(site, &mut package);
    Ok(package)
}

fn output_validator(
    site: Site,
    manifest: &Manifest,
    package: &mut Package,
) -> Result<Option<Program>> {
    let mut found = programs::helpers(site, &site.folder.join("output_validators"))?;
    let single = site.folder.join("output_validator");
    if single.is_dir() {
        // Drafts put the program in a folder of its own inside.
        let is_itself =
            site.tree.list(&single)?.files().any(|it| programs::is_program_file(site, it));
        found.extend(if is_itself {
            Vec::from_iter(programs::helper(site, &single)?)
        } else {
            programs::helpers(site, &single)?
        });
    }
    let names = || listed(found.iter().map(|(path, _)| shown(path)));
    let is_wanted = manifest.is_custom || manifest.version != Version::Legacy;
    match &found[..] {
        [] if manifest.is_custom => bail!(
            "{} asks for an output validator, and there is none",
            shown(&site.folder.join(manifest::FILE))
        ),
        [] => {}
        _ if !is_wanted => package.diagnostics.push(Diagnostic::warning(format!(
            "{} is not used, since problem.yaml lacks `validation: custom`",
            names()
        ))),
        [_] => {}
        _ => package.diagnostics.push(Diagnostic::skipped(format!(
            "several output validators are not supported, so only the first of {} is run",
            names()
        ))),
    }
    Ok(found.into_iter().next().filter(|_| is_wanted).map(|(_, program)| program))
}

fn input_validators(site: Site) -> Result<Vec<Validator>> {
    let validator = |(path, program): (PathBuf, Program)| {
        let is_script = path.extension().is_some_and(|it| it == "ctd");
        Validator {
            name: file_name(&path),
            program,
            accepting_codes: if is_script { &[0, 42] } else { &[42] },
            takes_path: false,
        }
    };
    let mut validators = Vec::new();
    for name in ["input_validators", "input_format_validators"] {
        validators
            .extend(programs::helpers(site, &site.folder.join(name))?.into_iter().map(validator));
    }
    Ok(validators)
}

fn name_what_is_not_run(site: Site, package: &mut Package) {
    for path in ["static_validator", "static_validators"]
        .map(|it| site.folder.join(it))
        .iter()
        .filter(|it| it.exists())
    {
        package.diagnostics.push(Diagnostic::skipped(format!(
            "static validators are not supported, so {} is not run",
            shown(path)
        )));
    }
    for (name, reason) in [
        ("generators", "a package holds its cases ready, so generators are not run"),
        ("input_visualizer", "visualizers are not run"),
        ("output_visualizer", "visualizers are not run"),
        ("answer_validators", "answer validators are not run"),
        ("data/invalid_output", "tests of the output validator are not run"),
        ("data/valid_output", "tests of the output validator are not run"),
    ] {
        let path = site.folder.join(name);
        if path.exists() {
            site.tree.remarks.ignore(&path, reason);
        }
    }
}
