//! The layout of an input: its lines, and which numbers count what.

use std::ops::Range;

/// A position in a layout, such as "the first number of each edge". Many tokens may share one.
pub type Field = usize;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub items: Vec<Item>,
    pub field_count: usize,
    /// Whether white space is part of the data, so that each line is one token.
    pub is_free_text: bool,
    /// Whether some length seems to depend on a number in a way that was not understood.
    pub has_unknown_count: bool,
}

#[derive(Clone, Debug)]
pub enum Item {
    /// A single line.
    Line(Line),
    /// Items that repeat, and the fields in them.
    Block { extent: Extent, body: Vec<Item>, fields: Range<Field> },
}

/// How often a block repeats.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Counted(Count),
    /// Until only this many lines of the input are left.
    AllBut(usize),
}

#[derive(Clone, Debug)]
pub enum Line {
    /// Single tokens, then perhaps a list. A list without a count takes the rest of the line.
    Plain { head: Range<Field>, list: Option<(Field, Option<Count>)> },
    /// A line whose first token says what follows, as in a list of queries.
    Tagged { tag: Field, variants: Vec<(String, Line)> },
}

/// A length that is computed from a number in the input, such as `n - 1`.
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

    /// Whether the length is the number itself.
    pub fn is_plain(self) -> bool {
        self.factor == 1 && self.offset == 0
    }
}

/// What a layout says about one of its fields.
#[derive(Clone, Default)]
pub struct FieldInfo {
    /// The number of lists and blocks around it.
    pub depth: usize,
    /// The single tokens before it, in its block or an enclosing one.
    pub earlier: Vec<Field>,
    /// Those of them that are on its line.
    pub earlier_on_line: Range<Field>,
    pub is_tag: bool,
    pub is_uncounted_list: bool,
    /// Whether it is the length of some list, block or word.
    pub is_count: bool,
    /// Whether it counts a block of several items, as the number of instances in an input does.
    pub counts_instances: bool,
}

impl Layout {
    pub fn describe_fields(&self) -> Vec<FieldInfo> {
        let mut info = vec![FieldInfo::default(); self.field_count];
        describe_items(&self.items, 0, Vec::new(), &mut info);
        info
    }
}

fn describe_items(items: &[Item], depth: usize, mut earlier: Vec<Field>, info: &mut [FieldInfo]) {
    for item in items {
        match item {
            Item::Line(line) => describe_line(line, depth, &mut earlier, info),
            Item::Block { extent, body, .. } => {
                if let Extent::Counted(count) = extent {
                    info[count.field].is_count = true;
                    info[count.field].counts_instances |= body.len() > 1;
                }
                describe_items(body, depth + 1, earlier.clone(), info);
            }
        }
    }
}

fn describe_line(line: &Line, depth: usize, earlier: &mut Vec<Field>, info: &mut [FieldInfo]) {
    match *line {
        Line::Plain { ref head, list } => {
            for field in head.clone() {
                info[field].depth = depth;
                info[field].earlier = earlier.clone();
                info[field].earlier_on_line = head.start..field;
                earlier.push(field);
            }
            if let Some((field, count)) = list {
                info[field].depth = depth + 1;
                info[field].earlier = earlier.clone();
                match count {
                    Some(count) => info[count.field].is_count = true,
                    None => info[field].is_uncounted_list = true,
                }
            }
        }
        Line::Tagged { tag, ref variants } => {
            info[tag] = FieldInfo { depth, is_tag: true, ..FieldInfo::default() };
            for (_, rest) in variants {
                describe_line(rest, depth, &mut earlier.clone(), info);
            }
        }
    }
}
