//! What a problem adds to a program before it is built: graders, included files, constants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::file_tree::FileTree;
use crate::fs::{extension, header_folder, read_text, shown};
use crate::language::Languages;
use crate::language::jvm::Outline;
use crate::model::{Bundle, Language, Links, Program, Source};

#[derive(Clone, Default)]
pub struct Graders {
    /// The first that suits a solver's language is used.
    pub additions: Vec<Addition>,
    pub constants: BTreeMap<String, String>,
    /// What Python solvers run under, if not the usual.
    pub python: Option<Arc<Language>>,
}

/// Files that go beside a solver's, and win where names clash.
#[derive(Clone, Default)]
pub struct Addition {
    /// A language's id. `None` suits all.
    pub language: Option<String>,
    /// Each by its path from the solver's folder.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The one of them that is the entry point, and calls the solver.
    pub driver: Option<PathBuf>,
    /// The stems under which a driver may import the solver.
    pub modules: Vec<String>,
    /// Nobody asked for it, so a solver with an entry point of its own is left alone.
    pub is_guess: bool,
}

/// The id of the language that this one is a form of, as PyPy is of Python.
pub fn family(language: &Language) -> &str {
    language.like.as_deref().unwrap_or(&language.id)
}

impl Addition {
    /// One for each language among `stubs`. The files of no language, such as headers, go with all.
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
            common.add(stub, languages.of_program(stub).is_none().then_some(stub));
        }
        let mut by_language = BTreeMap::new();
        for (stub, language) in stubs.iter().filter_map(|it| Some((it, languages.of_program(it)?)))
        {
            let start = || Self { language: Some(family(language).into()), ..common.clone() };
            let addition = by_language.entry(family(language)).or_insert_with(start);
            let reached = tree.scanner().reach(stub, language).source.imported;
            let is_header =
                |it: &&PathBuf| language.headers.iter().any(|ending| ending == extension(it));
            addition.add(stub, reached.iter().filter(is_header).chain([stub]));
            if addition.driver.is_none() && tree.scanner().has_main(stub, language) {
                addition.driver = stub.file_name().map(Into::into);
            }
        }
        Ok(by_language.into_values().chain((!common.files.is_empty()).then_some(common)).collect())
    }

    fn add<'a>(&mut self, beside: &Path, files: impl IntoIterator<Item = &'a PathBuf>) {
        let folder = beside.with_file_name("");
        self.files.extend(
            files
                .into_iter()
                .filter_map(|it| Some((it.strip_prefix(&folder).ok()?.into(), it.clone()))),
        );
    }
}

impl Graders {
    pub fn apply_to_solver(&self, tree: &dyn FileTree, program: &Program) -> Program {
        let Program::Source(source) = program else { return program.clone() };
        let suits = |it: &&Addition| {
            it.language
                .as_deref()
                .is_none_or(|id| id == family(&source.language) || id == source.language.id)
        };
        let stands_alone = || {
            source.language.main.is_none()
                || source.files().any(|it| tree.scanner().has_main(it, &source.language))
        };
        let addition =
            self.additions.iter().find(suits).filter(|it| !it.is_guess || !stands_alone());
        Program::Source(self.fitted(tree, source, addition))
    }

    /// A checker and its kind get the constants, and `testlib.h` where they ask for it.
    pub fn apply_to_helper(&self, tree: &dyn FileTree, program: Program) -> Program {
        match program {
            Program::Source(source) => {
                Program::Source(self.fitted(tree, &source, testlib(tree, &source).as_ref()))
            }
            Program::Scripted { folder, bundle } => Program::Scripted {
                folder,
                bundle: Bundle { constants: self.constants.clone(), ..bundle },
            },
            other => other,
        }
    }

    fn fitted(&self, tree: &dyn FileTree, source: &Source, addition: Option<&Addition>) -> Source {
        let has_constants = || {
            !self.constants.is_empty() && source.files().any(|it| tree.scanner().mentions(it, "{{"))
        };
        if addition.is_none() && !has_constants() {
            return source.clone();
        }
        let mut bundle = source
            .bundle
            .as_deref()
            .cloned()
            .unwrap_or_else(|| bundle_of(tree, source, &[], &source.entry));
        bundle.constants = self.constants.clone();
        addition.inspect(|it| add(tree, &mut bundle, source, it));
        Source { bundle: Some(Arc::new(bundle)), ..source.clone() }
    }
}

