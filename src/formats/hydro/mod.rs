//! Hydro's format: a folder of cases with a `config.yaml` among them.
//!
//! ```yaml
//! time: 1s
//! memory: 256m
//! subtasks:
//!   - score: 40
//!     cases: [{input: 1.in, output: 1.out}]
//! ```
//!
//! If the file lists no cases, they are paired by their names.

mod keys;
mod languages;
mod names;
mod programs;
mod subtasks;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::shared::format::{PackageFormat, ProblemFormat, WarnIfUnread};
use super::shared::listed::{has_inputs, has_key, has_setting, refuse_keys};
use super::shared::package_dir::PackageDir;
use super::shared::spec::ProblemSpec;
use super::shared::yaml::{self, Map};
use crate::model::CaseSettings;
use crate::units::MIB;
use keys::{ConfigKeys, IGNORED_KEYS, UNSUPPORTED_KEYS};

pub const FORMAT: ProblemFormat = ProblemFormat::Package(PackageFormat {
    name: NAME,
    files: &FILES,
    recognises: |folder| settings_file(folder).is_some(),
    read,
    is_data_only: true,
    warn_if_unread: WarnIfUnread::BesideCases(&FILES),
});
const NAME: &str = "Hydro";
const FILES: [&str; 2] = ["config.yaml", "config.yml"];
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
const DEFAULT_MEMORY_LIMIT: u64 = 256 * MIB;
/// The values of `time_limit_rate` in the languages that Hydro comes with.
const DEFAULT_TIME_FACTORS: [(&str, f64); 2] = [("java", 2.0), ("kotlin", 2.0)];

/// Finds Hydro's settings file. Many programs have a `config.yaml`, so its content decides.
fn settings_file(folder: &Path) -> Option<PathBuf> {
    let is_typical = |key: &str, value: &str| match key {
        "time" | "memory" | "score" => value.starts_with(|c: char| c.is_ascii_digit()),
        "type" => ["default", "interactive", "communication", "submit_answer", "objective"]
            .contains(&value),
        _ => ["checker_type", "filename", "interactor", "cases"].contains(&key),
    };
    let is_hydros = |path: &PathBuf| {
        has_key(path, &["subtasks"])
            || ["time", "memory", "cases"].iter().all(|key| has_key(path, &[key]))
            || (has_setting(path, is_typical) && has_inputs(folder))
    };
    FILES.into_iter().map(|name| folder.join(name)).filter(|path| path.is_file()).find(is_hydros)
}

fn read(dir: PackageDir) -> Result<ProblemSpec> {
    let path = settings_file(dir.folder).unwrap_or_default();
    let config: Map<ConfigKeys> = yaml::read(&path)?;
    let mut spec = ProblemSpec::new(NAME, &path);
    refuse_keys(&config, &UNSUPPORTED_KEYS)?;
    spec.diagnostics.extend(config.key_warnings(IGNORED_KEYS));

    spec.overrides.time_limit = Some(config.time.unwrap_or(DEFAULT_TIME_LIMIT));
    spec.overrides.memory_limit = Some(config.memory.unwrap_or(DEFAULT_MEMORY_LIMIT));
    programs::read(dir, &config, &mut spec)?;

    let settings = CaseSettings {
        time_factors: languages::factors(dir, &config.time_limit_rate, &DEFAULT_TIME_FACTORS)?,
        memory_factors: languages::factors(dir, &config.memory_limit_rate, &[])?,
        ..CaseSettings::default()
    };
    let mut subtasks = subtasks::listed(dir, &config)?;
    if subtasks.is_empty() {
        subtasks = names::find_subtasks(dir, &mut spec)?;
    }
    subtasks::add(dir, subtasks, &settings, &mut spec);
    Ok(spec)
}
