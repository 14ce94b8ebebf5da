//! Pairs files as a rule such as `*.dat=*.diff` says.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::paired::{Paired, Pairing};
use crate::config::{PairRule, PatternMatch};

/// The files that fit a rule. It counts only in the folders in which it finds a pair, so that
/// `*.txt=*.good` does not make an input of every text file.
pub fn pair_by_rule<'a>(rule: &PairRule, files: &[&'a Path]) -> Pairing<'a> {
    let mut inputs = Vec::new();
    let mut answers: HashMap<PatternMatch, &Path> = HashMap::new();
    for &file in files {
        inputs.extend(rule.as_input(file).map(|found| (found, file)));
        answers.extend(rule.as_answer(file).map(|found| (found, file)));
    }
    let mut cases = Vec::from_iter(
        inputs.iter().map(|(found, input)| Paired::new(input, answers.remove(found))),
    );

    // `01` is `1`, if that leaves no choice.
    let mut by_number: HashMap<_, (Vec<usize>, Vec<PatternMatch>)> = HashMap::new();
    let number = |found: &PatternMatch<'a>| (found.folder, without_leading_zeros(found.key));
    for (index, (found, _)) in inputs.iter().enumerate() {
        by_number.entry(number(found)).or_default().0.push(index);
    }
    for found in answers.keys() {
        by_number.entry(number(found)).or_default().1.push(*found);
    }
    for (indices, left) in by_number.values() {
        if let ([index], [answer]) = (&indices[..], &left[..])
            && cases[*index].answer.is_none()
        {
            cases[*index].answer = answers.remove(answer);
        }
    }

    let mut sizes: HashMap<&Path, usize> = HashMap::new();
    for (found, _) in &inputs {
        *sizes.entry(found.folder).or_default() += 1;
    }
    // Cases that each have their own folder, as `1/a.dat` and `2/a.dat` do, count together.
    let place = |found: &PatternMatch<'a>| match sizes.get(found.folder) {
        Some(2..) => None,
        _ => Some((found.folder.parent()?, found.key)),
    };
    let mut folders = HashSet::new();
    let mut places = HashSet::new();
    for ((found, _), _) in inputs.iter().zip(&cases).filter(|(_, case)| case.answer.is_some()) {
        folders.insert(found.folder);
        places.extend(place(found));
    }
    let counts = |found: &PatternMatch<'a>| {
        folders.contains(found.folder) || place(found).is_some_and(|own| places.contains(&own))
    };
    let mut pairing = Pairing::default();
    for ((found, _), case) in inputs.iter().zip(cases) {
        if counts(found) {
            pairing.cases.push(case);
        }
    }
    answers.retain(|found, _| counts(found));
    pairing.unmatched_answers.extend(answers.into_values());
    pairing.unmatched_answers.sort();
    pairing
}

/// `t1_20` for `t01_020`.
pub fn without_leading_zeros(key: &[u8]) -> Vec<u8> {
    let mut short = Vec::new();
    for run in key.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = run[..run.len() - 1].iter().take_while(|&&byte| byte == b'0').count();
        short.extend(&run[zeros..]);
    }
    short
}
