//! The entries of `test_cases` and `pretest_test_cases`.

use anyhow::Result;
use serde::Deserialize;

use super::checkers::{CheckerKeys, is_same_checker};
use super::computed::refuse_computed_keys;
use crate::formats::shared::listed::{CaseFiles, refuse_keys, refuse_unknown_keys};
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::yaml::{self, List, Map, Value};

const UNSUPPORTED_KEYS: [&str; 7] = [
    "generator",
    "generator_args",
    "generator_in",
    "binary_data",
    "file_io",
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
    checker: Value<CheckerKeys>,
    output_limit_length: Value,
    batched: Option<List<EntryKeys>>,
}

impl yaml::Keys for EntryKeys {
    /// The last three belong to a single map under `test_cases`, which `patterns` reads.
    const IGNORED: &str = "output_prefix_length is_pretest input_format output_format case_points";
}

impl EntryKeys {
    pub fn case_count(&self) -> usize {
        self.batched.as_ref().map_or(1, |cases| cases.items.len().max(1))
    }
}

/// The problem's settings that an entry may repeat, but not change.
pub struct Common<'a> {
    pub checker: &'a Value<CheckerKeys>,
    pub output_limit: u64,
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
    pub fn read(
        dir: PackageDir,
        data: PackageDir,
        keys: &Map<EntryKeys>,
        common: &Common,
    ) -> Result<Self> {
        refuse_unsupported(keys, common)?;
        let file = |name: &Value| name.parse(|name| dir.file(name).or_else(|_| data.file(name)));
        let mut entry = Self { is_batch: keys.batched.is_some(), ..Self::default() };
        for case in keys.batched.as_ref().map_or(std::slice::from_ref(keys), |list| &list.items) {
            if entry.is_batch {
                refuse_unsupported(case, common)?;
                refuse_keys(case, &["batched"])?;
            }
            let points = case.points.or(&keys.points).optional(Value::number)?;
            if !entry.cases.is_empty() && points != entry.points {
                let text = "different `points` for the cases of one batch are not supported";
                return Err(case.place.error(text));
            }
            entry.points = points;
            // A null of the case's own hides the batch's file.
            let owner = |key| if case.find_key(&[key]).is_some() { case } else { keys };
            if owner("out").out.is_null() {
                refuse_unknown_keys(case, "out")?;
                refuse_unknown_keys(keys, "out")?;
            }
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

fn refuse_unsupported(keys: &Map<EntryKeys>, common: &Common) -> Result<()> {
    refuse_keys(keys, &UNSUPPORTED_KEYS)?;
    refuse_computed_keys(keys)?;
    // A null of the entry's own hides the problem's checker.
    if keys.find_key(&["checker"]).is_some() && !is_same_checker(&keys.checker, common.checker)? {
        let text = "a `checker` that differs from the problem's is not supported";
        return Err(keys.checker.place.error(text));
    }
    let limit = &keys.output_limit_length;
    if limit.optional(Value::number)?.is_some_and(|bytes| bytes as u64 != common.output_limit) {
        let text = "an `output_limit_length` that differs from the problem's is not supported";
        return Err(limit.place.error(text));
    }
    Ok(())
}
