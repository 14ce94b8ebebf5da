//! Pairs `input (2).txt` with `output (1).txt`. A browser numbers each name's downloads separately.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::discover::pairing::{Paired, Pairing, pair};
use crate::fs::{extension, split_path};

/// Gives a folder's only input its only answer, if they pair without such numbers.
pub fn add_downloaded_answers(pairing: &mut Pairing) {
    if pairing.unmatched_answers.is_empty() {
        return;
    }
    let mut by_folder: HashMap<&Path, (Vec<&mut Paired>, Vec<&Path>)> = HashMap::new();
    for &answer in &pairing.unmatched_answers {
        by_folder.entry(split_path(answer).0).or_default().1.push(answer);
    }
    for case in &mut pairing.cases {
        if let Some((cases, _)) = by_folder.get_mut(split_path(case.input).0) {
            cases.push(case);
        }
    }
    for (mut cases, answers) in by_folder.into_values() {
        let ([case], [answer]) = (&mut cases[..], &answers[..]) else { continue };
        let plain = [case.input, answer].map(|file| without_number(file).unwrap_or(file.into()));
        if case.answer.is_none()
            && pair(&[&plain[0], &plain[1]], |_| false).cases.iter().any(|own| own.answer.is_some())
        {
            case.answer = Some(answer);
            pairing.unmatched_answers.retain(|other| other != answer);
        }
    }
}

/// `input.txt` for `input (2).txt`.
fn without_number(file: &Path) -> Option<PathBuf> {
    let (stem, number) = file.file_stem()?.to_str()?.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u32>().ok()?;
    Some(file.with_file_name(stem.trim_end()).with_added_extension(extension(file)))
}
