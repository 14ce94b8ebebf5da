//! Finds the cases of an `init.yml` that lists none, by the names of the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::entry::Entry;
use crate::formats::shared::listed::{CaseFiles, paired_files};
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::{self, Map, Value};
use crate::fs::{shown, slashed};

/// A name's last number is the case. The number before it is the batch, unless it ends a word.
const DEFAULT_PATTERN: &str = r".*?(?:(?:^|\W)(?<batch>\d+)[^\d\s]+)?(?<case>\d+)[^\d\s]*$";

/// The keys under `test_cases`, which inherits those at the top of the file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PatternKeys {
    test_cases: Value<PatternKeys>,
    /// Regular expressions with the groups `batch` and `case`.
    input_format: Value,
    output_format: Value,
    case_points: Value,
}

impl yaml::Keys for PatternKeys {}

/// What a file's name says about its case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// The batch, or else the case.
    entry: Label,
    case: Label,
    is_in_batch: bool,
}

/// The name of a batch or a case. Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u128),
}

/// The entries that the files in `data` make.
pub fn entries(data: PackageDir, settings_file: &Path, is_archive: bool) -> Result<Vec<Entry>> {
    let top: Map<PatternKeys> = yaml::read(settings_file)?;
    let no_keys = PatternKeys::default();
    let (own, inherited) = match top.test_cases.as_map() {
        Some(keys) if !keys.keys.is_empty() => (&keys.fields, &top.fields),
        _ => (&no_keys, &no_keys),
    };
    let input_format = own.input_format.or(&inherited.input_format);
    let output_format = own.output_format.or(&inherited.output_format);
    let case_points = own.case_points.or(&inherited.case_points);

    if is_archive || !input_format.is_null() || !output_format.is_null() {
        let mut cases: BTreeMap<Position, CaseFiles> = BTreeMap::new();
        for (position, path) in matching_files(data, input_format, "in")? {
            cases.entry(position).or_default().input = Some(path);
        }
        for (position, path) in matching_files(data, output_format, "out")? {
            cases.entry(position).or_default().answer = Some(path);
        }
        return into_entries(cases, case_points);
    }
    // DMOJ needs an archive. Loose files lie among sources, so the usual rules pair them.
    let regex = compile(DEFAULT_PATTERN)?;
    let mut cases = Vec::new();
    for (input, answer) in paired_files(data)? {
        let name = slashed(input.strip_prefix(data.folder)?);
        let position = position_in(&name, &regex).unwrap_or_else(|| Position {
            entry: Label::Word(name.clone()),
            case: Label::Word(name),
            is_in_batch: false,
        });
        cases.push((position, CaseFiles::guessed(input, answer)));
    }
    cases.sort_by(|(a, _), (b, _)| a.cmp(b));
    into_entries(cases, case_points)
}

fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(&format!("^(?:{pattern})")).unicode(false).case_insensitive(true).build()
}

/// The files that match a pattern. The default pattern needs `word` at the start or after a dot.
fn matching_files(
    data: PackageDir,
    pattern: &Value,
    word: &str,
) -> Result<Vec<(Position, PathBuf)>> {
    let regex = compile(pattern.optional(Value::text)?.unwrap_or(DEFAULT_PATTERN))
        .map_err(|_| pattern.place.error("this regular expression is not supported"))?;
    if !regex.capture_names().any(|name| name == Some("case")) {
        return Err(pattern.place.error("this regular expression has no group `case`"));
    }
    let mut files = Vec::new();
    let mut names = BTreeMap::new();
    for path in data.tree.walk_all(data.folder)?.values().flat_map(|listing| listing.files()) {
        let name = slashed(path.strip_prefix(data.folder)?);
        let has_word = format!(".{}", name.to_ascii_lowercase()).contains(&format!(".{word}"));
        if (has_word || !pattern.is_null())
            && let Some(position) = position_in(&name, &regex)
        {
            // DMOJ would drop whichever comes first in the archive.
            let labels = (position.entry.clone(), position.case.clone());
            if let Some(other) = names.insert(labels, name.clone()) {
                let folder = shown(data.folder);
                bail!(
                    "in {folder}, {other} and {name} have the same numbers; rename one, or list the cases"
                );
            }
            files.push((position, path.clone()));
        }
    }
    Ok(files)
}

fn position_in(name: &str, regex: &Regex) -> Option<Position> {
    let captures = regex.captures(name.as_bytes())?;
    let label = |group| {
        let text = String::from_utf8_lossy(captures.name(group)?.as_bytes());
        Some(text.parse().map_or_else(|_| Label::Word(text.to_string()), Label::Number))
    };
    let (batch, case) = (label("batch"), label("case")?);
    Some(Position { is_in_batch: batch.is_some(), entry: batch.unwrap_or(case.clone()), case })
}

/// Groups sorted cases into batches, and gives each entry its points.
fn into_entries(
    cases: impl IntoIterator<Item = (Position, CaseFiles)>,
    case_points: &Value,
) -> Result<Vec<Entry>> {
    let cases = Vec::from_iter(cases);
    let mut entries = Vec::new();
    for same_label in cases.chunk_by(|(a, _), (b, _)| a.entry == b.entry) {
        let files = same_label.iter().map(|(_, files)| files.clone());
        if same_label.iter().any(|(position, _)| position.is_in_batch) {
            entries.push(Entry { cases: files.collect(), is_batch: true, ..Entry::default() });
        } else {
            entries.extend(files.map(|files| Entry { cases: vec![files], ..Entry::default() }));
        }
    }
    let points = case_points.list();
    if !points.is_empty() && points.len() < entries.len() {
        let text =
            format!("`case_points` needs {} values, one for each batch or case", entries.len());
        return Err(case_points.place.error(text));
    }
    for (entry, points) in entries.iter_mut().zip(points) {
        entry.points = Some(points.number()?);
    }
    Ok(entries)
}
