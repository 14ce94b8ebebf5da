//! The file of `--grades`, which never replaces grades that the run cannot write again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::analysis::class::ClassGrades;
use crate::cache::{Cache, Fingerprint};
use crate::commands::options::RunOptions;
use crate::discover::Class;
use crate::fs::shown;
use crate::model::Problem;
use crate::report::Destination;
use crate::report::class::sheet;
use crate::text::listed;

const ADVICE: &str = "give `--grades` another file, or move that one away";

pub struct SheetFile {
    pub destination: Destination,
    /// Whether `--student` selects the students.
    is_partial: bool,
}

impl SheetFile {
    /// Fails now, rather than after the run, if the sheet would replace something of the user's.
    pub fn prepare(path: &Path, run: &RunOptions, class: &Class) -> Result<Self> {
        let destination = Destination::prepare(path)?;
        let is_partial = !run.request.filters.variants.is_empty();
        let sheet = Self { destination, is_partial };
        sheet.ensure_replaceable(class)?;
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
        self.ensure_replaceable(grades.class)?;
        let mut bytes = Vec::new();
        sheet::write(grades, &mut bytes)?;
        self.destination.write(|sink| sink.write_all(&bytes))?;
        if let Destination::File(path) = &self.destination {
            let version = version_name(&sheet::read(&bytes).unwrap_or_default());
            File::create(versions_folder(path)?.join(version))
                .context("cannot note the sheet in the cache")?;
        }
        Ok(())
    }

    fn ensure_replaceable(&self, class: &Class) -> Result<()> {
        let Destination::File(path) = &self.destination else { return Ok(()) };
        if !path.exists() {
            return Ok(());
        }
        let name = shown(path);
        let Some(rows) = sheet::read_file(path).with_context(|| format!("cannot read {name}"))?
        else {
            bail!(
                "the sheet would overwrite {name}, which is not an earlier sheet of `ojrun grade`; \
                 {ADVICE}"
            );
        };
        if self.is_partial {
            let others = sheet::other_students(&rows, class);
            ensure!(
                others.is_empty(),
                "the sheet would overwrite {name}, which has students that `--student` leaves out \
                 ({}); {ADVICE}",
                listed(others)
            );
        }
        let versions = versions_folder(path)?;
        let is_known = fs::read_dir(&versions)?
            .flatten()
            .any(|entry| entry.path().extension().is_some_and(|extension| extension == "sheet"));
        ensure!(
            rows.is_empty() || !is_known || versions.join(version_name(&rows)).exists(),
            "the sheet would overwrite {name}, which has been edited since ojrun wrote it; {ADVICE}"
        );
        Ok(())
    }
}

/// The folder in the cache that has an empty file for each sheet that was written to `path`.
fn versions_folder(path: &Path) -> Result<PathBuf> {
    Cache::open_usual()?.tool_folder("archives", Fingerprint::of(("sheet", path)))
}

/// The name of that file. It depends only on the cells, so sorting the rows is no edit.
fn version_name(rows: &[Vec<String>]) -> String {
    let mut sorted = rows.to_vec();
    sorted.sort();
    format!("{}.sheet", Fingerprint::of(&sorted))
}