/// A source's files as they lie to each other, and with them `data`. `anchor` has a place in it too.
pub fn bundle_of(tree: &dyn FileTree, source: &Source, data: &[PathBuf], anchor: &Path) -> Bundle {
    // Copying would take a stranger's source past the sandbox, to whatever file it names.
    let is_code = |path: &&Path| {
        let endings = || source.language.extensions.iter().chain(&source.language.headers);
        path.canonicalize()
            .is_ok_and(|real| endings().any(|it| it.eq_ignore_ascii_case(extension(&real))))
    };
    let own = source.files().filter(|it| {
        !tree.projects().untrusted || is_code(it) || (*it == source.entry && !it.is_symlink())
    });
    let files: Vec<&Path> = own.chain(data.iter().map(PathBuf::as_path)).collect();
    let holds_all =
        |folder: &&Path| files.iter().chain([&anchor]).all(|file| file.starts_with(folder));
    let base = source.entry.ancestors().skip(1).find(holds_all).unwrap_or(Path::new("/"));
    let inside = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
    Bundle {
        files: files.iter().map(|&file| (inside(file), file.into())).collect(),
        entry: inside(&source.entry),
        linked: source.linked.iter().map(|it| inside(it)).collect(),
        data: data.iter().map(|it| inside(it)).collect(),
        ..Bundle::default()
    }
}

fn add(tree: &dyn FileTree, bundle: &mut Bundle, source: &Source, addition: &Addition) {
    let (language, folder) = (&source.language, bundle.entry.with_file_name(""));
    let has_ending =
        |path: &Path, endings: &[String]| endings.iter().any(|it| it == extension(path));
    let mut compiled = [vec![bundle.entry.clone()], std::mem::take(&mut bundle.linked)].concat();
    if let Some(driver) = &addition.driver {
        if language.links == Links::None {
            let class = Outline::read(&read_text(&source.entry).unwrap_or_default()).public_class;
            for stem in addition.modules.iter().chain(&class) {
                let alias = folder.join(format!("{stem}.{}", extension(&source.entry)));
                bundle.files.entry(alias).or_insert(source.entry.clone());
            }
        }
        bundle.entry = folder.join(driver);
    }
    for (name, original) in &addition.files {
        let path = folder.join(name);
        bundle.files.insert(path.clone(), original.clone());
        if has_ending(name, &language.extensions) {
            compiled.push(path);
        } else if !has_ending(name, &language.headers) {
            bundle.data.push(path);
        }
    }
    let is_included = |path: &Path| {
        let line = format!("include \"{}\"", path.file_name().unwrap_or_default().display());
        bundle.originals().any(|file| tree.scanner().mentions(file, &line))
    };
    compiled.retain(|path| {
        language.links != Links::None && *path != bundle.entry && !is_included(path)
    });
    compiled.sort();
    compiled.dedup();
    bundle.linked = compiled;
}

/// The user's copy of `testlib.h`, for a source that asks for it and has none beside it.
fn testlib(tree: &dyn FileTree, source: &Source) -> Option<Addition> {
    const HEADER: &str = "testlib.h";
    const USUAL_FOLDERS: [&str; 6] = ["", "files", "include", "common", "lib", "testlib"];
    let wants_it = source.language.links == Links::Headers
        && source.files().any(|file| tree.scanner().mentions(file, HEADER))
        && !source.files().any(|file| file.ends_with(HEADER));
    if !wants_it {
        return None;
    }
    let is_header =
        |path: &PathBuf| path.canonicalize().is_ok_and(|it| it.is_file() && extension(&it) == "h");
    let above = source.entry.ancestors().skip(1).find_map(|folder| {
        let mut paths = USUAL_FOLDERS.iter().map(|name| folder.join(name).join(HEADER));
        paths.find(|path| is_header(path) && tree.projects().owners.accepts_under(folder, path))
    });
    let found = above.or_else(|| Some(header_folder()?.join(HEADER)).filter(is_header))?;
    Some(Addition { files: BTreeMap::from([(HEADER.into(), found)]), ..Addition::default() })
}
