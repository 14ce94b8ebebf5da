//! How an input is laid out: its lines, and which numbers count what.

use std::ops::Range;

/// A place in a layout, which all the tokens that are read there share.
pub type Field = usize;

/// A length that follows from a number in the input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub field: Field,
    pub factor: i64,
    pub offset: i64,
}

impl Count {
    pub fn length(self, number: i64) -> Option<usize> {
        number.checked_mul(self.factor)?.checked_add(self.offset)?.try_into().ok()
    }
}

#[derive(Clone, Debug)]
pub enum Item {
    Line(Line),
    /// Items that repeat, with the fields that they hold.
    Block(Extent, Vec<Item>, Range<Field>),
}

#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Counted(Count),
    /// To the end of the input, less this many lines.
    AllBut(usize),
}

#[derive(Clone, Debug)]
pub enum Line {
    /// Single tokens, and then perhaps a list. One without a count takes the rest of the line.
    Plain { head: Range<Field>, list: Option<(Field, Option<Count>)> },
    /// The first token says which kind of line it is, as in a list of queries.
    Tagged(Field, Vec<(String, Line)>),
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    pub fields: usize,
    /// Whether white space is part of the data, so that each line is one token.
    pub has_prose: bool,
    /// Whether a length seems to hang on some number in a way that was not made out.
    pub is_doubtful: bool,
}

/// Where a field stands.
#[derive(Clone, Default)]
pub struct Place {
    /// How many lists and blocks are around it.
    pub depth: usize,
    /// The single tokens that have been read before it, in its block or one around that.
    pub earlier: Vec<Field>,
    /// Those of them that are on its line.
    pub beside: Range<Field>,
    pub is_tag: bool,
    /// Whether it is in a list that has no count.
    pub is_free_list: bool,
    /// Whether it is the length of some list or block.
    pub is_count: bool,
    /// Whether that block's elements have several parts, as instances of a problem do.
    pub counts_instances: bool,
}

impl Layout {
    /// One for each field.
    pub fn places(&self) -> Vec<Place> {
        let mut places = vec![Place::default(); self.fields];
        place_items(&self.items, 0, Vec::new(), &mut places);
        places
    }
}

fn place_items(items: &[Item], depth: usize, mut earlier: Vec<Field>, places: &mut [Place]) {
    for item in items {
        match item {
            Item::Line(line) => place_line(line, depth, &mut earlier, places),
            Item::Block(extent, body, _) => {
                if let Extent::Counted(count) = extent {
                    places[count.field].is_count = true;
                    places[count.field].counts_instances |= body.len() > 1;
                }
                place_items(body, depth + 1, earlier.clone(), places);
            }
        }
    }
}

fn place_line(line: &Line, depth: usize, earlier: &mut Vec<Field>, places: &mut [Place]) {
    match line {
        Line::Plain { head, list } => {
            for field in head.clone() {
                let beside = head.start..field;
                places[field] =
                    Place { depth, earlier: earlier.clone(), beside, ..Place::default() };
                earlier.push(field);
            }
            if let Some((field, count)) = list {
                places[*field] = Place {
                    depth: depth + 1,
                    earlier: earlier.clone(),
                    is_free_list: count.is_none(),
                    ..Place::default()
                };
                count.inspect(|count| places[count.field].is_count = true);
            }
        }
        Line::Tagged(tag, kinds) => {
            places[*tag] = Place { depth, is_tag: true, ..Place::default() };
            kinds
                .iter()
                .for_each(|(_, rest)| place_line(rest, depth, &mut earlier.clone(), places));
        }
    }
}
