//! What the reader of a format is given.

use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::executable::is_executable;
use super::file_tree::FileTree;
use super::graders::Graders;
use crate::fs::{extension, shown};
use crate::language::Languages;
use crate::model::{GeneratorCall, Language, Links, Program};
use crate::text::{clean_text, read_up_to};

/// The folder of a package, and the means to read it.
#[derive(Clone, Copy)]
pub struct PackageDir<'a> {
    pub folder: &'a Path,
    pub tree: &'a dyn FileTree,
    pub languages: &'a Languages,
}

/// The start of a file that may not be there, to tell whose it is.
pub fn head(path: &Path) -> String {
    let bytes = path.is_file().then(|| {
        let file = File::open(path).ok()?;
        read_up_to(clean_text(&file), 8192).ok()
    });
    String::from_utf8_lossy(&bytes.flatten().unwrap_or_default()).into()
}

impl PackageDir<'_> {
    /// A path from a settings file, which must stay inside the package.
    pub fn inside(&self, relative: &str) -> Result<PathBuf, String> {
        let path = PathBuf::from(relative.replace('\\', "/"));
        if !path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
            return Err(format!("the path `{relative}` leads out of the package"));
        }
        Ok(self.folder.iter().chain(path.iter().filter(|it| *it != ".")).collect())
    }

    /// The same, for a file that must be there.
    pub fn file(&self, relative: &str) -> Result<PathBuf, String> {
        let path = self.inside(relative)?;
        if path.is_file() { Ok(path) } else { Err(format!("there is no file {}", shown(&path))) }
    }

    /// With `testlib.h`, if it asks for that.
    pub fn helper(&self, program: Program) -> Program {
        Graders::default().apply_to_helper(self.tree, program)
    }

    /// The program that a file is, with what it includes or imports.
    pub fn program(&self, path: &Path, language: Option<&Arc<Language>>) -> Program {
        match language.or(self.languages.of_program(path)) {
            Some(language) => {
                let mut source = self.tree.scanner().reach(path, language).source;
                // The files beside it are other programs.
                source.linked.retain(|_| language.links != Links::Folder);
                Program::Source(source)
            }
            None if is_executable(path) => Program::Executable(path.into()),
            None => Program::Unsupported {
                path: path.into(),
                reason: format!(
                    "no language has the ending .{}; ojrun.toml can add one",
                    extension(path)
                ),
            },
        }
    }
}

/// A call whose arguments may name files in `folder`, which are then copied to where it runs.
pub fn call_in(folder: &Path, generator: &Arc<Program>, arguments: Vec<String>) -> GeneratorCall {
    // A link must not take a stranger's generator past the sandbox.
    let is_inside = |path: &Path| {
        path.canonicalize().is_ok_and(|real| {
            real.is_file() && folder.canonicalize().is_ok_and(|it| real.starts_with(it))
        })
    };
    let names = arguments.iter().filter(|it| it.parse::<f64>().is_err()).map(PathBuf::from);
    let names = names.filter(|it| {
        it.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
    });
    let data = names
        .map(|name| (folder.join(&name), name))
        .filter(|it| is_inside(&it.0))
        .map(|(original, name)| (name, original))
        .collect();
    GeneratorCall { data, ..GeneratorCall::new(generator.clone(), arguments) }
}
