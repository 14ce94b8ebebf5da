//! One column of all the rows. Each text is stored once, and in order, so the script sorts by index.

use std::collections::HashMap;

use serde::Serialize;

use crate::text::natural;

#[derive(Serialize)]
pub struct Column {
    /// The distinct texts in ascending order. The first is empty.
    texts: Vec<String>,
    /// In a column of numbers, the number behind each text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    numbers: Vec<f64>,
    /// Each row's index in `texts`.
    cells: Vec<u32>,
}

#[derive(Default)]
pub struct ColumnBuilder {
    /// Each text's index in the order of arrival, from 1, and its number.
    entries: HashMap<String, (u32, f64)>,
    cells: Vec<u32>,
    has_numbers: bool,
}

impl ColumnBuilder {
    pub fn push_text(&mut self, text: &str) {
        self.push(text, 0.0);
    }

    /// Adds a number with its text, or an empty cell.
    pub fn push_number(&mut self, cell: Option<(f64, String)>) {
        self.has_numbers = true;
        let (number, text) = cell.unwrap_or_default();
        self.push(&text, number);
    }

    fn push(&mut self, text: &str, number: f64) {
        let index = match self.entries.get(text) {
            Some(&(index, _)) => index,
            None if text.is_empty() => 0,
            None => {
                let index = self.entries.len() as u32 + 1;
                self.entries.insert(text.into(), (index, number));
                index
            }
        };
        self.cells.push(index);
    }

    /// The column, unless all its cells are empty.
    pub fn finish(self) -> Option<Column> {
        if self.entries.is_empty() {
            return None;
        }
        let mut entries = Vec::from_iter(self.entries);
        // The order of arrival makes this independent of the hash map's order.
        entries.sort_unstable_by_key(|&(_, (arrival, _))| arrival);
        entries.sort_by(|(one_text, (_, one)), (other_text, (_, other))| {
            one.total_cmp(other).then_with(|| natural(one_text, other_text))
        });
        let mut new_indexes = vec![0; entries.len() + 1];
        let mut texts = vec![String::new()];
        let mut numbers = vec![0.0];
        for (text, (arrival, number)) in entries {
            new_indexes[arrival as usize] = texts.len() as u32;
            texts.push(text);
            numbers.push(number);
        }
        if !self.has_numbers {
            numbers.clear();
        }
        let cells = self.cells.iter().map(|&arrival| new_indexes[arrival as usize]).collect();
        Some(Column { texts, numbers, cells })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexes_follow_the_natural_order_or_the_numbers() {
        let mut names = ColumnBuilder::default();
        for name in ["10", "", "2", "10"] {
            names.push_text(name);
        }
        let Column { texts, cells, .. } = names.finish().unwrap();
        assert_eq!((texts.join("|"), cells), ("|2|10".into(), vec![2, 0, 1, 2]));

        let mut times = ColumnBuilder::default();
        for cell in [Some((1.0, "1 s".into())), None, Some((0.02, "20 ms".into()))] {
            times.push_number(cell);
        }
        assert_eq!(times.finish().unwrap().cells, [2, 0, 1]);
    }
}
