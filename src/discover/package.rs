//! What a problem package says of itself, whatever its format.

use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use walkdir::WalkDir;

use super::fittings::Fittings;
use super::settings::Overrides;
use super::tree::{Tree, is_executable};
use super::{archive, cms, dmoj, hydro, kattis, library_checker, polygon};
use crate::fs::{extension, is_present, shown};
use crate::language::Languages;
use crate::limits::{self, check_count};
use crate::model::{Case, Diagnostic, Language, Links, Program, Scoring, Solver, Validator};
use crate::text::{clean_text, natural, read_up_to};

#[derive(Default)]
pub struct Package {
    /// With its version, as `ojrun list` shows it.
    pub format: String,
    /// The files that its settings are from, the main one first.
    pub files: Vec<PathBuf>,
    pub overrides: Overrides,
    /// Where the time limit is from, if that may be another file than the main one.
    pub time_limit_file: Option<PathBuf>,
    pub cases: Vec<Case>,
    pub solvers: Vec<Solver>,
    pub reference: Option<String>,
    pub validators: Vec<Validator>,
    pub invalid_inputs: Vec<Case>,
    pub scoring: Option<Scoring>,
    pub margins: Option<Margins>,
    pub fittings: Fittings,
    /// Whether its interactor talks through named pipes.
    pub uses_fifos: bool,
    /// The name under which its graders import a solver.
    pub module: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What becomes a `LimitRule`.
#[derive(Clone)]
pub struct Margins {
    pub headroom: f64,
    pub excess: f64,
    pub step: Duration,
    /// The names of the solvers that a limit is inferred from.
    pub witnesses: Vec<String>,
}

/// The folder of a package, and the means to read it.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub folder: &'a Path,
    pub tree: &'a Tree,
    pub languages: &'a Languages,
}

pub struct Format {
    pub name: &'static str,
    /// The names in a folder that make it a package, and whose owners therefore matter.
    pub files: &'static [&'static str],
    /// It looks at a few names only, since every folder is asked.
    pub recognises: fn(&Path) -> bool,
    pub read: fn(Site) -> Result<Package>,
    /// It describes only a folder of cases, whose solvers are found as any other's.
    pub is_data_only: bool,
}

/// Where several claim a folder, the first wins.
const FORMATS: [Format; 6] = [
    kattis::FORMAT,
    polygon::FORMAT,
    library_checker::FORMAT,
    cms::FORMAT,
    hydro::FORMAT,
    dmoj::FORMAT,
];

/// The format of the package in this very folder, if it is one.
pub fn format_of(tree: &Tree, folder: &Path) -> Option<&'static Format> {
    let is_refused = |name: &&str| {
        let file = folder.join(name);
        is_present(&file) && !tree.projects.owners.accepts(&file)
    };
    FORMATS
        .iter()
        .find(|format| (format.recognises)(folder) && !format.files.iter().any(is_refused))
}

/// Speaks up about a file that has the name of a package's settings, and lies by cases that were found without it.
pub fn warn_of_unread_settings(tree: &Tree, folder: &Path, is_beside_cases: bool) {
    let (anywhere, beside_cases) =
        (["problem.xml", "task.yaml", "init.yml"], ["config.yaml", "config.yml"]);
    let names = anywhere.into_iter().chain(beside_cases.into_iter().filter(|_| is_beside_cases));
    for path in names.map(|it| folder.join(it)).filter(|it| it.is_file()) {
        tree.remarks.warn(
            folder,
            format!("{} is not read, as its folder is no package of a known format", shown(&path)),
        );
    }
}

/// The start of a file that may not be there, to tell whose it is.
pub fn head(path: &Path) -> String {
    let bytes = path.is_file().then(|| {
        let file = File::open(path).ok()?;
        read_up_to(clean_text(&file), 8192).ok()
    });
    String::from_utf8_lossy(&bytes.flatten().unwrap_or_default()).into()
}

impl Site<'_> {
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
        Fittings::default().on_helper(self.tree, program)
    }

    /// The program that a file is, with what it includes or imports.
    pub fn program(&self, path: &Path, language: Option<&Arc<Language>>) -> Program {
        match language.or(self.languages.of_program(path)) {
            Some(language) => {
                let mut source = self.tree.scanner.reach(path, language).source;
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

impl Package {
    /// One whose settings are in this file.
    pub fn new(format: &str, file: &Path) -> Self {
        let overrides = Overrides { stop_early: Some(true), ..Overrides::default() };
        Self { format: format.into(), files: vec![file.into()], overrides, ..Self::default() }
    }

    pub fn read(tree: &Tree, folder: &Path, format: &Format) -> Result<Self> {
        let project = tree.projects.governing(folder)?;
        // A format reads only the files that it finds. The walk notices those that are missing.
        tree.walk(folder, |_| true)?;
        let mut package = (format.read)(Site { folder, tree, languages: &project.languages })?;
        ensure!(!package.cases.is_empty(), "the package in {} has no cases", shown(folder));
        for loser in FORMATS.iter().filter(|it| it.name != format.name && (it.recognises)(folder)) {
            package.diagnostics.push(Diagnostic::warning(format!(
                "{} is read as a {} package, though it looks like a {} one too",
                shown(folder),
                format.name,
                loser.name
            )));
        }
        package.cases.sort_by(|a, b| natural(&a.name, &b.name));
        package.limit_attachments()?;
        if tree.projects.untrusted {
            package.refuse_links_out(folder)?;
        }
        Ok(package)
    }

    /// Refuses attachments that are too many to copy, as links to folders can make them.
    fn limit_attachments(&self) -> Result<()> {
        let cases = self.cases.iter().chain(&self.invalid_inputs);
        for folder in cases.filter_map(|case| case.settings.attachments.as_ref()) {
            let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
            let count = entries.take(limits::PROGRAM_FILES + 1).count();
            check_count(count, limits::PROGRAM_FILES, "files for one case")
                .map_err(|error| anyhow!("{}: {error}", shown(folder)))?;
        }
        Ok(())
    }

    /// The harness reads cases for the sandboxed programs, and must not be led to the user's files.
    fn refuse_links_out(&self, folder: &Path) -> Result<()> {
        let inside = folder.canonicalize()?;
        for case in self.cases.iter().chain(&self.invalid_inputs) {
            let attached =
                case.settings.attachments.iter().flat_map(|it| WalkDir::new(it).follow_links(true));
            for path in
                case.files().map(Into::into).chain(attached.flatten().map(|it| it.into_path()))
            {
                let path: PathBuf = path;
                ensure!(
                    path.canonicalize().ok().is_none_or(
                        |real| real.starts_with(&inside) || archive::holds(&path, &real)
                    ),
                    "{} leads out of its package, which --sandbox strict does not allow",
                    shown(&path)
                );
            }
        }
        Ok(())
    }
}
