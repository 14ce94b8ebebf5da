//! Finds the cases of an `init.yml` that lists none, by the names of the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::bytes::RegexBuilder;
use serde::Deserialize;

use super::entry::{CaseFiles, Entry};
use crate::formats::shared::listed::paired_files;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::{self, Map, Value};
use crate::fs::slashed;
use crate::text::natural;

/// The keys under `test_cases`, or at the top of a file that has no `test_cases`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PatternKeys {
    test_cases: Value<PatternKeys>,
    /// Regular expressions with the groups `batch` and `case`.
    input_format: Value,
    output_format: Value,
    case_points: Value,
}

/// The parts of a file's name that identify its case.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CaseNumbers {
    batch: Option<String>,
    case: String,
}

/// Pairs the files in `data` by the two regular expressions, or else by their names.
pub fn entries(data: PackageDir, settings_file: &Path) -> Result<Vec<Entry>> {
    let top: Map<PatternKeys> = yaml::read(settings_file)?;
    let keys = top.test_cases.as_map().unwrap_or(&top);
    let cases = match (keys.input_format.is_null(), keys.output_format.is_null()) {
        (true, true) => paired_by_name(data)?,
        (false, false) => paired_by_patterns(data, keys)?,
        _ => {
            let text = "`input_format` and `output_format` must be given together";
            return Err(keys.place.error(text));
        }
    };
    let mut entries = group_into_batches(cases);
    for (entry, points) in entries.iter_mut().zip(keys.case_points.list()) {
        entry.points = Some(points.number()?);
    }
    Ok(entries)
}

fn paired_by_name(data: PackageDir) -> Result<Vec<(CaseNumbers, CaseFiles)>> {
    let mut cases = Vec::new();
    for (input, answer) in paired_files(data)? {
        let name = slashed(input.strip_prefix(data.folder).unwrap_or(&input));
        cases.push((position_in_name(&name), CaseFiles { input: Some(input), answer }));
    }
    Ok(cases)
}

/// A name's last number is the case. The number before it is the batch, unless it ends a word.
fn position_in_name(name: &str) -> CaseNumbers {
    let Some((case_start, case)) = last_number(name) else {
        return CaseNumbers { batch: None, case: name.into() };
    };
    let batch = last_number(&name[..case_start]).filter(|&(start, _)| {
        !name[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && !name[start..case_start].contains(' ')
    });
    CaseNumbers { batch: batch.map(|(_, number)| number.into()), case: case.into() }
}

/// The offset and the digits of the last number in a text.
fn last_number(text: &str) -> Option<(usize, &str)> {
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = text[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    Some((start, &text[start..end]))
}

fn paired_by_patterns(
    data: PackageDir,
    keys: &PatternKeys,
) -> Result<Vec<(CaseNumbers, CaseFiles)>> {
    let mut cases: BTreeMap<CaseNumbers, CaseFiles> = BTreeMap::new();
    for (position, path) in matching_files(data, &keys.input_format)? {
        cases.entry(position).or_default().input = Some(path);
    }
    for (position, path) in matching_files(data, &keys.output_format)? {
        cases.entry(position).or_default().answer = Some(path);
    }
    Ok(cases.into_iter().collect())
}

fn matching_files(data: PackageDir, pattern: &Value) -> Result<Vec<(CaseNumbers, PathBuf)>> {
    let regex = RegexBuilder::new(&format!("^(?:{})", pattern.text()?))
        .unicode(false)
        .case_insensitive(true)
        .build()
        .map_err(|_| pattern.place.error("this regular expression is not supported"))?;
    let mut files = Vec::new();
    for path in data.tree.walk_all(data.folder)?.values().flat_map(|listing| listing.files()) {
        let name = slashed(path.strip_prefix(data.folder)?);
        let Some(captures) = regex.captures(name.as_bytes()) else { continue };
        let group = |name| Some(String::from_utf8_lossy(captures.name(name)?.as_bytes()).into());
        let position =
            CaseNumbers { batch: group("batch"), case: group("case").unwrap_or_default() };
        files.push((position, path.clone()));
    }
    Ok(files)
}

fn group_into_batches(mut cases: Vec<(CaseNumbers, CaseFiles)>) -> Vec<Entry> {
    cases.sort_by(|(a, _), (b, _)| {
        natural(a.batch.as_ref().unwrap_or(&a.case), b.batch.as_ref().unwrap_or(&b.case))
            .then(natural(&a.case, &b.case))
    });
    let mut entries: Vec<Entry> = Vec::new();
    let mut previous_batch = None;
    for (CaseNumbers { batch, .. }, files) in cases {
        let is_batch = batch.is_some();
        match entries.last_mut() {
            Some(entry) if is_batch && batch == previous_batch => entry.cases.push(files),
            _ => entries.push(Entry { cases: vec![files], is_batch, ..Entry::default() }),
        }
        previous_batch = batch;
    }
    entries
}
