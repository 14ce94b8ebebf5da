//! Reads `problem.toml` and `ojrun.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Error, Result};
use serde::{Deserialize, Deserializer, de};
use toml::{Spanned, Value};

use super::precedence::{CheckerChoice, Overrides, with_absolute_paths};
use super::reading::{error_at_span, parse_toml, read_settings_file};
use crate::fs::{absolute, is_present};
use crate::language::{Spec, Words};
use crate::limits::{self, check_count};
use crate::model::{Match, Objective, PairRule, Protocol, Tolerance, Variables, Verdict};
use crate::units::{parse_duration, parse_inner_path, parse_size, parse_tolerance, parse_variable};

pub const PROJECT_FILE: &str = "ojrun.toml";
pub const PROBLEM_FILE: &str = "problem.toml";

/// A `problem.toml` or an `ojrun.toml`. `Keys::misplaced` lists the keys that only one may have.
pub struct Config {
    pub path: PathBuf,
    pub overrides: Overrides,
    pub solvers: BTreeMap<Spanned<String>, SolverTable>,
    pub reference: Option<Spanned<String>>,
    pub groups: Vec<Spanned<GroupTable>>,
    pub scorer: Option<PathBuf>,
    pub cases: Vec<Spanned<CaseTable>>,
    pub generate: Vec<Spanned<GenerateTable>>,
    pub exclude: Vec<Spanned<String>>,
    pub pair_rules: Vec<PairRule>,
    pub languages: BTreeMap<String, Spec>,
    text: String,
}

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(default, deserialize_with = "duration")]
    time_limit: Option<Duration>,
    #[serde(default, deserialize_with = "size")]
    memory_limit: Option<u64>,
    #[serde(default, deserialize_with = "size")]
    output_limit: Option<u64>,
    #[serde(rename = "match")]
    mode: Option<Match>,
    ignore_case: Option<bool>,
    #[serde(default, deserialize_with = "tolerance")]
    tolerance: Option<f64>,
    raw_input: Option<bool>,
    #[serde(default, deserialize_with = "file_name")]
    input_file: Option<String>,
    #[serde(default, deserialize_with = "file_name")]
    output_file: Option<String>,
    args: Option<Words>,
    #[serde(default, deserialize_with = "variables")]
    env: Variables,
    ignore_exit_code: Option<bool>,
    entry: Option<String>,
    flags: Option<Words>,
    checker: Option<Spanned<Value>>,
    interactor: Option<Spanned<Value>>,
    #[serde(default, deserialize_with = "size")]
    checker_memory_limit: Option<u64>,
    passes: Option<NonZeroU32>,
    objective: Option<Objective>,
    stubs: Option<Vec<PathBuf>>,
    stop_early: Option<bool>,
    #[serde(default, deserialize_with = "folders")]
    packages: Option<Vec<PathBuf>>,
    groups: Option<Vec<Spanned<GroupTable>>>,
    scorer: Option<PathBuf>,
    cases: Option<Vec<Spanned<CaseTable>>>,
    generate: Option<Vec<Spanned<GenerateTable>>>,
    protocol: Option<Protocol>,
    #[serde(default, deserialize_with = "duration")]
    checker_time_limit: Option<Duration>,
    solvers: Option<BTreeMap<Spanned<String>, SolverTable>>,
    reference: Option<Spanned<String>>,
    exclude: Option<Vec<Spanned<String>>>,
    pair: Option<Vec<PairRule>>,
    languages: Option<BTreeMap<String, Spec>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolverTable {
    #[serde(default, deserialize_with = "verdicts")]
    pub expect: Vec<Verdict>,
    #[serde(default, deserialize_with = "verdicts")]
    pub allow: Vec<Verdict>,
    /// The lowest and the highest score that is expected.
    #[serde(default, deserialize_with = "score_range")]
    pub score: Option<(f64, f64)>,
    /// The solver that this table is a new variant of.
    pub source: Option<String>,
    pub language: Option<String>,
    pub extra_flags: Option<Words>,
    #[serde(default, deserialize_with = "variables")]
    pub env: Variables,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: String,
    /// Globs that select its cases. The default is the group's name.
    pub cases: Option<Words>,
    pub points: Option<f64>,
    #[serde(default)]
    pub aggregation: AggregationKey,
    #[serde(default)]
    pub needs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    pub name: Option<String>,
    #[serde(default, deserialize_with = "case_text")]
    pub input: Option<String>,
    #[serde(default, deserialize_with = "case_text")]
    pub answer: Option<String>,
    pub args: Option<Words>,
    /// The exit code that is expected.
    pub code: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateTable {
    pub name: String,
    pub generator: Option<PathBuf>,
    pub arguments: Option<Words>,
    /// A range such as "1..20", a number, or a list of numbers.
    pub seeds: Option<Value>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AggregationKey {
    #[default]
    Min,
    Sum,
    All,
    Scorer,
}

impl Keys {
    /// A key that belongs in the other settings file, and that file's name.
    fn misplaced(&self, path: &Path) -> Option<(&'static str, &'static str)> {
        let keys = [
            ("exclude", PROJECT_FILE, self.exclude.is_some()),
            ("pair", PROJECT_FILE, self.pair.is_some()),
            ("languages", PROJECT_FILE, self.languages.is_some()),
            ("solvers", PROBLEM_FILE, self.solvers.is_some()),
            ("reference", PROBLEM_FILE, self.reference.is_some()),
            ("groups", PROBLEM_FILE, self.groups.is_some()),
            ("scorer", PROBLEM_FILE, self.scorer.is_some()),
            ("cases", PROBLEM_FILE, self.cases.is_some()),
            ("generate", PROBLEM_FILE, self.generate.is_some()),
        ];
        let other_file = if path.ends_with(PROBLEM_FILE) { PROJECT_FILE } else { PROBLEM_FILE };
        let (key, ..) = keys.into_iter().find(|&(_, file, is_set)| is_set && file == other_file)?;
        Some((key, other_file))
    }
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_settings_file(path)?;
        let error_at = |span, message: String| error_at_span(path, &text, span, &message);
        let keys: Keys = parse_toml(path, &text)?;
        if let Some((key, right_file)) = keys.misplaced(path) {
            return Err(error_at(find_key(&text, key), format!("`{key}` belongs in {right_file}")));
        }
        let passes = keys.passes.map(NonZeroU32::get);
        check_count(passes.unwrap_or(1) as usize, limits::PASSES as usize, "passes")
            .and(check_count(keys.groups.as_ref().map_or(0, Vec::len), limits::GROUPS, "groups"))
            .map_err(|error| error_at(None, error))?;

        let folder = path.with_file_name("");
        let choice = |key: &str, value: Spanned<Value>| match value.get_ref() {
            Value::Boolean(false) => Ok(CheckerChoice::None),
            Value::String(file) => Ok(CheckerChoice::of(&folder, file.as_ref())?),
            _ => {
                let message = format!("`{key}` must be a file's path, or false for none");
                Err(error_at(Some(value.span()), message))
            }
        };
        let checker = keys.checker.map(|value| choice("checker", value)).transpose()?;
        let interactor = keys.interactor.map(|value| choice("interactor", value)).transpose()?;
        let resolve = |file: PathBuf| absolute(&folder.join(file));
        let stubs = keys.stubs.map(|files| files.into_iter().map(resolve).collect()).transpose()?;
        let packages =
            keys.packages.map(|folders| folders.into_iter().map(resolve).collect()).transpose()?;
        Ok(Self {
            path: path.into(),
            overrides: Overrides {
                time_limit: keys.time_limit,
                memory_limit: keys.memory_limit,
                output_limit: keys.output_limit,
                mode: keys.mode,
                ignore_case: keys.ignore_case,
                tolerance: keys.tolerance.map(Tolerance::either).map(Some),
                input_file: keys.input_file,
                output_file: keys.output_file,
                arguments: keys.args.map(Vec::from),
                env: keys.env,
                ignore_exit_code: keys.ignore_exit_code,
                entry: keys.entry,
                flags: keys.flags.map(|flags| with_absolute_paths(&Vec::from(flags), &folder)),
                interactor,
                checker_memory_limit: keys.checker_memory_limit,
                passes,
                objective: keys.objective,
                stubs,
                packages,
                stop_early: keys.stop_early,
                raw_input: keys.raw_input,
                checker,
                protocol: keys.protocol,
                checker_time_limit: keys.checker_time_limit,
            },
            solvers: keys.solvers.unwrap_or_default(),
            reference: keys.reference,
            groups: keys.groups.unwrap_or_default(),
            cases: keys.cases.unwrap_or_default(),
            generate: keys.generate.unwrap_or_default(),
            scorer: keys.scorer.map(resolve).transpose()?,
            exclude: keys.exclude.unwrap_or_default(),
            pair_rules: keys.pair.unwrap_or_default(),
            languages: keys.languages.unwrap_or_default(),
            text,
        })
    }

    pub fn has_scores(&self) -> bool {
        !self.groups.is_empty()
            || self.scorer.is_some()
            || self.overrides.objective.is_some()
            || self.overrides.protocol == Some(Protocol::Score)
    }

    /// An error about the text at `span`.
    pub fn error_at(&self, span: Range<usize>, message: &str) -> Error {
        error_at_span(&self.path, &self.text, Some(span), message)
    }
}

/// Whether a `problem.toml` lists or generates cases. One that cannot be read may do so.
pub fn may_have_cases(file: &Path) -> bool {
    // A group has a key `cases` too, so only the parser can say which one a line sets.
    let lists_cases = || Config::read(file).map_or(true, |config| !config.cases.is_empty());
    may_set(file, "generate") || (may_set(file, "cases") && lists_cases())
}

/// Whether a settings file has a line that starts with this key, or exists but cannot be read.
pub fn may_set(file: &Path, key: &str) -> bool {
    let starts_with_key =
        |line: &str| line.trim_start().trim_start_matches(['[', ' ']).starts_with(key);
    match read_settings_file(file) {
        Ok(text) => text.lines().any(starts_with_key),
        Err(_) => is_present(file),
    }
}

/// The first place where `key` starts a line, or follows the `[[` that does.
fn find_key(text: &str, key: &str) -> Option<Range<usize>> {
    let starts_line = |at: usize| text[..at].rsplit('\n').next().unwrap_or("").trim().len() < 3;
    let (at, _) = text.match_indices(key).find(|&(at, _)| starts_line(at))?;
    Some(at..at)
}

/// Reads a number or a string with the parser of the flag that has the same name.
fn like_flag<'de, D: Deserializer<'de>, T>(
    value: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match Value::deserialize(value)? {
        Value::String(text) => text,
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        other => {
            let message = format!("expected a number or a string, not a {}", other.type_str());
            return Err(de::Error::custom(message));
        }
    };
    parse(&text).map(Some).map_err(de::Error::custom)
}

fn duration<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    like_flag(value, parse_duration)
}

