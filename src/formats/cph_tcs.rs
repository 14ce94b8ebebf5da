//! The files of early versions of cph, such as `a.py.tcs`. They are JSON or, before that, text.

use std::path::Path;

use anyhow::Result;

use super::companion::TaskSample;
use super::shared::format::{ProblemFormat, SourceFormat};
use super::shared::package_dir::PackageDir;
use super::shared::samples::{Sample, parse_json, spec_of_samples};
use super::shared::spec::ProblemSpec;
use crate::config::{error_at_line, read_settings_file};
use crate::model::{LineRule, Match};

pub const FORMAT: ProblemFormat =
    ProblemFormat::SourceFile(SourceFormat { suffixes: &[".tcs"], uses_stem: false, read });

/// What a line between two samples contains.
const SEPARATOR: &str = "------";

fn read(_: PackageDir, file: &Path) -> Result<ProblemSpec> {
    let text = read_settings_file(file)?;
    let is_json = text.trim_start().starts_with(['[', '{']);
    let samples = if is_json { parse_json(file, &text)? } else { parse_text(file, &text)? };
    let mut spec = spec_of_samples("cph", file, samples.into_iter().map(Sample::from).collect())?;
    spec.overrides.mode = Some(Match::Site(LineRule::Cph));
    Ok(spec)
}

/// Parses samples whose two parts follow the lines `input` and `output`.
fn parse_text(file: &Path, text: &str) -> Result<Vec<TaskSample>> {
    let mut samples: Vec<TaskSample> = Vec::new();
    let mut is_in_output = false;
    for (line, number) in text.lines().zip(1..) {
        match (line.trim_end(), samples.last_mut()) {
            ("input", _) => {
                samples.push(TaskSample::default());
                is_in_output = false;
            }
            ("output", Some(_)) => is_in_output = true,
            ("", None) => {}
            (_, None) => {
                return Err(error_at_line(file, number, "expected JSON, or the line `input`"));
            }
            _ if line.contains(SEPARATOR) => {}
            (_, Some(sample)) if is_in_output => sample.output += &format!("{line}\n"),
            (_, Some(sample)) => sample.input += &format!("{line}\n"),
        }
    }
    Ok(samples)
}
