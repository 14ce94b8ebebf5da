//! leetgo's `testcases.txt`, which lies beside a problem's `solution.py`, `solution.go` and so on.

use std::path::Path;

use anyhow::{Result, bail};

use super::shared::format::ProblemFormat;
use super::shared::package_dir::PackageDir;
use super::shared::samples::{Sample, SampleFile, spec_of_samples};
use super::shared::spec::{ProblemSpec, SolverLocation};
use crate::config::{error_at_line, read_settings_file};
use crate::fs::split_path;
use crate::function::has_markers;

pub const FORMAT: ProblemFormat = ProblemFormat::SampleFiles(read_folder);

fn read_folder(dir: PackageDir) -> Result<Vec<ProblemSpec>> {
    let listing = dir.tree.list(dir.folder)?;
    let is_its_name = |path: &&_| split_path(path).1.eq_ignore_ascii_case(b"testcases.txt");
    let mut files = listing.data_to_search().iter().map(|path| path.as_path());
    let Some(path) = files.find(is_its_name) else { return Ok(Vec::new()) };
    let read = read(path);
    // Other people use that name too, for other formats.
    let is_generated = |source: &_| has_markers(&dir.tree.scanner().text(source));
    let has_cases = read.as_ref().is_ok_and(|spec| !spec.cases.is_empty());
    if !has_cases && !listing.sources.iter().map(|path| path.as_path()).any(is_generated) {
        return Ok(Vec::new());
    }
    let solver_locations = vec![SolverLocation::Folder(dir.folder.into())];
    let file = SampleFile { path, name: dir.folder, folder: dir.folder, solver_locations };
    Ok(vec![file.into_spec(dir, read)?])
}

/// Each case is `input:`, one argument on each line, `output:`, and the answer on one line.
fn read(file: &Path) -> Result<ProblemSpec> {
    let text = read_settings_file(file)?;
    let mut samples: Vec<Sample> = Vec::new();
    let mut is_in_answer = false;
    for (line, number) in text.lines().zip(1..) {
        let mut line = line.trim();
        if let Some(rest) = after_label(line, "input") {
            samples.push(Sample { input: String::new(), answers: Vec::new() });
            (line, is_in_answer) = (rest, false);
        } else if let Some(rest) = after_label(line, "output") {
            if samples.is_empty() || is_in_answer {
                bail!(error_at_line(file, number, "this `output:` has no `input:` before it"));
            }
            (line, is_in_answer) = (rest, true);
        }
        // What comes before the first case is a title.
        let Some(sample) = samples.last_mut().filter(|_| !line.is_empty()) else { continue };
        if !is_in_answer {
            sample.input += &format!("{line}\n");
        } else if sample.answers.is_empty() {
            sample.answers.push(format!("{line}\n"));
        } else {
            bail!(error_at_line(file, number, "an answer must be on one line"));
        }
    }
    spec_of_samples("leetgo", file, samples)
}

fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_once(':')?;
    start.trim().eq_ignore_ascii_case(label).then(|| rest.trim())
}
