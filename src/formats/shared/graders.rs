//! What a problem adds to a program before it is built: graders, other files, constants, flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::file_tree::FileTree;
use super::flags::JudgeFlags;
use crate::fs::{extension, file_name, file_stem, header_folder, shown};
use crate::language::jvm::{Outline, names_in};
use crate::language::preprocessor::{active_code, includes};
use crate::language::{Languages, defines_function_for};
use crate::model::{Bundle, Language, Links, Program, Source};

#[derive(Clone, Default)]
pub struct Graders {
    /// The files to add. A solver gets the first entry that suits its language.
    pub additions: Vec<Addition>,
    /// The values of `{{name}}` in sources.
    pub constants: BTreeMap<String, String>,
    /// The judge's compiler flags, by the id of a language's `family`.
    pub flags: BTreeMap<&'static str, JudgeFlags>,
}

/// Files that are copied beside a solver's, and replace any of the same name.
#[derive(Clone, Default)]
pub struct Addition {
    /// The id of the language that it is for. `None` means all.
    pub language: Option<String>,
    /// Each file's path from the solver's folder, and its original.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The file that is the entry point, and calls the solver.
    pub driver: Option<PathBuf>,
    /// The stems under which a driver may import the solver.
    pub modules: Vec<String>,
    /// The name under which the driver includes the solver, as in `#include "sol.cpp"`.
    pub included_as: Option<PathBuf>,
    /// Whether no setting asked for it. A solver with its own entry point then does not get it.
    pub is_guess: bool,
}

/// The id of the language that this one is a form of, as PyPy is of Python.
pub fn family(language: &Language) -> &str {
    language.like.as_deref().unwrap_or(&language.id)
}

impl Addition {
    /// One addition for each language among `stubs`. Other files, such as headers, go into all.
    pub fn of_stubs(
        tree: &dyn FileTree,
        languages: &Languages,
        stubs: &[PathBuf],
        problem: &str,
    ) -> Result<Vec<Self>> {
        let mut common =
            Self { modules: vec!["solution".into(), problem.into()], ..Self::default() };
        for stub in stubs {
            ensure!(stub.is_file(), "there is no stub {}", shown(stub));
            if languages.of_program(stub).is_none() {
                common.insert(stub, stub);
            }
        }
        let mut by_language = BTreeMap::new();
        for stub in stubs {
            let Some(language) = languages.of_program(stub) else { continue };
            let start = || Self { language: Some(family(language).into()), ..common.clone() };
            let addition = by_language.entry(family(language)).or_insert_with(start);
            let mut included = Vec::new();
            for imported in tree.scanner().scan(stub, language).source.imported {
                if has_extension(&imported, &language.headers) {
                    addition.insert(stub, &imported);
                } else if language.links == Links::Headers && !stubs.contains(&imported) {
                    included.push(imported);
                }
            }
            if let [solver] = &included[..] {
                addition.included_as =
                    solver.strip_prefix(stub.with_file_name("")).ok().map(Into::into);
            }
            addition.insert(stub, stub);
            if family(language) == "rust" {
                // task-maker's graders declare `mod source;`.
                addition.modules.push("source".into());
            }
            if addition.driver.is_none() && tree.scanner().has_main(stub, language) {
                addition.driver = stub.file_name().map(Into::into);
            }
        }
        let mut additions: Vec<Self> = by_language.into_values().collect();
        if !common.files.is_empty() {
            additions.push(common);
        }
        Ok(additions)
    }

    /// The program with these files added, whatever its language.
    pub fn added_to(&self, tree: &dyn FileTree, program: Program) -> Program {
        match program {
            Program::Source(source) => Graders::default().apply(tree, &source, Some(self)),
            other => other,
        }
    }

    /// Adds `file`, if it is in or below the stub's folder.
    fn insert(&mut self, stub: &Path, file: &Path) {
        if let Ok(relative) = file.strip_prefix(stub.with_file_name("")) {
            self.files.insert(relative.into(), file.into());
        }
    }

