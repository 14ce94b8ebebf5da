//! The fast path for `X.in` beside `X.out` or `X.ans`, as nearly all large sets of cases are named.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::paired::Paired;
use crate::fs::split_path;

/// Takes out the pairs that the general rules could not change, and returns the other files too.
pub fn take_pairs<'a>(paths: &[&'a Path]) -> (Vec<Paired<'a>>, Vec<&'a Path>) {
    // `by_stem` has each stem's input and answer. It keeps the order of the paths in memory, which
    // makes every later pass faster.
    let mut by_stem: Vec<[Option<&Path>; 2]> = Vec::with_capacity(paths.len() / 2);
    let mut indices = HashMap::with_capacity(paths.len() / 2);
    let mut rest = Vec::new();
    for &path in paths {
        let (stem, side) = match path.as_os_str().as_encoded_bytes() {
            [stem @ .., b'.', b'i', b'n'] => (stem, 0),
            [stem @ .., b'.', b'o', b'u', b't'] | [stem @ .., b'.', b'a', b'n', b's'] => (stem, 1),
            _ => {
                rest.push(path);
                continue;
            }
        };
        let index = *indices.entry(stem).or_insert(by_stem.len());
        if index == by_stem.len() {
            by_stem.push([None; 2]);
        }
        if let Some(other_answer) = by_stem[index][side].replace(path) {
            rest.push(other_answer);
        }
    }
    if by_stem.is_empty() {
        return (Vec::new(), rest);
    }
    rest.extend(by_stem.iter().filter(|sides| sides.contains(&None)).flatten().flatten());
    let has_others = !rest.is_empty();
    // Role words have no digits, so the other files can affect only pairs with the same digits.
    let contested: HashSet<Vec<u8>> = rest.iter().map(|path| digits(path)).collect();
    // An unpaired file is classified by the pairs near it, so the general rules also get one pair
    // for each folder and answer extension.
    let mut kinds = HashSet::new();
    let mut pairs = Vec::with_capacity(by_stem.len());
    for sides in by_stem {
        let [Some(input), Some(answer)] = sides else { continue };
        let kind = || (split_path(input).0.as_os_str(), split_path(answer).1.last());
        if has_others && (kinds.insert(kind()) || contested.contains(&digits(input))) {
            rest.extend([input, answer]);
        } else {
            pairs.push(Paired::new(input, vec![answer]));
        }
    }
    (pairs, rest)
}

fn digits(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().iter().copied().filter(u8::is_ascii_digit).collect()
}
