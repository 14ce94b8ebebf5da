//! Reads `problem.toml` and `ojrun.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use serde::{Deserialize, Deserializer, de};
use toml::{Spanned, Value};

use super::settings::Overrides;
use crate::language::{Spec, Words};
use crate::model::{Match, Protocol, Verdict};
use crate::text::{absolute, did_you_mean, escape, read_text, shown};
use crate::units::{parse_duration, parse_size, parse_tolerance};

pub const PROJECT_FILE: &str = "ojrun.toml";
pub const PROBLEM_FILE: &str = "problem.toml";

/// One settings file. The two kinds differ only in their last few keys.
pub struct Config {
    pub path: PathBuf,
    pub overrides: Overrides,
    pub solvers: BTreeMap<Spanned<String>, SolverTable>,
    pub reference: Option<Spanned<String>>,
    pub exclude: Vec<Spanned<String>>,
    pub languages: BTreeMap<String, Spec>,
    text: String,
}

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
    checker: Option<Spanned<Value>>,
    protocol: Option<Protocol>,
    #[serde(default, deserialize_with = "duration")]
    checker_time_limit: Option<Duration>,
    solvers: Option<BTreeMap<Spanned<String>, SolverTable>>,
    reference: Option<Spanned<String>>,
    exclude: Option<Vec<Spanned<String>>>,
    languages: Option<BTreeMap<String, Spec>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolverTable {
    #[serde(default, deserialize_with = "verdicts")]
    pub expect: Vec<Verdict>,
    #[serde(default, deserialize_with = "verdicts")]
    pub allow: Vec<Verdict>,
    /// Makes the table a new variant of this solver.
    pub source: Option<String>,
    pub language: Option<String>,
    pub extra_flags: Option<Words>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path).with_context(|| format!("cannot read {}", shown(path)))?;
        let fault =
            |span: Option<Range<usize>>, message: &str| fault_at(path, &text, span, message);
        let keys: Keys = toml::from_str(&text)
            .map_err(|error| fault(error.span(), &reworded(error.message())))?;

        let misplaced = if path.ends_with(PROBLEM_FILE) {
            let key = keys
                .exclude
                .as_ref()
                .map(|_| "exclude")
                .or(keys.languages.as_ref().map(|_| "languages"));
            key.map(|key| (key, PROJECT_FILE))
        } else {
            let key = keys
                .solvers
                .as_ref()
                .map(|_| "solvers")
                .or(keys.reference.as_ref().map(|_| "reference"));
            key.map(|key| (key, PROBLEM_FILE))
        };
        if let Some((key, right_file)) = misplaced {
            let starts_line = |&(at, _): &(usize, &str)| {
                text[..at].rsplit('\n').next().is_some_and(|it| it.trim().len() < 2)
            };
            let span = text.match_indices(key).find(starts_line).map(|(at, _)| at..at);
            return Err(fault(span, &format!("`{key}` belongs in {right_file}")));
        }
        let checker = match keys.checker.map(|value| (value.span(), value.into_inner())) {
            None => None,
            Some((_, Value::Boolean(false))) => Some(None),
            Some((_, Value::String(file))) => {
                Some(Some(absolute(&path.with_file_name("").join(file))?))
            }
            Some((span, _)) => {
                return Err(fault(Some(span), "`checker` is a file's path, or false for none"));
            }
        };
        Ok(Self {
            path: path.into(),
            overrides: Overrides {
                time_limit: keys.time_limit,
                memory_limit: keys.memory_limit,
                output_limit: keys.output_limit,
                mode: keys.mode,
                ignore_case: keys.ignore_case,
                tolerance: keys.tolerance,
                raw_input: keys.raw_input,
                checker,
                protocol: keys.protocol,
                checker_time_limit: keys.checker_time_limit,
            },
            solvers: keys.solvers.unwrap_or_default(),
            reference: keys.reference,
            exclude: keys.exclude.unwrap_or_default(),
            languages: keys.languages.unwrap_or_default(),
            text,
        })
    }

    /// An error about the text at `span`.
    pub fn fault(&self, span: Range<usize>, message: &str) -> Error {
        fault_at(&self.path, &self.text, Some(span), message)
    }
}

fn fault_at(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> Error {
    let line =
        span.and_then(|span| text.get(..span.start)).map(|before| before.matches('\n').count() + 1);
    let place = line.map_or_else(String::new, |line| format!(", line {line}"));
    anyhow!("{}{place}: {}", shown(path), escape(message))
}

/// Serde lists every known key after an unknown one. The nearest is of more use.
fn reworded(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next() {
        Some(typed) if message.starts_with("unknown field") => {
            format!("unknown key `{typed}`{}", did_you_mean(typed, names))
        }
        _ => message.replace("unknown variant", "unknown value"),
    }
}

/// Reads a number or a string with the parser that the matching flag has.
fn like_flag<'de, D: Deserializer<'de>, T>(
    value: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match Value::deserialize(value)? {
        Value::String(text) => text,
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        other => {
            return Err(de::Error::custom(format!(
                "expected a number or a string, not a {}",
                other.type_str()
            )));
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
