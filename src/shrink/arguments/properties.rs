//! What is true of all samples of a function's arguments, and so must be true of a candidate.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::value::Value;

/// The values at one depth in one argument. Depth 1 of a matrix is its rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub argument: usize,
    pub depth: usize,
}

/// A number that describes a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Least,
    Greatest,
    Shortest,
    Longest,
}

/// Something that a value has, and that valid arguments may be required to lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// Two neighbours compare in this way.
    Neighbours(Ordering),
    Duplicates,
    Null,
    Empty,
    /// The integer is 0, or below it.
    NotPositive,
    Negative,
    UnbalancedBrackets,
    LeadingZero,
}

#[derive(Default)]
struct Description {
    measures: BTreeMap<Quantity, i128>,
    features: BTreeSet<(Level, Feature)>,
    /// The string that each argument begins with, if it is an array that begins with one.
    first_words: BTreeMap<usize, String>,
}

type Quantity = (Level, Measure);

pub struct Properties {
    samples: Vec<Description>,
    /// The features that some sample has.
    features: BTreeSet<(Level, Feature)>,
}

impl Properties {
    pub fn of(samples: &[Vec<Value>]) -> Self {
        let samples = Vec::from_iter(samples.iter().map(|sample| Description::of(sample)));
        let features = samples.iter().flat_map(|sample| &sample.features).copied().collect();
        Self { samples, features }
    }

    pub fn has(&self, level: Level, feature: Feature) -> bool {
        self.features.contains(&(level, feature))
    }

    /// The least and the greatest value of a quantity in the samples.
    pub fn range(&self, quantity: Quantity) -> Option<(i128, i128)> {
        bounds(self.samples.iter().filter_map(|sample| sample.measures.get(&quantity).copied()))
    }

    /// The length of every array or string at a level, if they all have the same.
    pub fn fixed_length(&self, level: Level) -> Option<i128> {
        let (shortest, _) = self.range((level, Measure::Shortest))?;
        let (_, longest) = self.range((level, Measure::Longest))?;
        (shortest == longest).then_some(longest)
    }

    /// Whether an argument always begins with the same string, as the calls of a design class do.
    pub fn has_keywords(&self, argument: usize) -> bool {
        let word = self.samples[0].first_words.get(&argument);
        word.is_some()
            && self.samples.iter().all(|sample| sample.first_words.get(&argument) == word)
    }

    /// Whether two quantities vary, but always differ by the same amount, as a count and a length do.
    pub fn are_linked(&self, first: Quantity, second: Quantity) -> bool {
        let varies =
            |quantity| self.range(quantity).is_some_and(|(least, greatest)| least < greatest);
        varies(first)
            && varies(second)
            && self.differences(first, second).is_some_and(|(least, greatest)| least == greatest)
    }

    fn differences(&self, first: Quantity, second: Quantity) -> Option<(i128, i128)> {
        let difference = |sample: &Description| {
            Some(sample.measures.get(&first)? - sample.measures.get(&second)?)
        };
        bounds(self.samples.iter().filter_map(difference))
    }

    pub fn allow(&self, candidate: &[Value]) -> bool {
        let candidate = Description::of(candidate);
        let keeps_first_word = |argument: &usize| {
            !self.has_keywords(*argument)
                || candidate.first_words.get(argument) == self.samples[0].first_words.get(argument)
        };
        if !candidate.features.is_subset(&self.features)
            || !self.samples[0].first_words.keys().all(keeps_first_word)
        {
            return false;
        }
        for (&first, value) in &candidate.measures {
            let is_length = matches!(first.1, Measure::Shortest | Measure::Longest);
            if is_length && self.fixed_length(first.0).is_some_and(|length| length != *value) {
                return false;
            }
            for (&second, other) in &candidate.measures {
                if !self.allow_difference(first, second, value - other) {
                    return false;
                }
            }
        }
        true
    }

    fn allow_difference(&self, first: Quantity, second: Quantity, difference: i128) -> bool {
        let Some((least, _)) = self.differences(first, second) else { return true };
        if self.are_linked(first, second) {
            return difference == least;
        }
        // An integer that never exceeds a size is probably a position or a count within it.
        let is_size =
            first.0.depth == 0 && first.1 != Measure::Least && first.1 != Measure::Shortest;
        let is_position = second.1 == Measure::Greatest && first.0.argument != second.0.argument;
        let is_close = |greatest: i128| least <= greatest / 2;
        let is_bound = is_size
            && is_position
            && least >= 0
            && self.range(first).is_some_and(|(_, greatest)| is_close(greatest));
        !is_bound || difference >= least.min(1)
    }
}

impl Description {
    fn of(arguments: &[Value]) -> Self {
        let mut description = Self::default();
        for (argument, value) in arguments.iter().enumerate() {
            description.add(Level { argument, depth: 0 }, value);
            if let Value::Array(items) = value
                && let Some(Value::Text(word)) = items.first()
            {
                description.first_words.insert(argument, word.clone());
            }
        }
        description
    }

    fn add(&mut self, level: Level, value: &Value) {
        let mut features = Vec::new();
        match value {
            Value::Null => features.push((Feature::Null, true)),
            Value::Integer(number) => {
                self.measure(level, [Measure::Least, Measure::Greatest], (*number).into());
                features =
                    vec![(Feature::NotPositive, *number <= 0), (Feature::Negative, *number < 0)];
            }
            Value::Text(text) => {
                self.measure(
                    level,
                    [Measure::Shortest, Measure::Longest],
                    text.chars().count() as i128,
                );
                features = vec![
                    (Feature::Empty, text.is_empty()),
                    (Feature::UnbalancedBrackets, !has_balanced_brackets(text)),
                    (Feature::LeadingZero, text.len() > 1 && text.starts_with('0')),
                ];
            }
            Value::Array(items) => {
                self.measure(level, [Measure::Shortest, Measure::Longest], items.len() as i128);
                let distinct: HashSet<String> = items.iter().map(Value::to_string).collect();
                features = vec![
                    (Feature::Empty, items.is_empty()),
                    (Feature::Duplicates, distinct.len() < items.len()),
                ];
                for pair in items.windows(2) {
                    if let [Value::Integer(left), Value::Integer(right)] = pair {
                        features.push((Feature::Neighbours(left.cmp(right)), true));
                    }
                }
                for item in items {
                    self.add(Level { depth: level.depth + 1, ..level }, item);
                }
            }
            _ => {}
        }
        self.features.extend(
            features.iter().filter(|(_, has_it)| *has_it).map(|&(feature, _)| (level, feature)),
        );
    }

    fn measure(&mut self, level: Level, [low, high]: [Measure; 2], number: i128) {
        let least = self.measures.entry((level, low)).or_insert(number);
        *least = number.min(*least);
        let greatest = self.measures.entry((level, high)).or_insert(number);
        *greatest = number.max(*greatest);
    }
}

fn bounds(numbers: impl Iterator<Item = i128> + Clone) -> Option<(i128, i128)> {
    numbers.clone().min().zip(numbers.max())
}

fn has_balanced_brackets(text: &str) -> bool {
    let mut depth = 0;
    for letter in text.chars() {
        depth += i64::from("([{".contains(letter)) - i64::from(")]}".contains(letter));
        if depth < 0 {
            return false;
        }
    }
    depth == 0
}
