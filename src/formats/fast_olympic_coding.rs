//! The files of FastOlympicCoding, a plugin for Sublime Text, such as `a.py:tests`.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::shared::format::{ProblemFormat, SourceFormat};
use super::shared::package_dir::PackageDir;
use super::shared::samples::{Sample, parse_json, spec_of_samples};
use super::shared::spec::ProblemSpec;
use crate::config::read_settings_file;

pub const FORMAT: ProblemFormat = ProblemFormat::SourceFile(SourceFormat {
    // Windows has no `:` in names. Users there choose another suffix, or tools replace the `:`.
    suffixes: &[":tests", "__tests", "_tests", "\u{f03a}tests"],
    uses_stem: false,
    read,
});

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an input, or an object with `test` and `correct_answers`")]
enum Test {
    Input(String),
    Full {
        test: String,
        #[serde(default)]
        correct_answers: Vec<String>,
    },
}

fn read(_: PackageDir, file: &Path) -> Result<ProblemSpec> {
    let text = read_settings_file(file)?;
    let tests = if text.trim().is_empty() { Vec::new() } else { parse_json(file, &text)? };
    let samples = tests.into_iter().map(|test| match test {
        Test::Input(input) => Sample { input, answers: Vec::new() },
        Test::Full { test, correct_answers } => Sample { input: test, answers: correct_answers },
    });
    spec_of_samples("FastOlympicCoding", file, samples.collect())
}
