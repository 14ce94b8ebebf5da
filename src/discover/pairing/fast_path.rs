//! The fast path for `X.in` beside `X.out` or `X.ans`, as nearly all large sets of cases are named.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::paired::Paired;
use crate::fs::split_path;

/// Takes out the pairs that the general rules could not change, and returns the other files too.
pub fn take_pairs<'a>(paths: &[&'a Path]) -> (Vec<Paired<'a>>, Vec<&'a Path>) {
    let mut by_stem = Vec::with_capacity(paths.len() / 2);
    let mut rest = Vec::new();
    let mut remaining = paths;
    // A table for one folder fits in the processor's cache, unlike one for all of them. The files
    // of a stem that are not in one such series are left to the general rules.
    while let [first, others @ ..] = remaining {
        let folder = bytes(first).strip_suffix(split_path(first).1).unwrap_or_default();
        let is_in_folder = |path: &&&Path| {
            bytes(path).strip_prefix(folder).is_some_and(|name| !name.contains(&b'/'))
        };
        let (neighbours, later) =
            remaining.split_at(1 + others.iter().take_while(is_in_folder).count());
        group_by_stem(neighbours, folder.len(), &mut by_stem, &mut rest);
        remaining = later;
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
            pairs.push(Paired::new(input, Some(answer)));
        }
    }
    (pairs, rest)
}

/// Adds each stem's input and answer to `by_stem`, and the other files to `rest`. All the paths
/// have the same first `shared` bytes. Their order is kept, which makes every later pass faster.
fn group_by_stem<'a>(
    paths: &[&'a Path],
    shared: usize,
    by_stem: &mut Vec<[Option<&'a Path>; 2]>,
    rest: &mut Vec<&'a Path>,
) {
    let mut indices = HashMap::with_capacity(paths.len() / 2);
    for &path in paths {
        let (stem, side) = match &bytes(path)[shared..] {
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
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn digits(path: &Path) -> Vec<u8> {
    bytes(path).iter().copied().filter(u8::is_ascii_digit).collect()
}
