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
use crate::text::{clean_text, into_string, read_up_to};

/// The folder of a package, and the means to read it.
#[derive(Clone, Copy)]
pub struct PackageDir<'a> {
    pub folder: &'a Path,
    pub tree: &'a dyn FileTree,
    pub languages: &'a Languages,
}

/// The first 8 KiB of a file, from which to recognise its format. Empty if it cannot be read.
pub fn head(path: &Path) -> String {
    if !path.is_file() {
        return String::new();
    }
    let bytes = File::open(path).and_then(|file| read_up_to(clean_text(&file), 8192));
    into_string(bytes.unwrap_or_default())
}

/// Whether a path is relative and has no `..`.
fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

impl PackageDir<'_> {
    /// Resolves a path from a settings file, which must stay inside the package.
    pub fn inside(&self, relative: &str) -> Result<PathBuf, String> {
        let path = PathBuf::from(relative.replace('\\', "/"));
        if !stays_inside(&path) {
            return Err(format!("the path `{relative}` leads out of the package"));
        }
        Ok(self.folder.iter().chain(path.iter().filter(|part| *part != ".")).collect())
    }

    /// Like `inside`, for a file that must exist.
    pub fn file(&self, relative: &str) -> Result<PathBuf, String> {
        let path = self.inside(relative)?;
        if path.is_file() { Ok(path) } else { Err(format!("there is no file {}", shown(&path))) }
    }

    /// The program with `testlib.h` added, if it includes that.
    pub fn helper(&self, program: Program) -> Program {
        Graders::default().apply_to_helper(self.tree, program)
    }

    /// The program in a file, with its imports. By default, the extension gives the language.
    pub fn program(&self, path: &Path, language: Option<&Arc<Language>>) -> Program {
        match language.or(self.languages.of_program(path)) {
            Some(language) => {
                let mut source = self.tree.scanner().scan(path, language).source;
                if language.links == Links::Folder {
                    // In a package, the files beside it are other programs.
                    source.linked.clear();
                }
                Program::Source(source)
            }
            None if is_executable(path) => Program::Executable(path.into()),
            None => Program::Unsupported {
                path: path.into(),
                reason: format!(
                    "no language has the extension .{}; ojrun.toml can add one",
                    extension(path)
                ),
            },
        }
    }
}

/// A generator call. The files in `folder` that its arguments name are copied to where it runs.
pub fn call_in(folder: &Path, generator: &Arc<Program>, arguments: Vec<String>) -> GeneratorCall {
    // A link must not give a sandboxed generator a file from elsewhere.
    let is_inside = |path: &Path| {
        let Ok(real) = path.canonicalize() else { return false };
        real.is_file() && folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
    };
    let mut data = Vec::new();
    for name in arguments.iter().filter(|argument| argument.parse::<f64>().is_err()) {
        let original = folder.join(name);
        if stays_inside(name.as_ref()) && is_inside(&original) {
            data.push((name.into(), original));
        }
    }
    GeneratorCall { data, ..GeneratorCall::new(generator.clone(), arguments) }
}
