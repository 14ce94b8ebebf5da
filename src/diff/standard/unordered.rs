//! DMOJ's checkers for which order does not matter.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::in_order::nonempty_lines;
use super::result::StandardResult;
use crate::diff::whitespace::is_blank;
use crate::text::{counted, quoted};

/// A function from the words of a line to the items that are counted.
type SplitLine = fn(Vec<&[u8]>) -> Vec<Vec<u8>>;

pub fn line(words: Vec<&[u8]>) -> Vec<Vec<u8>> {
    vec![words.join(&b' ')]
}

pub fn tokens(words: Vec<&[u8]>) -> Vec<Vec<u8>> {
    words.into_iter().map(Vec::from).collect()
}

pub fn letters(words: Vec<&[u8]>) -> Vec<Vec<u8>> {
    words.concat().iter().map(|byte| vec![byte.to_ascii_lowercase()]).collect()
}

/// Checks that each item occurs as often in the output as in the answer.
pub fn compare(
    items: SplitLine,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<StandardResult> {
    let mut counts: BTreeMap<Vec<u8>, [usize; 2]> = BTreeMap::new();
    for (side, source) in [answer as &mut dyn Read, output].into_iter().enumerate() {
        for line in nonempty_lines(source) {
            let line = line?;
            let words = line.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty());
            for item in items(words.collect()) {
                counts.entry(item).or_default()[side] += 1;
            }
        }
    }
    for (item, [wanted, got]) in counts {
        if wanted != got {
            let [wanted, got] = [wanted, got].map(|count| counted(count, "time"));
            let message = format!("expected {} {wanted}, got it {got}", quoted(&item));
            return Ok(StandardResult::Rejected(message));
        }
    }
    Ok(StandardResult::Accepted)
}
