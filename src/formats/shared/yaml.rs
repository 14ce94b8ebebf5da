//! YAML as a tree whose every node knows its file and line.
//!
//! Scalars stay text until they are asked for, so that a name such as `01` or `no` is not changed.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result, ensure};
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::config::{error_at_line, read_settings_file, shortened};
use crate::limits::{self, NESTING_LEVELS, YAML_TEXT_BYTES, YAML_VALUES};
use crate::model::Diagnostic;
use crate::text::{did_you_mean, quoted};
use crate::units::show_size;

/// Of more warnings than this about the keys of one map, only the first is given.
const MOST_KEY_WARNINGS: usize = 5;

#[derive(Clone, Debug)]
pub struct Node {
    file: Rc<Path>,
    line: usize,
    value: Rc<Value>,
    levels: usize,
    nodes: usize,
    /// The length of all the text in it.
    bytes: u64,
}

#[derive(Debug)]
enum Value {
    Null,
    Text(String),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

/// A list or a map whose end has not come yet.
struct Open {
    make: fn(Vec<Node>) -> Value,
    anchor: usize,
    line: usize,
    items: Vec<Node>,
}

impl Node {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &read_settings_file(path)?)
    }

    /// A file that is not there is as good as an empty one.
    pub fn read_if_there(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok() { Self::read(path) } else { Self::parse(path, "") }
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let file: Rc<Path> = path.into();
        let leaf = |line, value| Self {
            file: file.clone(),
            line,
            value: Rc::new(value),
            levels: 0,
            nodes: 1,
            bytes: 0,
        };
        let (mut open, mut anchors, mut root) = (Vec::<Open>::new(), HashMap::new(), None::<Self>);
        let (mut total, mut total_bytes) = (0, 0);
        for event in Parser::new_from_str(text) {
            let (event, span) =
                event.map_err(|it| error_at_line(path, it.marker().line(), it.info()))?;
            let line = span.start.line();
            let mut begin =
                |make, anchor| open.push(Open { make, anchor, line, items: Vec::new() });
            let (node, anchor): (Self, usize) = match event {
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    begin(
                        if matches!(event, Event::SequenceStart(..)) {
                            Value::List
                        } else {
                            Value::Map
                        },
                        anchor,
                    );
                    ensure!(open.len() <= NESTING_LEVELS, too_deep(path, line));
                    continue;
                }
                Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                    if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") =>
                {
                    (leaf(line, Value::Null), anchor)
                }
                Event::Scalar(text, _, anchor, _) => {
                    let bytes = text.len() as u64;
                    total_bytes += bytes;
                    (Self { bytes, ..leaf(line, Value::Text(text.into())) }, anchor)
                }
                Event::Alias(anchor) => {
                    let node: &Self = anchors.get(&anchor).ok_or_else(|| {
                        error_at_line(path, line, "an alias lies inside what it stands for")
                    })?;
                    total += node.nodes;
                    total_bytes += node.bytes;
                    (node.clone(), 0)
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some(Open { make, anchor, line, items }) = open.pop() else { continue };
                    let levels = 1 + items.iter().map(|it| it.levels).max().unwrap_or(0);
                    let nodes = 1 + items.iter().map(|it| it.nodes).sum::<usize>();
                    let bytes = items.iter().map(|item| item.bytes).sum();
                    (Self { levels, nodes, bytes, ..leaf(line, make(items)) }, anchor)
                }
                _ => continue,
            };
            total += 1;
            ensure!(node.levels <= NESTING_LEVELS, too_deep(path, line));
            ensure!(
                total <= YAML_VALUES,
                error_at_line(
                    path,
                    line,
                    format!("with its aliases, it has more than {YAML_VALUES} values")
                )
            );
            if total_bytes > YAML_TEXT_BYTES {
                let limit = show_size(YAML_TEXT_BYTES);
                let message = format!("with its aliases, it has more than {limit} of text");
                return Err(error_at_line(path, line, message));
            }
            if anchor != 0 {
                anchors.insert(anchor, node.clone());
            }
            match open.last_mut() {
                Some(parent) => parent.items.push(node),
                None if root.as_ref().is_none_or(Self::is_null) => root = Some(node),
                None => ensure!(node.is_null(), node.fault("a second document starts here")),
            }
        }
        Ok(root.unwrap_or_else(|| leaf(1, Value::Null)))
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn fault(&self, message: impl AsRef<str>) -> Error {
        error_at_line(&self.file, self.line, message)
    }

    pub fn is_null(&self) -> bool {
        matches!(*self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(*self.value, Value::Map(_))
    }

    /// A map's keys and values, those that `<<` brings in first.
    pub fn entries(&self) -> Result<Vec<(&Self, &Self)>> {
        let items = match &*self.value {
            Value::Null => &[][..],
            Value::Map(items) => items,
            _ => return Err(self.mismatch("lines of `key: value`")),
        };
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for [key, value] in items.as_chunks().0 {
            match key.text()? {
                "<<" => value
                    .list()
                    .iter()
                    .rev()
                    .try_for_each(|it| it.entries().map(|it| merged.extend(it)))?,
                _ => own.push((key, value)),
            }
        }
        Ok([merged, own].concat())
    }

    /// The last of equal keys counts, as it does for the usual tools. A null is no value.
    pub fn get(&self, key: &str) -> Result<Option<&Self>> {
        let entry =
            self.entries()?.into_iter().rfind(|(name, _)| name.text().is_ok_and(|it| it == key));
        Ok(entry.map(|(_, value)| value).filter(|value| !value.is_null()))
    }

    /// The value at the first of these dotted paths that has one, as `read` takes it.
    pub fn at<'a, T>(
        &'a self,
        paths: &[&str],
        read: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        for path in paths {
            let step = |node: Option<&'a Self>, key| node.map_or(Ok(None), |it| it.get(key));
            if let Some(found) = path.split('.').try_fold(Some(self), step)? {
                return read(found).map(Some);
            }
        }
        Ok(None)
    }

    /// A single value counts as a list of one.
    pub fn list(&self) -> &[Self] {
        match &*self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &*self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.mismatch("a single value")),
        }
    }

    /// A list's items, or a text's words.
    pub fn words(&self) -> Result<Vec<String>> {
        let words: Vec<&str> = match &*self.value {
            Value::Text(text) => text.split_whitespace().collect(),
            _ => self.list().iter().map(Self::text).collect::<Result<_>>()?,
        };
        self.check_count(words.len(), limits::YAML_WORDS, "words in a value")?;
        Ok(words.into_iter().map(Into::into).collect())
    }

    pub fn number(&self) -> Result<f64> {
        let number = self.text()?.replace('_', "").trim().parse().ok();
        number.filter(|it: &f64| it.is_finite()).ok_or_else(|| self.mismatch("a number"))
    }

    pub fn flag(&self) -> Result<bool> {
        match &*self.text()?.to_ascii_lowercase() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.mismatch("true or false")),
        }
    }

    /// Its text, read as the value of a flag would be.
    pub fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        parse(self.text()?).map_err(|message| self.fault(message))
    }

    /// The value that goes with its text.
    pub fn one_of<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = choices.iter().find(|(name, _)| *name == text.trim()).map(|it| it.1.clone());
        found.ok_or_else(|| {
            self.mismatch(&Vec::from_iter(choices.iter().map(|it| it.0)).join(" or "))
        })
    }

    /// The cases that are listed under a key.
    pub fn cases(&self, key: &str) -> Result<&[Self]> {
        let Some(node) = self.get(key)? else { return Ok(&[]) };
        node.check_count(node.list().len(), limits::LISTED_CASES, "cases")?;
        Ok(node.list())
    }

    /// Refuses a count above its limit, with an error about this node.
    pub fn check_count(&self, count: usize, limit: usize, things: &str) -> Result<()> {
        limits::check_count(count, limit, things).map_err(|error| self.fault(error))
    }

    /// Warnings about the keys that come twice, or are not among the words of `known`.
    pub fn keys_without_effect(&self, known: &str) -> Result<Vec<Diagnostic>> {
        let known: Vec<&str> = known.split(' ').collect();
        // Each key, and the line where it comes again if that is what is wrong with it.
        let mut keys: Vec<(&Self, Option<usize>)> = Vec::new();
        for (key, _) in self.entries()? {
            if !known.contains(&key.text()?) {
                keys.push((key, None));
            }
        }
        // Not among those that `<<` brings in, which are meant to give way.
        let own = if let Value::Map(items) = &*self.value { &items[..] } else { &[] };
        let mut seen = HashMap::new();
        for key in own.iter().step_by(2) {
            let name = key.text()?;
            if let Some(earlier) = seen.insert(name, key).filter(|_| name != "<<") {
                keys.push((earlier, Some(key.line)));
            }
        }
        let mut others = String::new();
        if keys.len() > MOST_KEY_WARNINGS {
            others = format!(" ({} more keys are unknown or repeated)", keys.len() - 1);
            keys.truncate(1);
        }
        let mut warnings = Vec::new();
        for (key, repeated_in) in keys {
            let name = shortened(key.text()?);
            let text = match repeated_in {
                Some(line) => format!("`{name}` comes again in line {line}, which counts"),
                None => format!(
                    "the key `{name}` is unknown, and has no effect{}",
                    did_you_mean(&name, known.iter().copied())
                ),
            };
            warnings.push(Diagnostic::warning(key.fault(text + &others).to_string()));
        }
        Ok(warnings)
    }

    fn mismatch(&self, wanted: &str) -> Error {
        let found = match &*self.value {
            Value::Null => "nothing".into(),
            Value::Text(text) => quoted(text.as_bytes()),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "keys with values".into(),
        };
        self.fault(format!("expected {wanted}, and found {found}"))
    }
}

