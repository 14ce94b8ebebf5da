//! The types of the fields that remember where in a YAML file they are.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result};
use serde::de::IgnoredAny;

use crate::config::error_at_line;
use crate::formats::shared::key_warnings::KeyWarnings;
use crate::limits;
use crate::model::Diagnostic;
use crate::text::quoted;

/// A line of a file.
#[derive(Clone)]
pub struct Place {
    pub file: Rc<Path>,
    pub line: usize,
    /// The innermost key whose value this is part of.
    pub(super) key: Option<Rc<str>>,
}

impl Place {
    pub fn error(&self, message: impl AsRef<str>) -> Error {
        error_at_line(&self.file, self.line, message)
    }

    pub fn warning(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::warning(self.error(message).to_string())
    }

    /// Refuses a count above its limit. `things` is a plural noun.
    pub fn check_count(&self, count: usize, limit: usize, things: &str) -> Result<()> {
        limits::check_count(count, limit, things).map_err(|message| self.error(message))
    }

    /// An error about an invalid value, which also names its key.
    pub(super) fn invalid(&self, message: impl AsRef<str>) -> Error {
        match &self.key {
            Some(key) => self.error(format!("{} (in `{key}`)", message.as_ref())),
            None => self.error(message),
        }
    }
}

/// What a map is read as.
pub trait Keys {
    /// The keys that the format defines but the struct does not need, separated by spaces.
    const IGNORED: &str = "";
}

impl Keys for IgnoredAny {}

impl<V> Keys for Entries<V> {}

/// A value that is checked only when it is used. If it is a map, it is read as a `T`.
pub struct Value<T = IgnoredAny> {
    pub place: Place,
    pub(super) shape: Shape<T>,
}

/// Two values are equal wherever they are.
impl<T: PartialEq> PartialEq for Value<T> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

#[derive(PartialEq)]
pub(super) enum Shape<T> {
    Null,
    Text(String),
    List(Vec<Value<T>>),
    Map(Box<Map<T>>),
    /// A map with a key that is not text. An undefined `{{constant}}` is parsed as one.
    InvalidMap {
        line: usize,
    },
}

impl<T> Value<T> {
    /// Whether it is null or missing.
    pub fn is_null(&self) -> bool {
        matches!(self.shape, Shape::Null)
    }

