//! The cases of an `init.yml` that lists none, as the names of the files give them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use regex::bytes::RegexBuilder;

use super::entry::Entry;
use crate::formats::shared::listed::paired_in;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::Node;
use crate::fs::slashed;
use crate::text::natural;

/// Files that are paired by two regular expressions, or else by their names.
pub fn matched(data: PackageDir, formats: &Node) -> Result<Vec<Entry>> {
    let mut entries =
        entries(match [formats.get("input_format")?, formats.get("output_format")?] {
            [Some(input), Some(answer)] => by_patterns(data, [input, answer])?,
            [None, None] => {
                let placed = |(input, answer): (PathBuf, _)| {
                    let name = slashed(input.strip_prefix(data.folder).unwrap_or(&input));
                    (usual_place(&name), [Some(input), answer])
                };
                paired_in(data, data.folder)?.into_iter().map(placed).collect()
            }
            _ => bail!(formats.fault("`input_format` and `output_format` are read only together")),
        });
    for (entry, points) in
        entries.iter_mut().zip(formats.get("case_points")?.map_or(&[][..], Node::list))
    {
        entry.points = Some(points.number()?);
    }
    Ok(entries)
}

/// A batch, if any, and a case, as the patterns capture them.
type Place = (Option<String>, String);
/// An input and an answer.
type Files = [Option<PathBuf>; 2];

/// A name's last number is the case. The one before it is the batch, unless it ends a word.
fn usual_place(name: &str) -> Place {
    let is_digit = |c: char| c.is_ascii_digit();
    let split_last = |text: &str| {
        let whole = text.trim_end_matches(|c| !is_digit(c));
        let front = whole.trim_end_matches(is_digit);
        (!whole.is_empty()).then(|| (front.len(), whole[front.len()..].to_owned()))
    };
    let Some((start, case)) = split_last(name) else { return (None, name.into()) };
    let batch = split_last(&name[..start]).filter(|&(at, _)| {
        !name[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && !name[at..start].contains(' ')
    });
    (batch.map(|it| it.1), case)
}

fn by_patterns(data: PackageDir, patterns: [&Node; 2]) -> Result<Vec<(Place, Files)>> {
    let listings = data.tree.walk_all(data.folder)?;
    let mut found: BTreeMap<Place, Files> = BTreeMap::new();
    for (side, pattern) in patterns.into_iter().enumerate() {
        let regex = RegexBuilder::new(&format!("^(?:{})", pattern.text()?))
            .unicode(false)
            .case_insensitive(true)
            .build();
        let regex = regex.map_err(|_| pattern.fault("this regular expression is not supported"))?;
        for path in listings.values().flat_map(|it| it.files()) {
            let name = slashed(path.strip_prefix(data.folder)?);
            let Some(parts) = regex.captures(name.as_bytes()) else { continue };
            let part =
                |key| parts.name(key).map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
            found.entry((part("batch"), part("case").unwrap_or_default())).or_default()[side] =
                Some(path.clone());
        }
    }
    Ok(Vec::from_iter(found))
}

fn entries(mut found: Vec<(Place, Files)>) -> Vec<Entry> {
    found.sort_by(|((batch, case), _), ((other_batch, other), _)| {
        natural(batch.as_ref().unwrap_or(case), other_batch.as_ref().unwrap_or(other))
            .then(natural(case, other))
    });
    let entry = |run: &[(Place, Files)]| Entry {
        files: run.iter().map(|(_, [input, answer])| (input.clone(), answer.clone())).collect(),
        is_batch: run[0].0.0.is_some(),
        ..Entry::default()
    };
    found.chunk_by(|a, b| a.0.0.is_some() && a.0.0 == b.0.0).map(entry).collect()
}
