//! One JSON object of a data set. Its values are decoded only when they are asked for.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::marker::PhantomData;
use std::sync::LazyLock;

use anyhow::{Context, Error, Result, anyhow, ensure};
use memchr::memmem;
use regex::bytes::{Captures, Regex};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::text::{escape, escape_lines};

pub struct Record<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Record<'a> {
    pub fn parse(json: &'a [u8]) -> Result<Self> {
        ensure!(json.trim_ascii_start().starts_with(b"{"), "it is not a JSON object");
        match serde_json::from_slice(json) {
            Ok(values) => Ok(Self(values)),
            Err(error) => Err(describe(&error).context("it is not valid JSON")),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<T> {
        let name = escape(key);
        let value = self.0.get(key).with_context(|| format!("it has no `{name}`"))?;
        serde_json::from_str(value.get())
            .map_err(|error| describe(&error).context(format!("`{name}` is invalid")))
    }

    /// A value that may be missing or null.
    pub fn optional<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>> {
        if self.has(key) { self.get(key) } else { Ok(None) }
    }

    /// An id as printable text, so that `7` and `"7"` are the same.
    pub fn id(&self, key: &str) -> Result<String> {
        let json = self.get::<&RawValue>(key)?.get();
        if json.parse::<i64>().is_ok() {
            return Ok(json.into());
        }
        let id = self.get::<String>(key).ok().filter(|id| !id.is_empty());
        id.map(escape).with_context(|| format!("`{key}` is neither a name nor a whole number"))
    }

    /// The JSON text of a value that may have been stored inside a string. It is empty if the value
    /// is missing or null.
    pub fn nested(&self, key: &str) -> Result<Cow<'a, str>> {
        let json = self.optional::<&RawValue>(key)?.map_or("", RawValue::get);
        if !json.starts_with('"') {
            Ok(json.into())
        } else if json.contains('\\') {
            self.get::<String>(key).map(Cow::Owned)
        } else {
            Ok(json[1..json.len() - 1].into())
        }
    }
}

/// A parser's error without its position, which counts from the value and not from the file.
fn describe(error: &serde_json::Error) -> Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    anyhow!(escape_lines(cause.as_bytes(), 1).concat())
}

/// The text with JSON in place of the `NaN` and `Infinity` that Python's `json` module writes.
pub fn with_finite_numbers(json: &[u8]) -> Cow<'_, [u8]> {
    static STRING_OR_WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s-u)"(?:[^"\\]|\\.)*"|NaN|Infinity"#).expect("the pattern is valid")
    });
    let has_word =
        ["NaN", "Infinity"].iter().any(|word| memmem::find(json, word.as_bytes()).is_some());
    if !has_word || serde_json::from_slice::<de::IgnoredAny>(json).is_ok() {
        return json.into();
    }
    STRING_OR_WORD.replace_all(json, |found: &Captures| match &found[0] {
        b"NaN" => b"null".to_vec(),
        b"Infinity" => b"1e999".to_vec(),
        string => string.to_vec(),
    })
}

/// Reads a JSON list, and keeps only one of its items in memory at a time.
pub fn for_each_item<T: DeserializeOwned>(
    json: impl Read,
    visit: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut parser = serde_json::Deserializer::from_reader(json);
    let parsed = parser.deserialize_seq(EachItem(visit, PhantomData));
    parsed.and_then(|()| parser.end()).map_err(|error| describe(&error))
}

struct EachItem<F, T>(F, PhantomData<T>);

impl<'de, F: FnMut(T) -> Result<()>, T: DeserializeOwned> Visitor<'de> for EachItem<F, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            (self.0)(item).map_err(|error| de::Error::custom(format!("{error:#}")))?;
        }
        Ok(())
    }
}