    /// This value, or the other one if this is null.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.is_null() { other } else { self }
    }

    /// What `read` makes of it, or `None` if it is null.
    pub fn optional<'a, R>(
        &'a self,
        read: impl FnOnce(&'a Self) -> Result<R>,
    ) -> Result<Option<R>> {
        if self.is_null() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn as_map(&self) -> Option<&Map<T>> {
        match &self.shape {
            Shape::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn map(&self) -> Result<&Map<T>> {
        self.as_map().ok_or_else(|| self.expected("lines of `key: value`"))
    }

    /// The items of a list. A single value counts as a list of one, and null as an empty list.
    pub fn list(&self) -> &[Self] {
        match &self.shape {
            Shape::Null => &[],
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.shape {
            Shape::Text(text) => Ok(text),
            _ => Err(self.expected("a single value")),
        }
    }

    /// The items of a list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        let words: Vec<&str> = match &self.shape {
            Shape::Text(text) => text.split_whitespace().collect(),
            _ => self.list().iter().map(Self::text).collect::<Result<_>>()?,
        };
        self.place.check_count(words.len(), limits::YAML_WORDS, "words in a value")?;
        Ok(words.into_iter().map(Into::into).collect())
    }

    pub fn number(&self) -> Result<f64> {
        match self.text()?.replace('_', "").trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match &*self.text()?.to_ascii_lowercase() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// What `parse` makes of its text.
    pub fn parse<R>(&self, parse: impl FnOnce(&str) -> Result<R, String>) -> Result<R> {
        parse(self.text()?).map_err(|message| self.place.invalid(message))
    }

    /// The choice that its text names.
    pub fn one_of<R: Clone>(&self, choices: &[(&str, R)]) -> Result<R> {
        let text = self.text()?.trim();
        if let Some((_, choice)) = choices.iter().find(|(name, _)| *name == text) {
            return Ok(choice.clone());
        }
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        Err(self.expected(&names.join(" or ")))
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match &self.shape {
            Shape::Null => "nothing".into(),
            Shape::Text(text) => quoted(text.as_bytes()),
            Shape::List(_) => "a list".into(),
            Shape::Map(_) => "a map".into(),
            Shape::InvalidMap { .. } => "a map with a key that is not text".into(),
        };
        self.place.invalid(format!("expected {wanted}, but found {found}"))
    }
}

impl<T: Default> Value<T> {
    pub(super) fn into_map(self) -> Result<Map<T>> {
        match self.shape {
            Shape::Map(map) => Ok(*map),
            Shape::Null => Ok(Map::new(self.place, T::default())),
            _ => Err(self.expected("lines of `key: value`")),
        }
    }

    pub(super) fn into_list(self) -> Result<List<T>> {
        let place = self.place.clone();
        let is_single = matches!(self.shape, Shape::Map(_));
        let items = match self.shape {
            Shape::Null => Vec::new(),
            Shape::List(items) => items.into_iter().map(Self::into_map).collect::<Result<_>>()?,
            _ => vec![self.into_map()?],
        };
        Ok(List { place, items, is_single })
    }
}

/// A map that was read as a `T`, to which it dereferences.
pub struct Map<T> {
    pub place: Place,
    pub fields: T,
    /// The keys that the file has, including unknown and repeated ones.
    pub keys: Vec<Key>,
    /// The keys that `T` declares.
    pub known_keys: &'static [&'static str],
    /// In the map at the top of a file, the unknown and repeated keys at every level of that file.
    pub key_warnings: KeyWarnings,
}

impl<T: PartialEq> PartialEq for Map<T> {
    fn eq(&self, other: &Self) -> bool {
        self.fields == other.fields
    }
}

/// The `T` of a map whose keys are chosen by the user. `Map::entries` pairs them with the values.
pub type Entries<V> = Vec<V>;

pub struct Key {
    pub name: Rc<str>,
    pub place: Place,
}

impl<T> Map<T> {
    pub(super) fn new(place: Place, fields: T) -> Self {
        Self {
            place,
            fields,
            keys: Vec::new(),
            known_keys: &[],
            key_warnings: KeyWarnings::default(),
        }
    }

    /// The first key that has one of these names, even if its value is null.
    pub fn find_key(&self, names: &[&str]) -> Option<&Key> {
        self.keys.iter().find(|key| names.contains(&&*key.name))
    }
}

impl<T: Keys> Map<T> {
    /// All keys that the format defines for this map.
    pub fn defined_keys(&self) -> Vec<&'static str> {
        self.known_keys.iter().copied().chain(T::IGNORED.split_whitespace()).collect()
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(|key| {
            !self.known_keys.contains(&&*key.name)
                && !T::IGNORED.split_whitespace().any(|ignored| ignored == &*key.name)
        })
    }

    pub(super) fn add_key_warnings(&self, warnings: &mut KeyWarnings) {
        for Key { name, place } in self.unknown_keys() {
            warnings.add_unknown(&place.file, place.line, name, &self.defined_keys());
        }
        let mut lines = HashMap::new();
        for Key { name, place } in &self.keys {
            if let Some(earlier) = lines.insert(name, place.line) {
                warnings.add_repeated(&place.file, earlier, name, place.line);
            }
        }
    }
}

impl<V> Map<Entries<V>> {
    pub fn entries(&self) -> impl Iterator<Item = (&Key, &V)> {
        self.keys.iter().zip(&self.fields)
    }
}

impl<T> Deref for Map<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

/// A list of maps. A single map counts as a list of one.
pub struct List<T> {
    pub place: Place,
    pub items: Vec<Map<T>>,
    /// Whether the file has a single map in place of the list.
    pub is_single: bool,
}
