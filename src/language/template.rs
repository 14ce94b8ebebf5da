//! Fills the `{placeholders}` of a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::text::did_you_mean;

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 15] = [
    "tool", "runtime", "flags", "source", "sources", "dir", "out", "tmp", "cache",
    "class", "class_root", "class_source", "jars", "heap_mib", "stack_kib",
];

/// The value of each placeholder, as a list of words.
#[derive(Clone, Debug, Default)]
pub struct Values(BTreeMap<&'static str, Vec<OsString>>);

impl Values {
    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.set_list(name, [value]);
    }

    pub fn set_list(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) {
        debug_assert!(PLACEHOLDERS.contains(&name));
        self.0.insert(name, values.into_iter().map(Into::into).collect());
    }

    /// Fills in a command. A word that is only a placeholder becomes one word for each item.
    pub fn command(&self, words: &[String]) -> Vec<OsString> {
        let expand = |word: &String| match next_placeholder(word) {
            Some(("", name, "")) => self.0.get(name).cloned().unwrap_or_default(),
            _ => vec![self.word(word)],
        };
        words.iter().flat_map(expand).collect()
    }

    pub fn variables(&self, env: &BTreeMap<String, String>) -> Vec<(String, OsString)> {
        env.iter().map(|(name, value)| (name.clone(), self.word(value))).collect()
    }

    /// Fills in one word. Values are not expanded again, so a file may be called `{out}.c`.
    fn word(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, name, after)) = next_placeholder(word) {
            filled.push(before);
            filled.push(self.0.get(name).map(|items| items.join(" ".as_ref())).unwrap_or_default());
            word = after;
        }
        filled.push(word);
        filled
    }
}

/// Whether a command has a placeholder whose name starts with `prefix`.
pub fn uses(words: &[String], prefix: &str) -> bool {
    words.iter().any(|word| word.contains(&format!("{{{prefix}")))
}

pub fn validate(mut word: &str) -> Result<()> {
    while let Some((_, name, after)) = next_placeholder(word) {
        if !PLACEHOLDERS.contains(&name) {
            bail!("there is no placeholder `{name}`{}", did_you_mean(name, PLACEHOLDERS));
        }
        word = after;
    }
    Ok(())
}

/// Splits around the first lower-case name in braces. Other braces, and `${name}`, are plain text.
fn next_placeholder(word: &str) -> Option<(&str, &str, &str)> {
    for (open, _) in word.match_indices('{') {
        let before = &word[..open];
        let (name, after) = word[open + 1..].split_once('}')?;
        let is_lower_case = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_'));
        if !name.is_empty() && is_lower_case && !before.ends_with('$') {
            return Some((before, name, after));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_spread_and_values_stay_as_they_are() {
        let mut values = Values::default();
        values.set_list("flags", ["-a", "-b c"]);
        values.set("source", "{flags}.c");
        let words = ["{flags}", "-i{source}", "{A} ${source} {}"].map(String::from);
        assert_eq!(values.command(&words), ["-a", "-b c", "-i{flags}.c", "{A} ${source} {}"]);
    }
}
