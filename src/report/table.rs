//! Columns that line up, whatever colours and wide characters they contain.

use std::fmt;

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, STRONG, paint};

pub struct Table {
    right_aligned: Vec<usize>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// An empty table, in which the columns with these indexes are aligned to the right.
    pub fn new(right_aligned: &[usize]) -> Self {
        Self { right_aligned: right_aligned.into(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        let mut cells: Vec<String> = cells.into_iter().map(Into::into).collect();
        // The colour codes of an empty last cell would keep the padding before it from being trimmed.
        while cells.last().is_some_and(|cell| strip_str(cell).all(str::is_empty)) {
            cells.pop();
        }
        self.rows.push(cells);
    }

    /// The table under a problem's name and some facts about it, and above a legend.
    pub fn captioned(&self, problem: &str, facts: &str, legend: &str) -> String {
        let [facts, legend] = [facts, legend].map(|text| paint(FAINT, text));
        format!("\n{}  {facts}\n{self}  {legend}\n", paint(STRONG, problem))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cell_widths = Vec::from_iter(self.rows.iter().flatten().map(|cell| width(cell)));
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        let columns = self.rows.iter().flat_map(|row| 0..row.len());
        for (column, &width) in columns.zip(&cell_widths) {
            widths[column] = widths[column].max(width);
        }
        let spaces = " ".repeat(widths.iter().copied().max().unwrap_or(0));
        let mut cell_widths = cell_widths.into_iter();
        let mut line = String::new();
        for row in &self.rows {
            line.clear();
            for ((column, cell), width) in row.iter().enumerate().zip(&mut cell_widths) {
                let padding = &spaces[..widths[column] - width];
                let is_right = self.right_aligned.contains(&column);
                line.extend(if is_right { ["  ", padding, cell] } else { ["  ", cell, padding] });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

fn width(cell: &str) -> usize {
    let is_plain = |text: &str| text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain(cell) {
        return cell.len();
    }
    strip_str(cell).map(|text| if is_plain(text) { text.len() } else { text.width() }).sum()
}
