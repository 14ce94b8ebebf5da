//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::formats::shared::spec::{Margins, ProblemSpec};
use crate::formats::shared::yaml::Node;
use crate::limits;
use crate::model::{Diagnostic, Objective};
use crate::units::{MIB, parse_duration, parse_factor, parse_size};

pub const FILE: &str = "problem.yaml";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license \
    rights_owner embargo_until limits validation validator_flags grading scoring keywords languages \
    allow_file_writing constants libraries";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory \
    output code compilation_time compilation_memory validation_time validation_memory validation_output \
    validation_passes";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    Draft,
    Final,
}

pub struct Manifest {
    pub version: Version,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// Whether it asks for an output validator, and for scores from that.
    pub is_custom: bool,
    pub has_custom_score: bool,
    pub objective: Objective,
    pub validator_flags: Option<Node>,
    /// The codes of the languages that solvers may use. `None` allows all.
    pub languages: Option<Vec<String>>,
    pub margins: Margins,
}

impl Manifest {
    /// What needs no further thought goes straight into the package.
    pub fn read(folder: &Path, spec: &mut ProblemSpec) -> Result<Self> {
        let root = Node::read_if_there(&folder.join(FILE))?;
        spec.files.push(root.file().into());
        spec.diagnostics.extend(root.keys_without_effect(KEYS)?);
        let named = root.at(&["problem_format_version"], |it| Ok((version(it)?, it.text()?)))?;
        let (version, version_name) = named.unwrap_or((Version::Legacy, "legacy"));
        spec.format = format!("Kattis {version_name}");
        spec.graders.constants = root.at(&["constants"], constants)?.unwrap_or_default();

        let kinds = traits(&root)?;
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        let passes = root.at(&["limits.validation_passes"], |it| it.parsed(parse_passes))?;
        spec.overrides.passes = is("multi-pass").then_some(passes.unwrap_or(2));
        spec.overrides.stop_early = Some(true);
        limits(&root, spec)?;
        let objectives = [("max", Objective::Max), ("min", Objective::Min)];
        Ok(Self {
            version,
            is_scoring: is("scoring"),
            is_interactive: is("interactive"),
            is_custom: is("custom") || is("interactive") || is("multi-pass"),
            has_custom_score: is("score"),
            objective: root
                .at(&["grading.objective", "scoring.objective"], |it| it.one_of(&objectives))?
                .unwrap_or(Objective::Max),
            validator_flags: root.get("validator_flags")?.cloned(),
            languages: root.at(&["languages"], Node::words)?.filter(|codes| codes != &["all"]),
            margins: margins(&root, version)?,
        })
    }
}

fn version(node: &Node) -> Result<Version> {
    node.one_of(&[
        ("legacy", Version::Legacy),
        ("legacy-icpc", Version::Legacy),
        ("2023-07-draft", Version::Draft),
        ("2023-07", Version::Draft),
        ("2025-09-draft", Version::Draft),
        ("2025-09", Version::Final),
    ])
}

/// The words of `type` and `validation`.
fn traits(root: &Node) -> Result<Vec<String>> {
    const KNOWN: [&str; 7] =
        ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
    let mut all = Vec::new();
    for node in [root.get("type")?, root.get("validation")?].into_iter().flatten() {
        let mut words = Vec::new();
        // One draft has `validation: {interactive: true}`.
        for (key, value) in if node.is_map() { node.entries()? } else { Vec::new() } {
            words.extend(value.flag()?.then_some(
                key.text()?.replace("scoring", "score").replace("multipass", "multi-pass"),
            ));
        }
        words.extend(if node.is_map() { Vec::new() } else { node.words()? });
        match words.iter().find(|word| !KNOWN.contains(&word.as_str())) {
            Some(word) if word == "submit-answer" => {
                return Err(node.fault("submit-answer problems are not supported"));
            }
            Some(word) => {
                return Err(node.fault(format!("`{word}` is none of {}", KNOWN.join(", "))));
            }
            None => all.extend(words),
        }
    }
    Ok(all)
}

fn limits(root: &Node, spec: &mut ProblemSpec) -> Result<()> {
    let time = |path| root.at(&[path], |it| it.parsed(parse_duration));
    let size = |path| root.at(&[path], |it| it.parsed(parse_size));
    let overrides = &mut spec.overrides;
    overrides.time_limit = time("limits.time_limit")?;
    overrides.memory_limit = Some(size("limits.memory")?.unwrap_or(2048 * MIB));
    overrides.output_limit = Some(size("limits.output")?.unwrap_or(8 * MIB));
    overrides.checker_time_limit =
        Some(time("limits.validation_time")?.unwrap_or(Duration::from_secs(60)));
    overrides.checker_memory_limit = Some(size("limits.validation_memory")?.unwrap_or(2048 * MIB));
    let Some(limits) = root.get("limits")? else { return Ok(()) };
    spec.diagnostics.extend(limits.keys_without_effect(LIMIT_KEYS)?);
    for key in ["code", "compilation_time", "compilation_memory", "validation_output"] {
        let unenforced =
            limits.get(key)?.map(|it| it.fault(format!("the limit `{key}` is not enforced")));
        spec.diagnostics.extend(unenforced.map(|key| Diagnostic::info(key.to_string())));
    }
    Ok(())
}

fn margins(root: &Node, version: Version) -> Result<Margins> {
    let factor = |paths| root.at(paths, |it| it.parsed(parse_factor));
    let (headroom, excess) = if version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    Ok(Margins {
        headroom: factor(&["limits.time_multipliers.ac_to_time_limit", "limits.time_multiplier"])?
            .unwrap_or(headroom),
        excess: factor(&[
            "limits.time_multipliers.time_limit_to_tle",
            "limits.time_safety_margin",
        ])?
        .unwrap_or(excess),
        step: root
            .at(&["limits.time_resolution"], |it| it.parsed(parse_duration))?
            .unwrap_or(Duration::from_secs(1)),
        witnesses: Vec::new(),
    })
}

fn parse_passes(text: &str) -> Result<u32, String> {
    let passes = text.parse().ok().filter(|passes| (1..=limits::PASSES).contains(passes));
    passes.ok_or(format!("`{text}` is not a number of passes from 1 to {}", limits::PASSES))
}

/// Each is a value, or a map of variants of which `value` is the plain one.
fn constants(node: &Node) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for (key, value) in node.entries()? {
        let name = key.text()?;
        let plain = if value.is_map() { value.get("value")? } else { Some(value) };
        if let Some(text) = plain.map(Node::text).transpose()? {
            constants
                .extend([name.into(), format!("{name}.value")].map(|name| (name, text.to_owned())));
        }
        for (variant, text) in if value.is_map() { value.entries()? } else { Vec::new() } {
            constants.insert(format!("{name}.{}", variant.text()?), text.text()?.into());
        }
    }
    Ok(constants)
}