fn size<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    like_flag(value, parse_size)
}

fn tolerance<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    like_flag(value, parse_tolerance)
}

fn file_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    like_flag(value, parse_inner_path)
}

fn folders<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<PathBuf>>, D::Error> {
    let folders = match Value::deserialize(value)? {
        Value::String(folder) => Ok(vec![folder.into()]),
        list => list.try_into(),
    };
    folders.map(Some).map_err(|_| de::Error::custom("expected a folder's path, or a list of them"))
}

/// Reads a table such as `{ N = 5 }`, or words such as `"N=5 MODE=fast"`.
fn variables<'de, D: Deserializer<'de>>(value: D) -> Result<Variables, D::Error> {
    let mut assignments = Vec::new();
    match Value::deserialize(value)? {
        Value::Table(table) => {
            for (name, value) in table {
                assignments.push(match value {
                    Value::String(text) => format!("{name}={text}"),
                    Value::Integer(number) => format!("{name}={number}"),
                    Value::Float(number) => format!("{name}={number}"),
                    _ => {
                        let message = format!("`{name}` must be a string or a number");
                        return Err(de::Error::custom(message));
                    }
                });
            }
        }
        words => assignments = Words::try_from(words).map_err(de::Error::custom)?.into(),
    }
    assignments.iter().map(|text| parse_variable(text).map_err(de::Error::custom)).collect()
}

