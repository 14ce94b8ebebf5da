//! DMOJ's checkers for which order does not matter.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use super::StandardResult;
use crate::model::StandardChecker;
use crate::text::{counted, quoted};

/// From a line to the things in it that are counted.
type Items = fn(Vec<&[u8]>) -> Vec<Vec<u8>>;

pub fn items_for(checker: StandardChecker) -> Option<Items> {
    match checker {
        StandardChecker::Sorted => {
            Some(|tokens| Vec::from_iter((!tokens.is_empty()).then(|| tokens.join(&b' '))))
        }
        StandardChecker::Unordered => Some(|tokens| tokens.into_iter().map(Vec::from).collect()),
        StandardChecker::Easy => {
            Some(|tokens| tokens.concat().iter().map(|it| vec![it.to_ascii_lowercase()]).collect())
        }
        _ => None,
    }
}

pub fn compare(
    items: Items,
    mut answer: impl Read,
    mut output: impl Read,
) -> io::Result<StandardResult> {
    let mut counts: BTreeMap<Vec<u8>, [usize; 2]> = BTreeMap::new();
    for (side, source) in [&mut answer as &mut dyn Read, &mut output].into_iter().enumerate() {
        for line in BufReader::new(source).split(b'\n') {
            let line = line?;
            for item in
                items(line.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).collect())
            {
                counts.entry(item).or_default()[side] += 1;
            }
        }
    }
    Ok(counts.into_iter().find(|(_, [wanted, got])| wanted != got).map_or(
        StandardResult::Accepted,
        |(item, [wanted, got])| {
            StandardResult::Rejected(format!(
                "expected {} {}, got it {}",
                quoted(&item),
                counted(wanted, "time"),
                counted(got, "time")
            ))
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_tokens_or_characters_may_come_in_any_order() {
        let passes = |output: &str| {
            [StandardChecker::Sorted, StandardChecker::Unordered, StandardChecker::Easy].map(|it| {
                compare(items_for(it).unwrap(), &b"a bc\nd\n"[..], output.as_bytes()).unwrap()
                    == StandardResult::Accepted
            })
        };
        assert_eq!(passes("d\r\n\na  bc"), [true, true, true]);
        assert_eq!(passes("bc a\nd\n"), [false, true, true]);
        assert_eq!(passes("DCBA"), [false, false, true]);
        assert_eq!(passes("a bc\nd\nd\n"), [false, false, false]);
    }
}
