//! The file of `--grades`, which never replaces grades that the run cannot write again.
//!
//! A hidden file beside the sheet has two fingerprints: of the cells that ojrun wrote, and of what
//! was graded. A sheet without that file is never replaced.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::analysis::class::ClassGrades;
use crate::cache::Fingerprint;
use crate::commands::options::RunOptions;
use crate::discover::Class;
use crate::fs::{absolute, read_bytes, read_text, shown};
use crate::limits::REPORT_BYTES;
use crate::model::Problem;
use crate::report::Destination;
use crate::report::class::sheet::{self, Rows};

/// The first line of the hidden file. Without it, only the release that wrote the file can check it.
const HEADER: &str = "ojrun sheet 2";

pub struct SheetFile {
    pub destination: Destination,
    /// Whether `--student` selects the students, so that the others keep their rows.
    is_partial: bool,
    /// The fingerprint of the download's path and of the names of the cases.
    assignment: String,
}

impl SheetFile {
    /// Fails now, rather than after the run, if the sheet would replace something of the user's.
    pub fn prepare(
        path: &Path,
        submissions: &Path,
        run: &RunOptions,
        class: &Class,
    ) -> Result<Self> {
        let sheet = Self {
            destination: Destination::prepare(path)?,
            is_partial: !run.request.filters.variants.is_empty(),
            assignment: assignment_fingerprint(&absolute(submissions)?, class),
        };
        sheet.rows_to_keep()?;
        let destination = &sheet.destination;
        if let Some(file) = destination.clash(class.problems.iter().flat_map(Problem::files)) {
            bail!("the sheet would overwrite {}, which this run reads", shown(file));
        }
        let is_taken = match destination {
            Destination::Stdout => run.reports.uses_stdout(),
            Destination::File(file) => run.written_paths()?.contains(file),
            _ => false,
        };
        ensure!(!is_taken, "the sheet and another report would both go to {}", destination.name());
        Ok(sheet)
    }

    pub fn write(&self, grades: &ClassGrades) -> Result<()> {
        // The file may have changed during the run.
        let mut rows = self.rows_to_keep()?;
        if rows.is_empty() {
            rows = sheet::rows(grades);
        } else {
            sheet::update(&mut rows, sheet::rows(grades));
        }
        self.destination.write(|sink| sheet::write(&rows, sink))?;
        if let Destination::File(path) = &self.destination {
            let file = fingerprints_file(path);
            fs::write(
                &file,
                format!("{HEADER}\n{}\n{}\n", cells_fingerprint(&rows), self.assignment),
            )
            .with_context(|| format!("cannot write {}", shown(&file)))?;
        }
        Ok(())
    }

    /// The earlier sheet's rows, if this run only updates them. Fails if it may not be replaced.
    fn rows_to_keep(&self) -> Result<Rows> {
        let path = match &self.destination {
            Destination::File(path) if path.exists() => path,
            _ => return Ok(Rows::new()),
        };
        let name = shown(path);
        let refusal = |reason: &str| {
            format!(
                "the sheet would overwrite {name}, which {reason}; give `--grades` another file, \
                 or move that one away"
            )
        };
        let bytes =
            read_bytes(path, REPORT_BYTES).with_context(|| format!("cannot read {name}"))?;
        let rows = sheet::read(&bytes)
            .with_context(|| refusal("is not an earlier sheet of `ojrun grade`"))?;
        if rows.is_empty() {
            return Ok(rows);
        }
        let file = fingerprints_file(path);
        let text = read_text(&file).unwrap_or_default();
        let (cells, assignment) = match Vec::from_iter(text.lines())[..] {
            [HEADER, cells, assignment] => (cells, assignment),
            [] => bail!(refusal(&format!("may have been edited ({} is missing)", shown(&file)))),
            _ => bail!(refusal("may have been edited since an earlier release wrote it")),
        };
        ensure!(cells == cells_fingerprint(&rows), refusal("has been edited since ojrun wrote it"));
        if !self.is_partial {
            return Ok(Rows::new());
        }
        ensure!(assignment == self.assignment, refusal("is for another download or other cases"));
        Ok(rows)
    }
}

/// `.sheet.csv.ojrun` for `sheet.csv`.
fn fingerprints_file(sheet: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([sheet.file_name().unwrap_or_default(), ".ojrun".as_ref()]);
    sheet.with_file_name(name)
}

/// A fingerprint that does not depend on the order of the rows, since sorting them is no edit.
fn cells_fingerprint(rows: &Rows) -> String {
    let mut sorted = Vec::from_iter(rows);
    sorted.sort();
    lasting_fingerprint(&sorted)
}

fn assignment_fingerprint(submissions: &Path, class: &Class) -> String {
    let mut problems = Vec::new();
    for problem in &class.problems {
        let cases = Vec::from_iter(problem.cases.iter().map(|case| &case.name));
        problems.push((&problem.name, problem.folder.to_string_lossy(), cases));
    }
    lasting_fingerprint(&(submissions.to_string_lossy(), problems))
}

/// A fingerprint that every release computes alike, which `Fingerprint::of` does not.
fn lasting_fingerprint(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("text is serializable");
    Fingerprint::of_bytes(&json).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fingerprint_of_the_cells_depends_on_nothing_else() {
        let rows =
            vec![vec!["bo".to_owned(), "0".to_owned()], vec!["al".to_owned(), "5".to_owned()]];
        let expected = Fingerprint::of_bytes(br#"[["al","5"],["bo","0"]]"#);
        assert_eq!(cells_fingerprint(&rows), expected.to_string());
    }
}