/// Reads an input or an answer. A fraction needs quotes, since TOML does not keep how it is written.
fn case_text<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(value)? {
        Value::String(text) => Ok(Some(text)),
        Value::Integer(number) => Ok(Some(format!("{number}\n"))),
        _ => Err(de::Error::custom("expected a string or a whole number; put the text in quotes")),
    }
}

fn score_range<'de, D: Deserializer<'de>>(value: D) -> Result<Option<(f64, f64)>, D::Error> {
    let value = Value::deserialize(value)?;
    match value.clone().try_into().or_else(|_| value.try_into().map(|score: f64| (score, score))) {
        Ok((low, high)) if low <= high => Ok(Some((low, high))),
        _ => Err(de::Error::custom("expected a score, or a range such as [30, 50]")),
    }
}

fn verdicts<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<Verdict>, D::Error> {
    let parse = |word: String| match word.parse::<Verdict>()? {
        verdict if verdict.is_decided() => Ok(verdict),
        verdict => {
            Err(format!("{verdict} says nothing about a solver, so it cannot be expected of one"))
        }
    };
    let words = Vec::from(Words::deserialize(value)?);
    if words.is_empty() {
        return Err(de::Error::custom("expected a verdict, such as \"WA\""));
    }
    words.into_iter().map(parse).collect::<Result<_, String>>().map_err(de::Error::custom)
}
