//! The single files of CompetiTest, a plugin for Neovim, such as `a.testcases`. They are MessagePack.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::shared::format::{ProblemFormat, SourceFormat};
use super::shared::package_dir::PackageDir;
use super::shared::samples::{Sample, spec_of_samples};
use super::shared::spec::ProblemSpec;
use crate::fs::{read_bytes, shown};
use crate::limits;

pub const FORMAT: ProblemFormat =
    ProblemFormat::SourceFile(SourceFormat { suffixes: &[".testcases"], uses_stem: true, read });

/// A Lua table, which is stored as a list if its keys are 1, 2, 3 and so on.
#[derive(Deserialize)]
#[serde(untagged)]
enum Table {
    List(Vec<Option<Testcase>>),
    Map(BTreeMap<u32, Testcase>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Testcase {
    input: String,
    output: String,
}

fn read(_: PackageDir, file: &Path) -> Result<ProblemSpec> {
    let bytes = read_bytes(file, limits::SETTINGS_BYTES)
        .with_context(|| format!("cannot read {}", shown(file)))?;
    let mut parser = rmp_serde::Deserializer::from_read_ref(&bytes);
    parser.set_max_depth(limits::NESTING_LEVELS);
    let table = Table::deserialize(&mut parser)
        .map_err(|_| anyhow!("{} is not a table of cases as CompetiTest saves it", shown(file)))?;
    let testcases: Vec<Testcase> = match table {
        Table::List(list) => list.into_iter().flatten().collect(),
        Table::Map(map) => map.into_values().collect(),
    };
    let samples = testcases.into_iter().map(|case| Sample::new(case.input, case.output));
    spec_of_samples("CompetiTest", file, samples.collect())
}
