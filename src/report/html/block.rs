//! The parts that the page is made of. `page/types.js` has the same types for the script.

use serde::Serialize;

use super::cell::Cell;
use super::chart::Chart;
use super::link::Link;
use super::tone::Badge;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Block {
    Table(Table),
    Chart(Chart),
    Figures {
        figures: Vec<Figure>,
    },
    Notes {
        title: String,
        notes: Vec<Note>,
    },
    /// One row's detail.
    Detail {
        title: String,
        link: Link,
    },
    /// The problem's solvers against its cases. The script draws it from the rows.
    Grid {
        title: String,
        colour: Colour,
    },
}

impl Block {
    /// A list of notes, unless there are none.
    pub fn notes(title: &str, notes: Vec<Note>) -> Option<Self> {
        (!notes.is_empty()).then(|| Self::Notes { title: title.into(), notes })
    }
}

/// What the colour of a grid's cell shows at first.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Verdict,
    Time,
    Score,
}

/// One large number.
#[derive(Serialize)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub note: String,
}

/// A sentence, with what it is about.
#[derive(Serialize)]
pub struct Note {
    pub badge: Option<Badge>,
    pub subject: Option<Cell>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Table {
    title: String,
    caption: String,
    columns: Vec<(String, Role)>,
    rows: Vec<Vec<Cell>>,
}

/// What a table's column holds, which decides its alignment and its place on a narrow screen.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Rank,
    Name,
    /// The answer about the row's name, which stays beside it.
    Result,
    Number,
    Text,
    Bar,
}

impl Table {
    pub fn new<T: Into<String>>(title: &str, columns: impl IntoIterator<Item = (T, Role)>) -> Self {
        let columns = columns.into_iter().map(|(title, role)| (title.into(), role)).collect();
        Self { title: title.into(), caption: String::new(), columns, rows: Vec::new() }
    }

    /// Adds a row, which has a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// The table without its empty columns, unless it has no rows.
    pub fn finish(mut self, caption: impl Into<String>) -> Option<Block> {
        for index in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[index].is_empty()) {
                self.columns.remove(index);
                for row in &mut self.rows {
                    row.remove(index);
                }
            }
        }
        self.caption = caption.into();
        (!self.rows.is_empty()).then_some(Block::Table(self))
    }
}