    fn suits(&self, language: &Language) -> bool {
        self.language.as_deref().is_none_or(|id| id == family(language) || id == language.id)
    }

    /// If a solver defines nothing that the grader uses, as after a typo, the sources that it got by
    /// including a header or naming a class may be other solvers. The grader must not call those instead.
    fn remove_other_solvers(&self, tree: &dyn FileTree, solver: &Source, bundle: &mut Bundle) {
        let Some(driver) = self.driver.as_ref().and_then(|name| self.files.get(name)) else {
            return;
        };
        if solver.submission().is_some() {
            return;
        }
        let (own, grader) = (tree.scanner().text(&solver.entry), tree.scanner().text(driver));
        if solver.language.links == Links::Headers && !defines_function_for(&own, &grader) {
            let has_header =
                |path: &Path| self.files.keys().any(|file| file.file_stem() == path.file_stem());
            bundle.linked.retain(|path| !has_header(path));
        } else if extension(&solver.entry) == "java" {
            let used = names_in(&grader);
            if !Outline::read(&own).classes.iter().any(|class| used.contains(class)) {
                bundle.files.retain(|path, original| {
                    *original == solver.entry || !used.contains(&file_stem(path))
                });
            }
        }
    }

    /// Puts the files into a source's bundle, and works out again which files are compiled.
    fn apply(&self, tree: &dyn FileTree, source: &Source, bundle: &mut Bundle) {
        let language = &source.language;
        let folder = bundle.entry.with_file_name("");
        self.remove_other_solvers(tree, source, bundle);
        let mut compiled = std::mem::take(&mut bundle.linked);
        // The solver takes the name that the driver includes, unless it imports a file of that name.
        let alias = self.included_as.as_ref().map(|name| folder.join(name));
        match alias.filter(|alias| !bundle.files.contains_key(alias)) {
            Some(alias) => {
                bundle.files.insert(alias, source.entry.clone());
            }
            None => compiled.push(bundle.entry.clone()),
        }
        let file_includes = |file: &Path, included: &Path| {
            includes(
                &active_code(&tree.scanner().text(file), &language.flags),
                &file_name(included),
            )
        };
        if let Some(driver) = &self.driver
            && !file_includes(&source.entry, driver)
        {
            if language.links == Links::None {
                // The driver imports the solver, so copy that to each name that it may use.
                let text = tree.scanner().text(&source.entry);
                let alias = |stem| folder.join(format!("{stem}.{}", extension(&source.entry)));
                for stem in &self.modules {
                    bundle.files.entry(alias(stem)).or_insert(source.entry.clone());
                }
                // Any other file with the name of its class is another solver.
                if let Some(class) = &Outline::read(&text).public_class {
                    bundle.files.insert(alias(class), source.entry.clone());
                }
            }
            bundle.entry = folder.join(driver);
        }
        for (name, original) in &self.files {
            let path = folder.join(name);
            bundle.files.insert(path.clone(), original.clone());
            if has_extension(name, &language.extensions) {
                compiled.push(path);
            } else if !has_extension(name, &language.headers) {
                bundle.data.push(path);
            }
        }
        let is_included = |path: &Path| bundle.originals().any(|file| file_includes(file, path));
        compiled.retain(|path| {
            language.links != Links::None && *path != bundle.entry && !is_included(path)
        });
        compiled.sort();
        compiled.dedup();
        bundle.linked = compiled;
    }
}

fn has_extension(path: &Path, extensions: &[String]) -> bool {
    extensions.iter().any(|known| known == extension(path))
}

impl Graders {
    pub fn apply_to_solver(&self, tree: &dyn FileTree, program: &Program) -> Program {
        let Program::Source(source) = program else { return program.clone() };
        let language = &source.language;
        let has_own_entry_point = |addition: &Addition| {
            // A solver's own copy of the grader is replaced.
            let is_own =
                |file: &&Path| file.file_name().map(Path::new) != addition.driver.as_deref();
            let mut own = source.files().filter(is_own);
            language.main.is_none()
                || own.any(|file| tree.scanner().has_active_main(file, language))
        };
        let addition = self.additions.iter().find(|addition| addition.suits(language));
        let addition =
            addition.filter(|addition| !addition.is_guess || !has_own_entry_point(addition));
        self.apply(tree, source, addition)
    }

