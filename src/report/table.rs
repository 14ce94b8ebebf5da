//! Columns that line up and fit the screen, whatever colours and wide characters they contain.

use std::fmt;

use super::style::{FAINT, STRONG, paint};
use super::width;

/// The spaces before each column.
const GAP: usize = 2;
/// Text is not wrapped into a narrower column than this.
const NARROWEST_TEXT: usize = 12;

pub struct Table {
    right_aligned: Vec<usize>,
    optional: Vec<usize>,
    /// The number of spaces before all of it.
    indent: usize,
    rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: usize,
}

impl Table {
    /// An empty table, in which the columns with these indexes are aligned to the right.
    pub fn new(right_aligned: &[usize]) -> Self {
        Self {
            right_aligned: right_aligned.into(),
            optional: Vec::new(),
            indent: 0,
            rows: Vec::new(),
        }
    }

    /// Lets a narrow screen leave out these columns, the first of them first.
    pub fn with_optional(self, columns: &[usize]) -> Self {
        Self { optional: columns.into(), ..self }
    }

    /// Moves it to the right, for a place under a subheading.
    pub fn nested(self) -> Self {
        Self { indent: GAP, ..self }
    }

    pub fn titles(&mut self, titles: impl IntoIterator<Item = impl fmt::Display>) {
        self.row(titles.into_iter().map(|title| paint(FAINT, title)));
    }

    /// Adds a row. A column in which all cells are empty is not shown.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// The table under a problem's name and some facts about it, and above a legend.
    pub fn captioned(&self, problem: &str, facts: &str, legend: &str) -> String {
        let [facts, legend] = [facts, legend].map(|text| paint(FAINT, text));
        format!("\n{}  {facts}\n{self}  {legend}\n", paint(STRONG, problem))
    }

    /// If it is too wide, it loses its optional columns, and then its text is wrapped. If that is not
    /// enough, it becomes several tables that each start with the first column.
    fn fitted(&self, screen: usize) -> String {
        let room = screen - self.indent;
        let mut columns = self.columns();
        for &optional in &self.optional {
            if total(&columns) > room {
                columns.retain(|column| column.index != optional);
            }
        }
        if let Some(narrowed) = self.narrowed(&columns, room) {
            return self.lines(&narrowed);
        }
        let first = Column { width: columns[0].width.min(room / 2), ..columns[0] };
        let mut parts = vec![vec![first]];
        for column in &columns[1..] {
            let width = column.width.min(room - total(&[first]) - GAP);
            match parts.last_mut() {
                Some(part) if total(part) + GAP + width <= room => {
                    part.push(Column { width, ..*column })
                }
                _ => parts.push(vec![first, Column { width, ..*column }]),
            }
        }
        Vec::from_iter(parts.iter().map(|part| self.lines(part))).join("\n")
    }

    /// The columns that have any text, each as wide as its widest cell.
    fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        for row in &self.rows {
            for (index, cell) in row.iter().enumerate() {
                if index == columns.len() {
                    columns.push(Column { index, width: 0 });
                }
                columns[index].width = columns[index].width.max(width::of_text(cell));
            }
        }
        columns.retain(|column| column.width > 0);
        columns
    }

    /// The columns, with the widest text narrowed until they fit. Numbers are not wrapped.
    fn narrowed(&self, columns: &[Column], room: usize) -> Option<Vec<Column>> {
        let mut columns = columns.to_vec();
        for column in &mut columns {
            column.width = column.width.min(room);
        }
        while total(&columns) > room {
            let text = columns.iter_mut().filter(|column| {
                !self.right_aligned.contains(&column.index) && column.width > NARROWEST_TEXT
            });
            text.max_by_key(|column| column.width)?.width -= 1;
        }
        Some(columns)
    }

    fn lines(&self, columns: &[Column]) -> String {
        let mut text = String::new();
        for row in &self.rows {
            let cell = |column: &Column| row.get(column.index).map_or("", String::as_str);
            let cells = Vec::from_iter(
                columns.iter().map(|column| width::wrap(cell(column), column.width)),
            );
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                // Spaces are written only once more text follows them.
                let mut spaces = self.indent;
                for (column, cell) in columns.iter().zip(&cells) {
                    let part = cell.get(line).map_or("", String::as_str);
                    let used = width::of_text(part);
                    let padding = column.width.saturating_sub(used);
                    let before =
                        if self.right_aligned.contains(&column.index) { padding } else { 0 };
                    spaces += GAP + before;
                    if used > 0 {
                        text.extend(std::iter::repeat_n(' ', spaces));
                        text += part;
                        spaces = 0;
                    }
                    spaces += padding - before;
                }
                text.push('\n');
            }
        }
        text
    }
}

fn total(columns: &[Column]) -> usize {
    columns.iter().map(|column| GAP + column.width).sum()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fitted(width::screen()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_screen_drops_optional_columns_and_then_wraps_text() {
        let mut table = Table::new(&[2]).with_optional(&[3]);
        table.row(["time_limit_exceeded/a.py", "", "1.50 s", "note"]);
        table.row(["b.py", "", "2 ms"]);
        assert_eq!(
            table.fitted(40),
            "  time_limit_exceeded/a.py  1.50 s  note\n  b.py                        2 ms\n"
        );
        assert_eq!(
            table.fitted(30),
            "  time_limit_exceeded/  1.50 s\n  a.py\n  b.py                    2 ms\n"
        );
    }

    #[test]
    fn numbers_that_do_not_fit_go_into_a_second_table() {
        let mut table = Table::new(&[1, 2, 3]);
        table.row(["a.py", "1000", "2000", "3000"]);
        assert_eq!(table.fitted(20), "  a.py  1000  2000\n\n  a.py  3000\n");
    }
}
