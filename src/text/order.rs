//! Natural order: `2` before `10`.

use std::cmp::Ordering;
use std::io::Write;

/// Compares runs of digits by value and all else by bytes. Only equal strings compare equal.
pub fn natural(left: &str, right: &str) -> Ordering {
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// Sorts in `natural` order. It is faster, because most comparisons are of precomputed keys.
pub fn sort_naturally<T>(items: &mut Vec<T>, name: impl Fn(&T) -> &str) {
    let Some(first) = items.first().map(&name) else { return };
    // The keys leave out the prefix that all names share, but never part of a number or a character.
    let mut prefix = first.as_bytes();
    for item in items.iter() {
        let shared = prefix.iter().zip(name(item).as_bytes()).take_while(|(a, b)| a == b).count();
        prefix = &prefix[..shared];
    }
    let last_separator = prefix.iter().rposition(|byte| byte.is_ascii() && !byte.is_ascii_digit());
    let skipped = last_separator.map_or(0, |at| at + 1);

    let keys = items.iter().map(|item| sort_key(&name(item)[skipped..]));
    let mut order: Vec<(u128, usize)> = keys.zip(0..).collect();
    order.sort_unstable_by(|&(left_key, left), &(right_key, right)| {
        left_key.cmp(&right_key).then_with(|| natural(name(&items[left]), name(&items[right])))
    });
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|(_, at)| unsorted[at].take()));
}

/// The start of a name, encoded so that keys that differ are in `natural` order.
fn sort_key(name: &str) -> u128 {
    let mut key = [0; 16];
    // Writing drops whatever does not fit.
    let mut room = &mut key[..];
    for NamePart { first, digits, bytes } in pieces(name).take(16) {
        let _ = match first {
            b'0' if digits < 255 => {
                room.write(&[b'0', digits as u8]).and_then(|_| room.write(bytes))
            }
            // The length does not fit in a byte, so the digits must not decide.
            b'0' => room.write(b"0").and_then(|_| room.write(&[255; 16])),
            _ => room.write(&[first]),
        };
    }
    u128::from_be_bytes(key)
}

/// A number without its leading zeros, or one other byte.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NamePart<'a> {
    /// The byte, or `0` for any number.
    first: u8,
    digits: usize,
    bytes: &'a [u8],
}

fn pieces(text: &str) -> impl Iterator<Item = NamePart<'_>> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if run[0].is_ascii_digit() {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            NamePart { first: b'0', digits: run.len() - zeros, bytes: &run[zeros..] }
        } else {
            NamePart { first: run[0], digits: 0, bytes: run }
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn numbers_sort_by_value() {
        let sorted =
            ["02", "2", "2a", "10", "99999999999999999999999", "a", "a/9", "a/10", "a1", "é"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, sorted);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_fast_sort_agrees(start in "[a1é]{0,2}", ends in prop::collection::vec("([01a/é]|9{9}|0{3}){0,6}", 0..12)) {
            let mut names = Vec::from_iter(ends.iter().map(|end| format!("{start}{end}")));
            sort_naturally(&mut names, String::as_str);
            prop_assert!(names.is_sorted_by(|a, b| natural(a, b).is_le()));
        }
    }
}
