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

use super::shared::format::{Format, PackageFormat, WarnIfUnread};
use super::shared::package_dir::PackageDir;
use super::shared::spec::{Margins, ProblemSpec};
use crate::config::CheckerChoice;
use crate::fs::{file_name, is_present, shown};
use crate::model::{Diagnostic, Program, Protocol, Validator};
use crate::text::listed;
use data::DataFolder;
use manifest::{Manifest, Version};

pub const FORMAT: Format = Format::Package(PackageFormat {
    name: "Kattis",
    files: &FILES,
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Never,
});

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

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let mut spec = ProblemSpec::default();
    let manifest = Manifest::read(dir.folder, &mut spec)?;
    domjudge::read_time_limit(dir.folder, &mut spec)?;
    spec.graders.additions = programs::included(dir)?;
    spec.graders.python = programs::python(dir);
    let judge = output_validator(dir, &manifest, &mut spec)?;
    let has_judge = judge.is_some();
    let judge =
        judge.map_or(CheckerChoice::None, |it| CheckerChoice::Packaged(it, Protocol::Kattis));
    let (checker, interactor) = if manifest.is_interactive {
        (CheckerChoice::None, judge)
    } else {
        (judge, CheckerChoice::None)
    };
    (spec.overrides.checker, spec.overrides.interactor) = (Some(checker), Some(interactor));

    spec.validators = input_validators(dir)?;
    let data = DataFolder::read(dir, &mut spec)?;
    cases::read(&data, &manifest, has_judge, &mut spec)?;
    if manifest.is_scoring {
        spec.scoring = Some(scores::read(dir, &data, &manifest, has_judge, spec.cases_mut())?);
    } else {
        scores::name_unused_grading(&data, &mut spec.diagnostics)?;
    }
    let witnesses = submissions::read(dir, &manifest, has_judge, &mut spec)?;
    spec.margins = Some(Margins { witnesses, ..manifest.margins });
    name_what_is_not_run(dir, &mut spec);
    Ok(spec)
}

fn output_validator(
    dir: PackageDir,
    manifest: &Manifest,
    spec: &mut ProblemSpec,
) -> Result<Option<Program>> {
    let mut found = programs::helpers(dir, &dir.folder.join("output_validators"))?;
    let single = dir.folder.join("output_validator");
    if single.is_dir() {
        // Drafts put the program in a folder of its own inside.
        let is_itself =
            dir.tree.list(&single)?.files().any(|it| programs::is_program_file(dir, it));
        found.extend(if is_itself {
            Vec::from_iter(programs::helper(dir, &single)?)
        } else {
            programs::helpers(dir, &single)?
        });
    }
    let names = || listed(found.iter().map(|(path, _)| shown(path)));
    let is_wanted = manifest.is_custom || manifest.version != Version::Legacy;
    match &found[..] {
        [] if manifest.is_custom => bail!(
            "{} asks for an output validator, and there is none",
            shown(&dir.folder.join(manifest::FILE))
        ),
        [] => {}
        _ if !is_wanted => spec.diagnostics.push(Diagnostic::warning(format!(
            "{} is not used, since problem.yaml lacks `validation: custom`",
            names()
        ))),
        [_] => {}
        _ => spec.diagnostics.push(Diagnostic::skipped(format!(
            "several output validators are not supported, so only the first of {} is run",
            names()
        ))),
    }
    Ok(found.into_iter().next().filter(|_| is_wanted).map(|(_, program)| program))
}

fn input_validators(dir: PackageDir) -> Result<Vec<Validator>> {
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
            .extend(programs::helpers(dir, &dir.folder.join(name))?.into_iter().map(validator));
    }
    Ok(validators)
}

fn name_what_is_not_run(dir: PackageDir, spec: &mut ProblemSpec) {
    for path in ["static_validator", "static_validators"]
        .map(|it| dir.folder.join(it))
        .iter()
        .filter(|it| it.exists())
    {
        spec.diagnostics.push(Diagnostic::skipped(format!(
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
        let path = dir.folder.join(name);
        if path.exists() {
            dir.tree.ignore(&path, reason);
        }
    }
}
