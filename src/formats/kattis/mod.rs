//! Kattis and DOMjudge packages: the legacy format, the drafts of 2023, and 2025-09.
//!
//! ```text
//! problem.yaml                  limits and the problem's type
//! data/sample/1.in, 1.ans       cases; a test_group.yaml applies to its folder
//! data/secret/...
//! submissions/accepted/a.cpp    solvers, in folders that name the expected verdict
//! output_validator/             the checker or interactor
//! input_validators/
//! include/cpp/                  graders
//! ```
//!
//! Packages from the time of the drafts mix the versions, so both spellings of a folder or a key
//! are read whatever the version says.

mod cases;
mod data;
mod domjudge;
mod flags;
mod keys;
mod languages;
mod manifest;
mod programs;
mod python;
mod rules;
mod scores;
mod submissions;

use std::path::Path;

use anyhow::{Result, bail};

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::package_dir::PackageDir;
use super::shared::spec::{Margins, ProblemSpec};
use crate::config::CheckerChoice;
use crate::fs::{extension, file_name, is_present, shown};
use crate::model::{Diagnostic, Program, Protocol, Validator};
use crate::text::listed;
use data::DataFolder;
use manifest::{Manifest, Version};
use programs::HelperProgram;

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: "Kattis",
    files: &[manifest::FILE, domjudge::INI_FILE, domjudge::LIMIT_FILE, "submissions", "data"],
    recognises,
    read,
    is_data_only: false,
    warn_if_unread: WarnIfUnread::Never,
});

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
    let mut manifest = Manifest::read(dir.folder, &mut spec)?;
    let solver_rules = languages::solver_rules(dir, &manifest)?;
    let dir = PackageDir { languages: &solver_rules.languages, ..dir };
    spec.graders.additions = programs::included(dir)?;

    spec.overrides.checker = Some(CheckerChoice::None);
    spec.overrides.interactor = Some(CheckerChoice::None);
    let settings_files = [manifest::FILE, domjudge::INI_FILE];
    if !settings_files.iter().any(|name| is_present(&dir.folder.join(name))) {
        // Nothing vouches for an output validator, so it is found and tested like any other checker.
        spec.overrides.checker = None;
    } else if let Some(program) = output_validator(dir, &manifest, &mut spec.diagnostics)? {
        manifest.has_output_validator = true;
        let choice = Some(CheckerChoice::Packaged(program, Protocol::Kattis));
        if manifest.is_interactive {
            spec.overrides.interactor = choice;
        } else {
            spec.overrides.checker = choice;
        }
    }
    domjudge::read_settings(dir.folder, &manifest, &mut spec)?;
    spec.validators = input_validators(dir, manifest.version)?;

    let data = DataFolder::read(dir, &dir.folder.join("data"), &mut spec)?;
    cases::read(&data, &manifest, &mut spec)?;
    if manifest.is_scoring {
        spec.scoring = Some(scores::read(dir, &data, &manifest, spec.cases_mut())?);
    } else {
        scores::refuse_lenient_grading(&data, &mut spec.diagnostics);
    }
    let solvers = submissions::read(dir, &manifest, &mut spec)?;
    spec.margins = Some(Margins { solvers, ..manifest.margins });
    submissions::check_languages(&solver_rules, &mut spec);
    report_unused_paths(dir, &mut spec.diagnostics);
    spec.solver_rules = Some(solver_rules);
    Ok(spec)
}

fn output_validator(
    dir: PackageDir,
    manifest: &Manifest,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Program>> {
    let version = manifest.version;
    let mut found = programs::helpers(dir, &dir.folder.join("output_validators"), version)?;
    let folder = dir.folder.join("output_validator");
    if folder.is_dir() {
        // The folder is the program, except in the drafts, which put that in a subfolder.
        if !dir.tree.list(&folder)?.files().any(|file| programs::is_program_file(dir, file)) {
            found.extend(programs::helpers(dir, &folder, version)?);
        } else if let Some(helper) = programs::helper(dir, &folder, version)? {
            found.push(helper);
        }
    }
    if found.is_empty() {
        if manifest.needs_output_validator {
            let file = shown(&dir.folder.join(manifest::FILE));
            bail!("{file} asks for an output validator, and there is none");
        }
        return Ok(None);
    }
    let names = listed(found.iter().map(|helper| shown(&helper.path)));
    if version == Version::Legacy && !manifest.needs_output_validator {
        let text =
            format!("{names} is not used, because problem.yaml does not have `validation: custom`");
        diagnostics.push(Diagnostic::warning(text));
        return Ok(None);
    }
    if found.len() > 1 {
        diagnostics.push(Diagnostic::skipped(format!(
            "several output validators are not supported, so only the first of {names} is run"
        )));
    }
    Ok(Some(found.remove(0).program))
}

fn input_validators(dir: PackageDir, version: Version) -> Result<Vec<Validator>> {
    let mut validators = Vec::new();
    for folder in ["input_validators", "input_format_validators"] {
        let folder = dir.folder.join(folder);
        for HelperProgram { path, program } in programs::helpers(dir, &folder, version)? {
            let is_checktestdata = extension(&path) == "ctd";
            validators.push(Validator {
                name: file_name(&path),
                program,
                accepting_codes: if is_checktestdata { &[0, 42] } else { &[42] },
                takes_path: false,
                takes_raw_input: true,
            });
        }
    }
    Ok(validators)
}

fn report_unused_paths(dir: PackageDir, diagnostics: &mut Vec<Diagnostic>) {
    for name in ["static_validator", "static_validators"] {
        let path = dir.folder.join(name);
        if path.exists() {
            let text =
                format!("static validators are not supported, so {} is not run", shown(&path));
            diagnostics.push(Diagnostic::skipped(text));
        }
    }
    for (name, right) in [
        ("problem.yml", manifest::FILE),
        ("submissions.yaml", "submissions/submissions.yaml"),
        ("submissions/submissions.yml", "submissions/submissions.yaml"),
    ] {
        let path = dir.folder.join(name);
        if path.exists() && !dir.folder.join(right).exists() {
            let text = format!("{} is not read; it must be {right}", shown(&path));
            diagnostics.push(Diagnostic::skipped(text));
        }
    }
    for (name, reason) in [
        ("generators", "generators are not run, because the cases are already in data"),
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
