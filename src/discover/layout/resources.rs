//! Matches a folder among the resources of Maven or Gradle with the class that it is named after:
//! `src/test/resources/graphs/BfsTest` with `src/main/java/graphs/Bfs.java`.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use crate::discover::conventions::is_generic;
use crate::discover::scan::{FolderCache, Tree};
use crate::formats::{FileTree, SolverLocation};
use crate::fs::{file_name, file_stem};

/// What the name of a test class adds to that of the class that it tests.
const TEST_SUFFIXES: [&str; 3] = ["Tests", "Test", "IT"];

type ProgramsByClass = HashMap<String, Vec<SolverLocation>>;

/// For each package's folder of resources, the programs that its subfolders are named after.
#[derive(Default)]
pub struct Resources(FolderCache<Rc<ProgramsByClass>>);

impl Resources {
    /// The programs that a folder is named after. `None` if neither it nor a folder beside it has one.
    pub fn programs_of(&self, tree: &Tree, folder: &Path) -> Result<Option<Vec<SolverLocation>>> {
        let is_resources = |above: &&Path| {
            above.ends_with("src/main/resources") || above.ends_with("src/test/resources")
        };
        let (Some(resources), Some(parent)) =
            (folder.ancestors().skip(2).find(is_resources), folder.parent())
        else {
            return Ok(None);
        };
        let search = || programs_by_class(tree, resources, parent).map(Rc::new);
        let by_class = self.0.get_or_compute(parent, search)?;
        let programs = by_class.get(&class_of(folder)).cloned();
        let is_among_problems = !by_class.is_empty() && !is_generic(folder);
        Ok(programs.or(is_among_problems.then(Vec::new)))
    }
}

/// The programs that the subfolders of `parent` are named after, in the package that has its path
/// under `resources`.
fn programs_by_class(tree: &Tree, resources: &Path, parent: &Path) -> Result<ProgramsByClass> {
    let main = resources.with_file_name("").with_file_name("main");
    let classes =
        HashSet::<_>::from_iter(tree.list(parent)?.folders.iter().map(|one| class_of(one)));
    let languages = &tree.projects.with_settings_for(parent)?.languages;
    let mut programs = ProgramsByClass::new();
    for language in ["java", "kotlin", "scala"] {
        let package = main.join(language).join(parent.strip_prefix(resources)?);
        if !package.is_dir() {
            continue;
        }
        for path in &tree.list(&package)?.sources {
            let class = file_stem(path).to_lowercase().replace('_', "");
            if classes.contains(&class)
                && let Some(language) = languages.by_extension(path)
                && tree.scanner.runs_by_itself(path, language)
            {
                programs.entry(class).or_default().push(SolverLocation::File(path.clone()));
            }
        }
    }
    Ok(programs)
}

/// The class that a folder is named after, in lower case and without separators.
fn class_of(folder: &Path) -> String {
    let name = file_name(folder);
    let class = TEST_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
    class.unwrap_or(&name).to_lowercase().replace(['-', '_'], "")
}
