//! Natural order: `2` before `10`.

use std::cmp::Ordering;
use std::io::Write;

/// Compares runs of digits by value and all else by bytes. Only equal strings compare equal.
pub fn natural(left: &str, right: &str) -> Ordering {
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// The same order, but most comparisons are of numbers that were worked out once.
pub fn sort_naturally<T>(items: &mut Vec<T>, name: impl Fn(&T) -> &str) {
    let Some(first) = items.first().map(&name) else { return };
    let shared = items.iter().fold(first.len(), |length, it| {
        first.bytes().zip(name(it).bytes()).take(length).take_while(|(a, b)| a == b).count()
    });
    let skipped = first.as_bytes()[..shared]
        .iter()
        .rposition(|it| it.is_ascii() && !it.is_ascii_digit())
        .map_or(0, |at| at + 1);
    let key = |item: &T| {
        let mut key = [0; 16];
        let mut room = &mut key[..];
        for (first, digits, rest) in pieces(&name(item)[skipped..]).take(16) {
            // Beyond a length that the key can tell, the digits must not decide.
            let _ = match first {
                b'0' if digits < 255 => {
                    room.write(&[first, digits as u8]).and_then(|_| room.write(rest))
                }
                b'0' => room.write(&[[first].as_slice(), &[255; 16]].concat()),
                _ => room.write(&[first]),
            };
        }
        u128::from_be_bytes(key)
    };
    let mut order: Vec<(u128, usize)> = items.iter().map(key).zip(0..).collect();
    order.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| natural(name(&items[a.1]), name(&items[b.1])))
    });
    let mut unsorted: Vec<Option<T>> = std::mem::take(items).into_iter().map(Some).collect();
    items.reserve(order.len());
    items.extend(order.into_iter().filter_map(|(_, at)| unsorted[at].take()));
}

/// Each piece sorts by its first byte (`0` for any number), then by its significant digits.
fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if run[0].is_ascii_digit() {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            (b'0', run.len() - zeros, &run[zeros..])
        } else {
            (run[0], 0, run)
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
            let mut names = Vec::from_iter(ends.iter().map(|it| format!("{start}{it}")));
            sort_naturally(&mut names, String::as_str);
            prop_assert!(names.is_sorted_by(|a, b| natural(a, b).is_le()));
        }
    }
}