fn too_deep(path: &Path, line: usize) -> Error {
    error_at_line(path, line, format!("it is nested more than {NESTING_LEVELS} levels deep"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Node> {
        Node::parse(Path::new("p.yaml"), text)
    }

    #[test]
    fn values_stay_text_and_merges_give_way_to_own_keys() {
        let node = parse("a: &base {x: 01, y: no}\nb:\n  <<: *base\n  y: on\n  z:\n").unwrap();
        assert_eq!(node.at(&["b.z", "b.x"], Node::text).unwrap(), Some("01"));
        assert_eq!(
            [["a.y"], ["b.y"]].map(|it| node.at(&it, Node::flag).unwrap()),
            [Some(false), Some(true)]
        );
        let error = node.at(&["b.y"], Node::number).unwrap_err();
        assert_eq!(error.to_string(), "p.yaml, line 4: expected a number, and found \"on\"");
    }

    #[test]
    fn what_would_never_end_is_refused() {
        let level = |at: usize| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(9));
        let chain = |at: usize| format!("a{at}: &a{at} [*a{}]\n", at - 1);
        for (text, complaint) in [
            (
                format!("a0: &a0 x\n{}", String::from_iter((1..30).map(level))),
                "more than 2000000 values",
            ),
            (
                format!("a0: &a0 x\n{}", String::from_iter((1..99).map(chain))),
                "more than 64 levels",
            ),
            ("- ".repeat(100_000), "more than 64 levels"),
            ("[".repeat(100_000), "line 1"),
            ("a: &a [*a]".into(), "inside what it stands for"),
            ("a: 1\n---\nb: 2".into(), "line 3: a second document"),
        ] {
            let error = parse(&text).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_text_is_read_or_refused_with_its_line(text in r#"(a|<<|: |:|- |\n| |\[|\]|\{|\}|,|&x |\*x|\? |\||>|"|'|#|!|---|%|\t|λ|\x00){0,24}"#) {
            if let Err(error) = parse(&text).and_then(|node| node.at(&["a.a"], Node::words)) {
                prop_assert!(error.to_string().starts_with("p.yaml, line "));
            }
        }
    }
}
