//! Pairs files as a rule such as `*.dat=*.diff` says.

use std::collections::HashMap;
use std::path::Path;

use super::paired::{Paired, Pairing};
use crate::model::{PairRule, PatternMatch};

/// Pairs the files that fit a rule, and keeps those that are left.
pub fn pair_by_rule<'a>(rule: &PairRule, files: &[&'a Path]) -> Pairing<'a> {
    let mut inputs = Vec::new();
    let mut answers: HashMap<PatternMatch, &Path> = HashMap::new();
    // `1.DIFF` may fit beside `1.diff`.
    let mut twins: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for &file in files {
        inputs.extend(rule.as_input(file).map(|found| (found, file)));
        if let Some(found) = rule.as_answer(file) {
            let first = *answers.entry(found).or_insert(file);
            if first != file {
                twins.entry(first).or_default().push(file);
            }
        }
    }
    let mut cases = Vec::from_iter(
        inputs.iter().map(|(found, input)| Paired::new(input, answers.remove(found))),
    );

    // `01` is `1`, if that leaves no choice.
    let mut by_number: HashMap<_, (Vec<usize>, Vec<PatternMatch>)> = HashMap::new();
    let number =
        |found: &PatternMatch<'a>| (found.folder, found.group, without_leading_zeros(found.key));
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

    for case in &mut cases {
        case.other_answers
            .extend(case.answer.and_then(|answer| twins.remove(answer)).unwrap_or_default());
    }

    let mut unmatched_answers = Vec::from_iter(answers.into_values());
    unmatched_answers.sort();
    Pairing { cases, unmatched_answers, ..Pairing::default() }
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
