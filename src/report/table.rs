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
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            for (widest, cell) in widths.iter_mut().zip(row) {
                *widest = width(cell).max(*widest);
            }
        }
        for row in &self.rows {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - width(cell));
                let is_right = self.right_aligned.contains(&column);
                line.extend(if is_right { ["  ", &padding, cell] } else { ["  ", cell, &padding] });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}
