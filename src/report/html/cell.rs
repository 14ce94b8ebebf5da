//! What a table's cell can hold.

use serde::Serialize;

use super::link::Link;
use super::scale::rounded;
use super::tone::{Badge, Tone};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Link {
        text: String,
        link: Link,
    },
    Badges {
        badges: Vec<Badge>,
    },
    Bar {
        bar: Bar,
    },
    /// Several cells in a row, separated by commas.
    List {
        cells: Vec<Cell>,
    },
}

impl Cell {
    pub const EMPTY: Self = Self::Text(String::new());

    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// The text, or an empty cell.
    pub fn optional(text: Option<impl ToString>) -> Self {
        text.map_or(Self::EMPTY, Self::text)
    }

    pub fn link(text: &str, link: Link) -> Self {
        Self::Link { text: text.into(), link }
    }

    pub fn badge(text: impl Into<String>, tone: Tone) -> Self {
        Self::Badges { badges: vec![Badge::new(text, tone)] }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Badges { badges } => badges.is_empty(),
            Self::List { cells } => cells.is_empty(),
            Self::Link { .. } | Self::Bar { .. } => false,
        }
    }
}

/// A bar from 0. Its numbers are fractions of the cell's width.
#[derive(Serialize)]
pub struct Bar {
    length: f64,
    tone: Tone,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<(f64, f64)>,
    /// A line across it, at the limit or the reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<f64>,
}

impl Bar {
    pub fn new(length: f64, tone: Tone) -> Self {
        Self { length: within_cell(length), tone, bounds: None, mark: None }
    }

    pub fn with_bounds(self, bounds: Option<(f64, f64)>) -> Self {
        Self { bounds: bounds.map(|(low, high)| (within_cell(low), within_cell(high))), ..self }
    }

    pub fn with_mark(self, mark: f64) -> Self {
        Self { mark: Some(within_cell(mark)), ..self }
    }

    pub fn cell(self) -> Cell {
        Cell::Bar { bar: self }
    }
}

fn within_cell(fraction: f64) -> f64 {
    if fraction.is_nan() { 0.0 } else { rounded(fraction.clamp(0.0, 1.0)) }
}
