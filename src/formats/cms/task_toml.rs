//! Reads task-maker's `task.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::task::{
    IGNORED_KEYS, NO_OUTPUT_ONLY, NO_SEVERAL_PROCESSES, ScoreType, Task, TaskFile, parse_io_file,
    parse_precision, parse_user_io,
};
use super::toml_file::TomlFile;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::shown;
use crate::model::Diagnostic;
use crate::text::{escape, listed};
use crate::units::{parse_duration, parse_size};

#[derive(Deserialize)]
struct Keys {
    time_limit: Spanned<f64>,
    memory_limit: Spanned<u32>,
    infile: Option<Spanned<String>>,
    outfile: Option<Spanned<String>>,
    user_io: Option<Spanned<String>>,
    score_type: Option<Spanned<String>>,
    score_precision: Option<Spanned<u32>>,
    output_only: Option<Spanned<bool>>,
    num_processes: Option<Spanned<u32>>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub fn read(dir: PackageDir, spec: &mut ProblemSpec) -> Result<Task> {
    let file = TomlFile::read(TaskFile::Toml.path(dir))?;
    let mut keys: Keys = file.keys()?;
    if let Some(value) = keys.output_only.filter(|value| *value.get_ref()) {
        return Err(file.error_at(&value, NO_OUTPUT_ONLY));
    }
    if let Some(value) = keys.num_processes.filter(|value| *value.get_ref() > 1) {
        return Err(file.error_at(&value, NO_SEVERAL_PROCESSES));
    }
    // task-maker names the task after its folder, whatever `name` says.
    for key in IGNORED_KEYS.split_whitespace().chain(["name"]) {
        keys.others.remove(key);
    }
    if !keys.others.is_empty() {
        let names = listed(keys.others.keys().map(|key| format!("`{}`", escape(key))));
        let text = format!("{}: unknown keys have no effect: {names}", shown(&file.path));
        spec.diagnostics.push(Diagnostic::warning(text));
    }
    spec.overrides.time_limit = file.parse(Some(&keys.time_limit), parse_duration)?;
    spec.overrides.memory_limit = file.parse(Some(&keys.memory_limit), parse_size)?;
    let score_type = file.parse(keys.score_type.as_ref(), ScoreType::parse)?;
    Ok(Task {
        input_file: file.parse(keys.infile.as_ref(), parse_io_file)?.flatten(),
        output_file: file.parse(keys.outfile.as_ref(), parse_io_file)?.flatten(),
        uses_fifos: file.parse(keys.user_io.as_ref(), parse_user_io)?,
        score_type: score_type.or(Some(ScoreType::Min)),
        score_precision: file.parse(keys.score_precision.as_ref(), parse_precision)?,
        ..Task::default()
    })
}
