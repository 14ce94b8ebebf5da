//! How values are written in CSV cells.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

pub fn text<S: Serializer>(text: &str, cell: S) -> Result<S::Ok, S::Error> {
    cell.serialize_str(&protected(text))
}

pub fn optional_text<S: Serializer>(text: &Option<String>, cell: S) -> Result<S::Ok, S::Error> {
    text.as_deref().map(protected).serialize(cell)
}

pub fn time<S: Serializer>(ms: &Option<f64>, cell: S) -> Result<S::Ok, S::Error> {
    ms.map(|ms| format!("{ms:.3}")).serialize(cell)
}

/// Writes `1` where the `csv` crate would write `1.0`.
pub fn score<S: Serializer>(score: &Option<f64>, cell: S) -> Result<S::Ok, S::Error> {
    score.map(|score| score.to_string()).serialize(cell)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. Text that only looks as if
/// it had been given one gets another, so that taking one off always restores the original.
pub fn protected(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

pub fn unprotected(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(cell)
}

fn needs_apostrophe(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}
