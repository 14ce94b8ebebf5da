//! Columns that line up, whatever colours and wide characters they hold.

use std::fmt;

use unicode_width::UnicodeWidthStr;

pub struct Table {
    right_aligned: Vec<usize>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(right_aligned: &[usize]) -> Self {
        Self { right_aligned: right_aligned.into(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| width(cell))
                .max()
        };
        let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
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
    anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum()
}
