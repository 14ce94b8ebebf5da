//! The entries of `test_cases` and `pretest_test_cases`.

use anyhow::Result;
use serde::Deserialize;

use crate::formats::shared::listed::{CaseFiles, refuse_keys};
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::{List, Map, Value};

const UNSUPPORTED_KEYS: [&str; 8] = [
    "checker",
    "generator",
    "generator_args",
    "generator_in",
    "binary_data",
    "output_limit_length",
    "wall_time_factor",
    "symlinks",
];

/// The keys of a batch, or of a case inside or outside a batch.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EntryKeys {
    r#in: Value,
    out: Value,
    points: Value,
    dependencies: Value,
    batched: Option<List<EntryKeys>>,
}

impl EntryKeys {
    pub fn case_count(&self) -> usize {
        self.batched.as_ref().map_or(1, |cases| cases.items.len().max(1))
    }
}

/// A batch, or a case outside any batch.
#[derive(Default)]
pub struct Entry {
    pub cases: Vec<CaseFiles>,
    pub is_batch: bool,
    pub is_pretest: bool,
    pub points: Option<f64>,
    /// The numbers of the batches that must pass first.
    pub dependencies: Vec<usize>,
}

impl Entry {
    /// Reads a listed entry. Its files are looked for in `dir`, and then in the archive `data`.
    /// A case inherits the keys of its batch.
    pub fn read(dir: PackageDir, data: PackageDir, keys: &Map<EntryKeys>) -> Result<Self> {
        refuse_keys(keys, &UNSUPPORTED_KEYS)?;
        refuse_computed_keys(keys)?;
        let file = |name: &Value| name.parse(|name| dir.file(name).or_else(|_| data.file(name)));
        let mut entry = Self { is_batch: keys.batched.is_some(), ..Self::default() };
        for case in keys.batched.as_ref().map_or(std::slice::from_ref(keys), |list| &list.items) {
            if entry.is_batch {
                refuse_keys(case, &UNSUPPORTED_KEYS)?;
                refuse_keys(case, &["batched"])?;
                refuse_computed_keys(case)?;
            }
            let points = case.points.or(&keys.points).optional(Value::number)?;
            if !entry.cases.is_empty() && points != entry.points {
                let text = "different `points` for the cases of one batch are not supported";
                return Err(case.place.error(text));
            }
            entry.points = points;
            // A null of the case's own hides the batch's file.
            let owner = |key| if case.find_key(&[key]).is_some() { case } else { keys };
            entry.cases.push(CaseFiles::new(
                owner("in").r#in.optional(file)?,
                owner("out").out.optional(file)?,
            ));
        }
        // DMOJ reads no dependencies outside a batch.
        for number in keys.dependencies.list().iter().filter(|_| entry.is_batch) {
            entry.dependencies.push(number.number()? as usize);
        }
        Ok(entry)
    }
}

/// Refuses keys such as `points+`, whose value is Python code.
pub fn refuse_computed_keys<T>(map: &Map<T>) -> Result<()> {
    match map.keys.iter().find(|key| key.name.ends_with('+')) {
        Some(key) => refuse_keys(map, &[&key.name]),
        None => Ok(()),
    }
}
