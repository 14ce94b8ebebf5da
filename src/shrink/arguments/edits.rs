//! Proposes smaller arguments. A proposal need not be valid.

use std::ops::Range;

use super::properties::{Feature, Level, Measure, Properties};
use crate::value::Value;

/// The most values whose own edits are proposed at a time. Cuts soon leave fewer.
const MOST_VALUES: usize = 2_000;

pub enum Edit {
    /// Removes these positions from each array or string of a level, and of the levels that are as long.
    CutAll(Level, Range<usize>),
    /// The same, and lowers every integer argument that may be a count or a position by as much.
    CutAndLower(Level, Range<usize>),
    /// Removes these positions from the array or string at a path of indices.
    CutOne(Vec<usize>, Range<usize>),
    Set(Vec<usize>, i64),
}

/// The edits to try, those that remove most first.
pub fn edits(arguments: &[Value], properties: &Properties) -> Vec<Edit> {
    let mut cuts = Vec::new();
    let mut lowerings = Vec::new();
    let mut values =
        Vec::from_iter(arguments.iter().enumerate().map(|(index, value)| (vec![index], value)));
    let mut index = 0;
    while let Some((path, value)) = values.get(index).cloned().filter(|_| index < MOST_VALUES) {
        index += 1;
        let level = Level { argument: path[0], depth: path.len() - 1 };
        if let Value::Integer(number) = value {
            let numbers = smaller_numbers(*number, properties.range((level, Measure::Least)));
            lowerings.extend(numbers.map(|number| Edit::Set(path.clone(), number)));
        }
        let length = length(value);
        // An array with `null` is a tree in level order, whose shape and order only its end can leave.
        let is_tree = properties.has(Level { depth: level.depth + 1, ..level }, Feature::Null);
        for range in ranges(length).filter(|range| !is_tree || range.end == length) {
            if path[1..].iter().all(|&position| position == 0) {
                cuts.push(Edit::CutAll(level, range.clone()));
                cuts.push(Edit::CutAndLower(level, range.clone()));
            }
            if level.depth > 0 {
                cuts.push(Edit::CutOne(path.clone(), range));
            }
        }
        // Rows of one small length are edges or queries, which other numbers could make invalid.
        let is_tuple =
            level.depth > 0 && properties.fixed_length(level).is_some_and(|length| length <= 3);
        let keeps_items = is_tree || is_tuple || properties.has_keywords(level.argument);
        if !keeps_items && let Value::Array(items) = value {
            let children = items.iter().enumerate().take(MOST_VALUES);
            values
                .extend(children.map(|(position, item)| ([&path[..], &[position]].concat(), item)));
        }
    }
    cuts.extend(lowerings);
    cuts
}

/// Halves, quarters and so on of a length, down to single positions. The last of each come first.
fn ranges(length: usize) -> impl Iterator<Item = Range<usize>> {
    const MOST_PARTS: usize = 64;
    let sizes =
        std::iter::successors(Some(length), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| {
        (0..(length / size).min(MOST_PARTS))
            .map(move |part| length - (part + 1) * size..length - part * size)
    })
}

/// Numbers between this one and zero, the smallest first, within the range that the samples show.
fn smaller_numbers(number: i64, range: Option<(i128, i128)>) -> impl Iterator<Item = i64> {
    /// A least value up to this is probably the problem's own bound.
    const SMALL: i128 = 10;
    let floor = match range {
        Some((least, _)) if least > SMALL => 1,
        Some((least, _)) => least.max(0) as i64,
        None => 0,
    };
    let target = if number < 0 { 0 } else { floor.min(number) };
    let distances = std::iter::successors(Some(number - target), |distance| Some(distance / 2));
    distances.take_while(|&distance| distance != 0).map(move |distance| number - distance)
}

impl Edit {
    pub fn apply(&self, original: &[Value], properties: &Properties) -> Vec<Value> {
        let mut arguments = original.to_vec();
        match self {
            Self::CutOne(path, range) => cut(at(&mut arguments, path), range),
            Self::Set(path, number) => *at(&mut arguments, path) = Value::Integer(*number),
            Self::CutAll(level, range) | Self::CutAndLower(level, range) => {
                let length = (*level, Measure::Longest);
                for (argument, value) in arguments.iter_mut().enumerate() {
                    let top = Level { argument, depth: 0 };
                    if let Value::Integer(number) = value {
                        if properties.are_linked(length, (top, Measure::Greatest)) {
                            *number = number.saturating_sub(range.len() as i64);
                        } else if matches!(self, Self::CutAndLower(..)) && *number > 1 {
                            *number = (*number - range.len() as i64).max(1);
                        }
                    }
                    let is_cut = |other: Level| {
                        other == *level || properties.are_linked(length, (other, Measure::Longest))
                    };
                    cut_levels(value, top, range, &is_cut);
                }
            }
        }
        arguments
    }
}

fn at<'a>(arguments: &'a mut [Value], path: &[usize]) -> &'a mut Value {
    let value = &mut arguments[path[0]];
    if path.len() == 1 {
        return value;
    }
    let Value::Array(items) = value else { unreachable!("a path leads through arrays") };
    at(items, &path[1..])
}

fn cut_levels(
    value: &mut Value,
    level: Level,
    range: &Range<usize>,
    is_cut: &dyn Fn(Level) -> bool,
) {
    if length(value) > 0 && is_cut(level) {
        cut(value, range);
    }
    if let Value::Array(items) = value {
        for item in items {
            cut_levels(item, Level { depth: level.depth + 1, ..level }, range, is_cut);
        }
    }
}

fn cut(value: &mut Value, range: &Range<usize>) {
    let length = length(value);
    let range = range.start.min(length)..range.end.min(length);
    match value {
        Value::Array(items) => drop(items.drain(range)),
        Value::Text(text) => {
            let kept = text.chars().enumerate().filter(|(position, _)| !range.contains(position));
            *text = kept.map(|(_, letter)| letter).collect();
        }
        _ => {}
    }
}

fn length(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.len(),
        Value::Text(text) => text.chars().count(),
        _ => 0,
    }
}
