//! Reads `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::keys::OutputValidatorKeys;
use crate::formats::shared::spec::{Margins, ProblemSpec};
use crate::formats::shared::yaml::{self, Entries, Map, Value};
use crate::limits;
use crate::model::{Diagnostic, Objective};
use crate::units::{KIB, MIB};

pub const FILE: &str = "problem.yaml";

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemKeys {
    problem_format_version: Value,
    r#type: Value<Entries<Value>>,
    validation: Value<Entries<Value>>,
    validator_flags: Value<OutputValidatorKeys>,
    limits: Map<LimitKeys>,
    /// The older name of `scoring`.
    grading: Map<GradingKeys>,
    scoring: Map<GradingKeys>,
    languages: Value,
    constants: Map<Entries<Value<Entries<Value>>>>,
}

impl yaml::Keys for ProblemKeys {
    const IGNORED: &str = "name uuid version author credits source source_url license \
        rights_owner embargo_until keywords allow_file_writing libraries";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GradingKeys {
    objective: Value,
    // These are older than the legacy format. They override the keys of every group.
    pub accept_score: Value,
    pub reject_score: Value,
    pub range: Value,
    pub on_reject: Value,
}

impl yaml::Keys for GradingKeys {
    const IGNORED: &str = "show_test_data_groups";
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitKeys {
    #[serde(deserialize_with = "yaml::duration")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "yaml::duration")]
    time_resolution: Option<Duration>,
    time_multipliers: Map<MultiplierKeys>,
    // The legacy names of the two multipliers.
    #[serde(deserialize_with = "yaml::factor")]
    time_multiplier: Option<f64>,
    #[serde(deserialize_with = "yaml::factor")]
    time_safety_margin: Option<f64>,
    #[serde(deserialize_with = "yaml::size")]
    memory: Option<u64>,
    #[serde(deserialize_with = "yaml::size")]
    output: Option<u64>,
    #[serde(deserialize_with = "yaml::duration")]
    validation_time: Option<Duration>,
    #[serde(deserialize_with = "yaml::size")]
    validation_memory: Option<u64>,
    validation_passes: Value,
    code: Value,
    // These are the least that a judge must provide. They are not enforced, and get a note.
    compilation_time: Value,
    compilation_memory: Value,
    validation_output: Value,
}

impl yaml::Keys for LimitKeys {}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MultiplierKeys {
    #[serde(deserialize_with = "yaml::factor")]
    ac_to_time_limit: Option<f64>,
    #[serde(deserialize_with = "yaml::factor")]
    time_limit_to_tle: Option<f64>,
}

impl yaml::Keys for MultiplierKeys {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft,
    Final,
}

const VERSIONS: [(&str, Version); 6] = [
    ("legacy", Version::Legacy),
    ("legacy-icpc", Version::Legacy),
    ("2023-07-draft", Version::Draft),
    ("2023-07", Version::Draft),
    ("2025-09-draft", Version::Draft),
    ("2025-09", Version::Final),
];

/// The settings that the rest of the package is read by.
pub struct Manifest {
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub needs_output_validator: bool,
    /// Whether an output validator is used. It is set once the programs have been looked for.
    pub has_output_validator: bool,
    /// Whether the output validator gives the scores.
    pub has_custom_score: bool,
    pub objective: Objective,
    pub grading: GradingKeys,
    pub validator_flags: Value<OutputValidatorKeys>,
    /// The codes of the languages that solvers may use. `None` allows all.
    pub languages: Option<Vec<String>>,
    /// The most bytes that a solver's files may have.
    pub code_limit: Option<u64>,
    pub margins: Margins,
}

impl Manifest {
    /// Reads the file, which may be missing. The limits and constants go directly into `spec`.
    pub fn read(folder: &Path, spec: &mut ProblemSpec) -> Result<Self> {
        let path = folder.join(FILE);
        let keys: Map<ProblemKeys> = yaml::read_if_present(&path)?;
        spec.files.push(path);
        spec.key_warnings.extend(&keys.key_warnings);
        let keys = keys.fields;

        let version = &keys.problem_format_version;
        spec.format = format!("Kattis {}", version.optional(Value::text)?.unwrap_or("legacy"));
        let version = version.optional(|name| name.one_of(&VERSIONS))?.unwrap_or(Version::Legacy);
        spec.graders.constants = constants(&keys.constants)?;

        let types = [type_words(&keys.r#type)?, type_words(&keys.validation)?].concat();
        let is = |name: &str| types.iter().any(|word| word == name);
        let passes = keys.limits.validation_passes.optional(|value| value.parse(parse_passes))?;
        spec.overrides.passes = is("multi-pass").then_some(passes.unwrap_or(2));
        spec.overrides.stop_early = Some(true);
        set_limits(&keys.limits, spec);

        let grading = if keys.grading.keys.is_empty() { keys.scoring } else { keys.grading };
        let objective = grading
            .objective
            .optional(|name| name.one_of(&[("max", Objective::Max), ("min", Objective::Min)]))?;
        Ok(Self {
            version,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            needs_output_validator: is("custom") || is("interactive") || is("multi-pass"),
            has_output_validator: false,
            has_custom_score: is("score"),
            objective: objective.unwrap_or(Objective::Max),
            grading: grading.fields,
            validator_flags: keys.validator_flags,
            languages: keys.languages.optional(Value::words)?.filter(|codes| codes != &["all"]),
            code_limit: keys.limits.code.optional(|value| value.parse(parse_kib))?,
            margins: margins(&keys.limits, version),
        })
    }

    /// Whether an output validator may give a score without `validation: score`.
    pub fn validator_may_score(&self) -> bool {
        self.has_output_validator && self.version != Version::Legacy
    }
}

/// The words of `type` or of `validation`.
fn type_words(value: &Value<Entries<Value>>) -> Result<Vec<String>> {
    const KNOWN: [&str; 7] =
        ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    let mut words = Vec::new();
    // One draft has `validation: {interactive: true}`.
    if let Some(flags) = value.as_map() {
        for (key, flag) in flags.entries() {
            if flag.flag()? {
                words.push(key.name.replace("scoring", "score").replace("multipass", "multi-pass"));
            }
        }
    } else {
        words = value.words()?;
    }
    match words.iter().map(String::as_str).find(|word| !KNOWN.contains(word)) {
        None => Ok(words),
        Some("submit-answer") => Err(value.place.error("submit-answer problems are not supported")),
        Some(word) => {
            Err(value.place.error(format!("`{word}` is not one of {}", KNOWN.join(", "))))
        }
    }
}

fn set_limits(limits: &Map<LimitKeys>, spec: &mut ProblemSpec) {
    let overrides = &mut spec.overrides;
    overrides.time_limit = limits.time_limit;
    overrides.memory_limit = Some(limits.memory.unwrap_or(2048 * MIB));
    overrides.output_limit = Some(limits.output.unwrap_or(8 * MIB));
    overrides.checker_time_limit = Some(limits.validation_time.unwrap_or(Duration::from_secs(60)));
    overrides.checker_memory_limit = Some(limits.validation_memory.unwrap_or(2048 * MIB));
    for (key, value) in [
        ("compilation_time", &limits.compilation_time),
        ("compilation_memory", &limits.compilation_memory),
        ("validation_output", &limits.validation_output),
    ] {
        if !value.is_null() {
            let text = value.place.error(format!("the limit `{key}` is not enforced")).to_string();
            spec.diagnostics.push(Diagnostic::info(text));
        }
    }
}

fn margins(limits: &LimitKeys, version: Version) -> Margins {
    let (ac_to_time_limit, time_limit_to_tle) =
        if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let multipliers = &limits.time_multipliers;
    Margins {
        ac_to_time_limit: multipliers
            .ac_to_time_limit
            .or(limits.time_multiplier)
            .unwrap_or(ac_to_time_limit),
        time_limit_to_tle: multipliers
            .time_limit_to_tle
            .or(limits.time_safety_margin)
            .unwrap_or(time_limit_to_tle),
        step: limits.time_resolution.unwrap_or(Duration::from_secs(1)),
        solvers: Vec::new(),
    }
}

fn parse_passes(text: &str) -> Result<u32, String> {
    let passes = text.parse().ok().filter(|passes| (1..=limits::PASSES).contains(passes));
    passes.ok_or(format!("`{text}` is not a number of passes from 1 to {}", limits::PASSES))
}

/// A number of KiB, in bytes.
fn parse_kib(text: &str) -> Result<u64, String> {
    let bytes = text.parse::<u64>().ok().and_then(|kib| kib.checked_mul(KIB));
    bytes.filter(|&bytes| bytes > 0).ok_or(format!("`{text}` is not a positive number of KiB"))
}

/// The constants by name. `n: 5` defines `n` and `n.value`, and `n: {value: 5, tex: five}` also
/// defines `n.tex`.
fn constants(map: &Map<Entries<Value<Entries<Value>>>>) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (key, value) in map.entries() {
        let mut define = |variant: &str, text: &str| {
            if variant == "value" {
                constants.insert(key.name.to_string(), text.to_owned());
            }
            constants.insert(format!("{}.{variant}", key.name), text.to_owned());
        };
        if let Some(variants) = value.as_map() {
            for (variant, value) in variants.entries() {
                define(&variant.name, value.text()?);
            }
        } else {
            define("value", value.text()?);
        }
    }
    Ok(constants)
}
