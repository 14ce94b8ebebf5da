//! Finds the library that a folder lies in, and reads its settings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::builds::Builds;
use crate::config::{Config, PROBLEM_FILE, PROJECT_FILE};
use crate::discover::request::Request;
use crate::discover::scan::Tree;
use crate::formats::library::{ToolSettings, has_tool_folder, has_tool_workflow};
use crate::fs::{is_present, shown};

/// A repository whose tests are marked for verification-helper or competitive-verifier.
pub struct Library {
    pub root: PathBuf,
    /// The root, unless that is a revision's copy. Downloaded cases are only in the work tree.
    pub work_tree: PathBuf,
    pub packages: Vec<PathBuf>,
    pub settings: ToolSettings,
    pub builds: Builds,
}

/// The root of the library that a folder lies in. Unless `is_presumed`, there must be a sign of
/// one. This runs for every command, so it reads no source.
pub fn root_of(
    tree: &Tree,
    request: &Request,
    folder: &Path,
    is_presumed: bool,
) -> Result<Option<PathBuf>> {
    for above in folder.ancestors() {
        let today = request.in_work_tree(above);
        if has_tool_folder(&tree.projects.owners, &today) {
            return Ok(Some(above.into()));
        }
        if is_present(&above.join(".git")) {
            if has_tool_workflow(&today) {
                return Ok(Some(above.into()));
            }
            break;
        }
    }
    let root = tree.projects.root(folder)?.unwrap_or(folder.into());
    let is_library =
        is_presumed || packages(tree, request, &request.in_work_tree(&root))?.is_some();
    Ok(is_library.then_some(root))
}

/// The folders of `--packages`, or else of the settings.
fn packages(tree: &Tree, request: &Request, root: &Path) -> Result<Option<Vec<PathBuf>>> {
    let mut folders = request.overrides.packages.clone();
    let problem_file = root.join(PROBLEM_FILE);
    // An error in that file is reported with its problem.
    if folders.is_none() && tree.projects.has_settings(&problem_file) {
        folders = Config::read(&problem_file).ok().and_then(|config| config.overrides.packages);
    }
    let project = tree.projects.with_settings_for(root)?;
    Ok(folders.or_else(|| project.config.as_ref()?.overrides.packages.clone()))
}

impl Library {
    pub fn open(tree: &Tree, request: &Request, root: &Path) -> Result<Self> {
        let work_tree = request.in_work_tree(root);
        let packages = packages(tree, request, &work_tree)?.unwrap_or_default();
        for folder in &packages {
            ensure!(folder.is_dir(), "there is no folder of packages {}", shown(folder));
        }
        let settings = ToolSettings::read(&tree.projects.owners, root, &work_tree)?;
        if let Some(file) = &settings.file {
            let may_name_tools = !tree.projects.untrusted || tree.projects.here.starts_with(root);
            ensure!(
                may_name_tools || settings.environments().is_empty(),
                "{} names compilers, which would run outside the sandbox; under --sandbox strict, \
                 it is read only from inside its library, as an {PROJECT_FILE} is",
                shown(file)
            );
        }
        let languages = &tree.projects.with_settings_for(root)?.languages;
        let builds = Builds::new(languages, root, settings.environments())?;
        Ok(Self { root: root.into(), work_tree, packages, settings, builds })
    }
}
