//! What the readers of all settings files share: size limits, and errors that name a line.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use serde::de::DeserializeOwned;

use crate::fs::{extension, read_text_within, shown};
use crate::limits::{self, check_count};
use crate::text::{did_you_mean, escape};

/// The text of a settings file in any format.
pub fn read_settings_file(path: &Path) -> Result<String> {
    let limit = if extension(path) == "toml" { limits::TOML_BYTES } else { limits::SETTINGS_BYTES };
    read_text_within(path, limit).with_context(|| format!("cannot read {}", shown(path)))
}

pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text)
        .map_err(|error| error_at_span(path, text, error.span(), &reworded(error.message())))
}

/// Serde's message in a user's words. It lists all known keys, where the nearest is of more use.
fn reworded(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next() {
        Some(typed) if message.starts_with("unknown field") => {
            format!("unknown key `{typed}`{}", did_you_mean(typed, names))
        }
        _ => message
            .replace("unknown variant", "unknown value")
            .replace("expected f64", "expected a number")
            .replace("expected u32", "expected a whole number")
            .replace("expected u64", "expected a whole number")
            .replace("expected a nonzero u32", "expected a whole number above 0"),
    }
}

pub fn error_at_line(file: &Path, line: usize, message: impl AsRef<str>) -> Error {
    anyhow!("{}, line {line}: {}", shown(file), escape(shortened(message.as_ref())))
}

/// The message, without its middle if it quotes a very long key or value.
pub fn shortened(message: &str) -> String {
    const KEPT_BYTES: usize = 1000;
    if message.len() <= 2 * KEPT_BYTES {
        return message.into();
    }
    let start = &message[..message.floor_char_boundary(KEPT_BYTES)];
    let end = &message[message.floor_char_boundary(message.len() - KEPT_BYTES)..];
    format!("{start}…{end}")
}

pub fn error_at_span(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> Error {
    match span.and_then(|span| text.get(..span.start)) {
        Some(before) => error_at_line(path, before.matches('\n').count() + 1, message),
        None => anyhow!("{}: {}", shown(path), escape(shortened(message))),
    }
}

/// Refuses a glob that is too large to compile.
pub fn check_glob(glob: &str) -> Result<(), String> {
    check_count(glob.len(), limits::GLOB_BYTES, "bytes in a glob")?;
    check_count(glob.matches('{').count(), limits::GLOB_BRACES, "`{` in a glob")
}
