//! Keeps a problem's programs apart under `--sandbox strict`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::discover::layout::{is_called_main, is_library_with_example, readable_in};
use crate::discover::scan::Tree;
use crate::formats::{Graders, ProblemSpec};
use crate::fs::shown;
use crate::language::Languages;
use crate::model::{Problem, Program, Solver, Source};

/// The files of a problem that are not a solver's to read, even if they lie in its folder.
pub struct Neighbours<'a> {
    tree: &'a Tree,
    /// The real paths of the solvers and of the package's settings.
    files: HashSet<PathBuf>,
    /// Those paths and the folders above them.
    ancestors: HashSet<PathBuf>,
    /// The real path of each file that has been asked about.
    real_paths: HashMap<PathBuf, PathBuf>,
}

impl<'a> Neighbours<'a> {
    /// A source without an entry point counts as a module, unless it is the reference, a package
    /// lists it, or a grader may supply the entry point.
    pub fn new<'s>(
        tree: &'a Tree,
        spec: &ProblemSpec,
        graders: &Graders,
        reference: Option<&str>,
        solvers: impl Iterator<Item = &'s Solver>,
    ) -> Self {
        let all_count = spec.declares_solvers || !graders.additions.is_empty();
        let mut paths: Vec<&Path> = spec.files.iter().map(PathBuf::as_path).collect();
        for solver in solvers {
            let is_module = match &solver.program {
                Program::Source(source) if !all_count && reference != Some(&solver.name) => {
                    !tree.scanner.runs_by_itself(&source.entry, &source.language)
                }
                _ => false,
            };
            if !is_module {
                paths.extend(solver.program.path());
            }
        }
        let files: HashSet<PathBuf> = paths.iter().flat_map(|path| path.canonicalize()).collect();
        let ancestors =
            files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect();
        Self { tree, files, ancestors, real_paths: HashMap::new() }
    }

    /// Lets a source read its own folder, and takes neighbours and hidden files out of its imports.
    pub fn confine(&mut self, source: &mut Source, languages: &Languages) {
        let whole = source.clone();
        let entry = &whole.entry;
        for files in [&mut source.imported, &mut source.linked] {
            files.retain(|file| {
                let real = self.real_path(file);
                !self.files.contains(&real)
                    && !is_hidden_from(file, entry)
                    && !self.is_other_program(file, &whole, languages)
            });
        }
        let mut readable =
            readable_in(self.tree, entry.parent().unwrap_or(entry), languages).to_vec();
        readable.retain(|path| {
            let real = self.real_path(path);
            !self.ancestors.contains(&real)
        });
        source.readable = readable;
    }

    /// Whether an imported file is a program that the problem does not list, as in a folder of
    /// solvers of which only one is named. A `main` file may import anything in its own folder.
    fn is_other_program(&self, file: &Path, source: &Source, languages: &Languages) -> bool {
        let entry = &source.entry;
        let folder = entry.with_file_name("");
        let may_be_other = if file.starts_with(&folder) {
            !is_called_main(entry) && file.parent() == entry.parent()
        } else {
            is_called_main(file)
        };
        may_be_other
            && languages
                .by_extension(file)
                .is_some_and(|language| self.tree.scanner.runs_by_itself(file, language))
            && !is_library_with_example(self.tree, source, file)
    }

    fn real_path(&mut self, path: &Path) -> PathBuf {
        let resolve = || path.canonicalize().unwrap_or(path.into());
        self.real_paths.entry(path.into()).or_insert_with(resolve).clone()
    }
}

/// Whether the way from a source to a file leads through a hidden name.
fn is_hidden_from(file: &Path, source: &Path) -> bool {
    let way = file.ancestors().take_while(|above| !source.starts_with(above));
    way.filter_map(Path::file_name).any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Refuses a helper program or a grader that lies among the submissions, where any of them could
/// replace what it imports.
pub fn check_helpers_are_apart(tree: &Tree, problem: &Problem, graders: &Graders) -> Result<()> {
    let mut files: Vec<&Path> = Vec::new();
    files.extend(problem.helpers().chain(problem.generators()).flat_map(Program::files));
    for addition in &graders.additions {
        files.extend(addition.files.values().map(PathBuf::as_path));
    }
    for file in files {
        ensure!(
            !tree.projects.owners.submissions.contains(file),
            "{} is among the submissions, so it cannot be part of a checker or another helper \
             program; move it out of that folder",
            shown(file)
        );
    }
    Ok(())
}
