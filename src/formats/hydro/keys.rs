//! The keys of `config.yaml`.

use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::formats::shared::yaml::{self, Entries, List, Map, Value};
use crate::units::{MIB, parse_duration, parse_size};

pub const UNSUPPORTED_KEYS: [&str; 2] = ["redirect", "template"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ConfigKeys {
    pub r#type: Value,
    pub multi_pass: Value,
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    #[serde(deserialize_with = "memory")]
    pub memory: Option<u64>,
    pub time_limit_rate: Map<Entries<Value>>,
    pub memory_limit_rate: Map<Entries<Value>>,
    /// With `sum`, solvers read `sum.in` and write `sum.out`.
    #[serde(deserialize_with = "yaml::file_name")]
    pub filename: Option<String>,
    pub checker_type: Value,
    pub checker: Value<ProgramKeys>,
    pub interactor: Value<ProgramKeys>,
    /// The files to put beside the checker or the interactor, and beside the solver.
    pub judge_extra_files: Value,
    pub user_extra_files: Value,
    pub subtasks: List<SubtaskKeys>,
    /// The cases of a problem without subtasks.
    pub cases: List<CaseKeys>,
}

impl yaml::Keys for ConfigKeys {
    /// These change no verdict, or only other types of problem use them. Hydro reads no `score`.
    const IGNORED: &str =
        "validator langs detail subType key score target manager num_processes answers";
}

/// The long form of a program's file name.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProgramKeys {
    pub file: Option<String>,
    pub lang: Value,
}

impl yaml::Keys for ProgramKeys {}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SubtaskKeys {
    pub id: Option<String>,
    pub r#type: Value,
    /// The ids of the subtasks that must pass first.
    pub r#if: Value,
    #[serde(deserialize_with = "score")]
    pub score: Option<f64>,
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    #[serde(deserialize_with = "memory")]
    pub memory: Option<u64>,
    pub cases: List<CaseKeys>,
}

impl yaml::Keys for SubtaskKeys {}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CaseKeys {
    #[serde(deserialize_with = "yaml::number")]
    pub id: Option<f64>,
    pub input: Value,
    pub output: Value,
    #[serde(deserialize_with = "score")]
    pub score: Option<f64>,
    #[serde(deserialize_with = "time")]
    pub time: Option<Duration>,
    #[serde(deserialize_with = "memory")]
    pub memory: Option<u64>,
}

impl yaml::Keys for CaseKeys {}

/// What `read` makes of a value. To Hydro, 0 is the same as no value.
fn unless_zero<'de, D: Deserializer<'de>, T>(
    input: D,
    read: impl Fn(&Value) -> anyhow::Result<T>,
) -> Result<Option<T>, D::Error> {
    let read = |value: &Value| match value.number() {
        Ok(0.0) => Ok(None),
        _ => read(value).map(Some),
    };
    Ok(yaml::converted(input, read)?.flatten())
}

fn score<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    unless_zero(input, Value::number)
}

/// A time, which is in milliseconds if it has no unit or the unit `m`.
fn time<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Duration>, D::Error> {
    let parse = |text: &str| {
        let number = text.strip_suffix(['m', 'M']).unwrap_or(text);
        if number.parse::<f64>().is_ok() {
            return parse_duration(&format!("{number}ms"));
        }
        parse_duration(text)
    };
    unless_zero(input, |value| value.parse(parse))
}

/// A size, rounded up to whole MiB.
fn memory<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u64>, D::Error> {
    unless_zero(input, |value| Ok(value.parse(parse_size)?.next_multiple_of(MIB)))
}