    /// Gives a helper program the constants and the flags, and `testlib.h` if it includes that.
    pub fn apply_to_helper(&self, tree: &dyn FileTree, program: Program) -> Program {
        match program {
            Program::Source(source) => self.apply(tree, &source, testlib(tree, &source).as_ref()),
            Program::Scripted { folder, bundle } => Program::Scripted {
                folder,
                bundle: Bundle { constants: self.constants.clone(), ..bundle },
            },
            other => other,
        }
    }

    fn apply(&self, tree: &dyn FileTree, source: &Source, addition: Option<&Addition>) -> Program {
        let mut source = source.clone();
        if let Some(flags) = self.flags.get(family(&source.language)) {
            source.language = flags.apply(&source.language);
        }
        let may_use_constants = |file| tree.scanner().mentions(file, "{{");
        if addition.is_none()
            && (self.constants.is_empty() || !source.files().any(may_use_constants))
        {
            return Program::Source(source);
        }
        let mut bundle = match &source.bundle {
            Some(bundle) => Bundle::clone(bundle),
            None => bundle_of(tree, &source, &[], &source.entry),
        };
        bundle.constants = self.constants.clone();
        if let Some(addition) = addition {
            addition.apply(tree, &source, &mut bundle);
        }
        Program::Source(Source { bundle: Some(Arc::new(bundle)), ..source })
    }
}

/// A bundle of a source's files and `data`, whose top folder contains them all and `anchor`.
pub fn bundle_of(tree: &dyn FileTree, source: &Source, data: &[PathBuf], anchor: &Path) -> Bundle {
    // Copying happens outside the sandbox, so an untrusted source could get any file by naming it.
    let is_code = |path: &Path| {
        let Ok(real) = path.canonicalize() else { return false };
        let mut extensions = source.language.extensions.iter().chain(&source.language.headers);
        extensions.any(|known| known.eq_ignore_ascii_case(extension(&real)))
    };
    let own = source.files().filter(|file| {
        !tree.projects().untrusted || is_code(file) || (*file == source.entry && !file.is_symlink())
    });
    let files: Vec<&Path> = own.chain(data.iter().map(PathBuf::as_path)).collect();
    let contains_all =
        |folder: &&Path| files.iter().chain([&anchor]).all(|file| file.starts_with(folder));
    let top = source.entry.ancestors().skip(1).find(contains_all).unwrap_or(Path::new("/"));
    let relative = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
    Bundle {
        files: files.iter().map(|&file| (relative(file), file.into())).collect(),
        entry: relative(&source.entry),
        linked: source.linked.iter().map(|file| relative(file)).collect(),
        data: data.iter().map(|file| relative(file)).collect(),
        ..Bundle::default()
    }
}

/// The user's copy of `testlib.h`, for a source that includes it and has none beside it.
fn testlib(tree: &dyn FileTree, source: &Source) -> Option<Addition> {
    const HEADER: &str = "testlib.h";
    const USUAL_FOLDERS: [&str; 6] = ["", "files", "include", "common", "lib", "testlib"];
    if source.language.links != Links::Headers
        || !source.files().any(|file| tree.scanner().mentions(file, HEADER))
        || source.files().any(|file| file.ends_with(HEADER))
    {
        return None;
    }
    let is_header = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| real.is_file() && extension(&real) == "h")
    };
    let above = source.entry.ancestors().skip(1).find_map(|folder| {
        let mut paths = USUAL_FOLDERS.iter().map(|name| folder.join(name).join(HEADER));
        paths.find(|path| is_header(path) && tree.projects().owners.accepts_under(folder, path))
    });
    let found = above.or_else(|| Some(header_folder()?.join(HEADER)).filter(is_header))?;
    Some(Addition { files: BTreeMap::from([(HEADER.into(), found)]), ..Addition::default() })
}
