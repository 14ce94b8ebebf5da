//! Code shared by the formats that keep the samples of a source in one file.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::package_dir::PackageDir;
use super::short_name::ShortName;
use super::spec::{ProblemDir, ProblemSpec, SolverLocation};
use crate::model::{AnswerSource, Case, InputSource, Recipe};

/// A file of samples, and the problem that it belongs to.
pub struct SampleFile<'a> {
    pub path: &'a Path,
    /// The path that the problem is named after.
    pub name: &'a Path,
    /// The problem's folder.
    pub folder: &'a Path,
    pub solver_locations: Vec<SolverLocation>,
}

impl SampleFile<'_> {
    /// The problem, given what was read from the file.
    pub fn into_spec(self, dir: PackageDir, read: Result<ProblemSpec>) -> Result<ProblemSpec> {
        let mut spec = read.unwrap_or_else(ProblemSpec::unreadable);
        spec.declared_in = Some(self.path.into());
        spec.dir = ProblemDir {
            name: ShortName::in_project(dir.tree.projects(), self.name)?,
            folder: self.folder.into(),
            named_cases: None,
            solver_locations: self.solver_locations,
        };
        Ok(spec)
    }
}

/// A case whose input and answer are written in a settings file.
pub fn inline_case(file: &Path, name: String, input: &str, answer: Option<&str>) -> Case {
    let recipe = Recipe {
        input: Some(InputSource::Text(input.into())),
        answer: answer.map(|text| AnswerSource::Text(text.into())),
        ..Recipe::default()
    };
    Case { name, input: file.into(), recipe: Some(Arc::new(recipe)), ..Case::default() }
}
