//! Natural order: `2` before `10`.

use std::cmp::Ordering;

/// Compares runs of digits by value and all else by bytes. Only equal strings compare equal.
pub fn natural(left: &str, right: &str) -> Ordering {
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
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
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted =
            ["02", "2", "2a", "10", "99999999999999999999999", "a", "a/9", "a/10", "a1", "é"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, sorted);
    }
}
