//! Files in which editors and helpers keep the samples of a source. One folder may have many, and
//! other cases besides.

mod cargo_compete;
mod companion;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::draft::Draft;
use super::home::{Home, Homes};
use super::package::{Package, Site};
use super::places::Place;
use super::tree::Tree;
use crate::model::{AnswerSource, Case, InputSource, Recipe};
use crate::text::natural;
pub use companion::{CPH_FOLDER, Task};

/// One such file.
struct Samples {
    file: PathBuf,
    /// The path that the problem is named by.
    name: PathBuf,
    /// The folder of the problem, and where its solvers are.
    folder: PathBuf,
    places: Vec<Place>,
    package: Result<Package>,
}

pub fn drafts(tree: &Tree, homes: &Homes, folder: &Path) -> Result<Vec<Draft>> {
    let project = tree.projects.governing(folder)?;
    let site = Site { folder, tree, languages: &project.languages };
    let found = [
        companion::saved_by_cph(site)?,
        companion::saved_plainly(site)?,
        cargo_compete::suites(site)?,
    ];
    let draft = |Samples { file, name, folder, places, package }| {
        let home = Home { name: homes.path_name(&name)?, folder, named_cases: None, places };
        let package = package.map_err(|error| format!("{error:#}")).map(|mut package| {
            package.cases.sort_by(|a, b| natural(&a.name, &b.name));
            package
        });
        Draft::of_package(tree, home, &file, package)
    };
    let is_accepted = |samples: &Samples| {
        let file = &samples.file;
        let base = if file.starts_with(folder) { folder } else { &samples.folder };
        tree.projects.owners.accepts_under(base, file)
    };
    found.into_iter().flatten().filter(is_accepted).map(draft).collect()
}

/// A case whose texts stand in a settings file.
fn inline_case(file: &Path, name: String, input: &str, answer: Option<&str>) -> Case {
    let recipe = Recipe {
        input: Some(InputSource::Text(input.into())),
        answer: answer.map(|it| AnswerSource::Text(it.into())),
        ..Recipe::default()
    };
    Case { name, input: file.into(), recipe: Some(Arc::new(recipe)), ..Case::default() }
}
