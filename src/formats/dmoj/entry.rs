//! The entries of `test_cases` and `pretest_test_cases`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::{List, Map, Value};

const UNSUPPORTED_KEYS: [&str; 5] =
    ["checker", "generator", "generator_args", "binary_data", "output_limit_length"];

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

#[derive(Default)]
pub struct CaseFiles {
    /// `None` is an empty input.
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
}

impl Entry {
    /// Reads a listed entry. Its files are looked for in `dir`, and then in the archive `data`.
    pub fn read(dir: PackageDir, data: PackageDir, keys: &Map<EntryKeys>) -> Result<Self> {
        refuse_keys(keys, &UNSUPPORTED_KEYS)?;
        let file = |name: &Value| name.parse(|name| dir.file(name).or_else(|_| data.file(name)));
        let mut entry = Self { is_batch: keys.batched.is_some(), ..Self::default() };
        for case in keys.batched.as_ref().map_or(std::slice::from_ref(keys), |list| &list.items) {
            refuse_keys(case, &UNSUPPORTED_KEYS)?;
            entry.cases.push(CaseFiles {
                input: case.r#in.optional(file)?,
                answer: case.out.optional(file)?,
            });
        }
        entry.points = keys.points.optional(Value::number)?;
        for number in keys.dependencies.list() {
            entry.dependencies.push(number.number()? as usize);
        }
        Ok(entry)
    }
}

pub fn refuse_keys<T>(map: &Map<T>, unsupported: &[&str]) -> Result<()> {
    match map.find_key(unsupported) {
        Some(key) => Err(key.place.error(format!("`{}` is not supported here", key.name))),
        None => Ok(()),
    }
}
