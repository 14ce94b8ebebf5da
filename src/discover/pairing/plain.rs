//! A short cut for `X.in` beside `X.out` or `X.ans`, as nearly all large sets of cases are named.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::paired::Paired;
use crate::fs::split_path;

/// Takes out the pairs that the general rules could not change, and returns the other files too.
pub fn take_pairs<'a>(paths: &[&'a Path]) -> (Vec<Paired<'a>>, Vec<&'a Path>) {
    // The pairs stay in the order of their paths in memory, which makes every later pass faster.
    let (mut places, mut by_stem, mut rest) =
        (HashMap::with_capacity(paths.len() / 2), Vec::with_capacity(paths.len() / 2), Vec::new());
    for &path in paths {
        let bytes = path.as_os_str().as_encoded_bytes();
        let answer = || {
            bytes
                .strip_suffix(b".out")
                .or_else(|| bytes.strip_suffix(b".ans"))
                .map(|stem| (stem, 1))
        };
        match bytes.strip_suffix(b".in").map(|stem| (stem, 0)).or_else(answer) {
            Some((stem, side)) => {
                let place = *places.entry(stem).or_insert(by_stem.len());
                by_stem.resize(by_stem.len().max(place + 1), [None; 2]);
                rest.extend(by_stem[place][side].replace(path));
            }
            None => rest.push(path),
        }
    }
    if by_stem.is_empty() {
        return (Vec::new(), rest);
    }
    rest.extend(by_stem.iter().filter(|it| it.contains(&None)).flatten().flatten());
    // Role words have no digits, so a file can pair only with those that have its own.
    let contested: HashSet<Vec<u8>> = rest.iter().map(|it| digits(it)).collect();
    // The general rules judge a lone file by the pairs beside it, so they get one of each kind.
    let (mut kinds, mut pairs, has_others) =
        (HashSet::new(), Vec::with_capacity(by_stem.len()), !rest.is_empty());
    for [input, answer] in by_stem.into_iter().filter_map(|[input, answer]| Some([input?, answer?]))
    {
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
