//! A revision's files in the cache, and the solvers in them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::git::{Changes, Repository};
use super::{Former, Revision};
use crate::batch::{Batch, Entrant};
use crate::build::mentioned_in;
use crate::discover::{Argument, Overrides, Request, discover};
use crate::model::{Language, Problem, Program, Severity, Solver};
use crate::text::{extension, file_stem, read_text};

/// Files that no solver loads.
const INERT_ENDINGS: [&str; 3] = ["md", "toml", "csv"];

pub struct Checkout<'a> {
    repository: &'a Repository,
    folder: PathBuf,
    /// Without the cases.
    pub changes: Changes,
    /// The entry files of today's programs, from the root.
    entries: BTreeSet<PathBuf>,
}

impl<'a> Checkout<'a> {
    pub fn new(revision: &'a Revision, problems: &[Problem], batch: &Batch) -> Result<Self> {
        let Revision { repository, commit, .. } = revision;
        let relative = |path: &Path| repository.relative(path);
        let is_declaration = |path: &Path| {
            problems.iter().any(|it| it.settings_files.iter().any(|file| file == path))
        };
        // Cases are large, so empty files stand in: a package wants all that it lists, and any problem one.
        let cases: BTreeSet<PathBuf> = problems
            .iter()
            .flat_map(Problem::case_files)
            .filter(|it| !is_declaration(it))
            .filter_map(relative)
            .collect();
        let stand_ins: Vec<PathBuf> = problems
            .iter()
            .map(|it| &it.cases[0].input)
            .filter(|it| !is_declaration(it))
            .filter_map(|it| relative(it))
            .collect();
        let what = ("with empty cases", &repository.root, commit, &cases, &stand_ins);
        let folder = batch.cache().filled_once(what, batch.host, |folder| {
            let left_out = repository.export(commit, &cases, folder)?;
            fs::create_dir(folder.join(".git"))?;
            BTreeSet::from_iter(left_out.iter().chain(&stand_ins))
                .into_iter()
                .try_for_each(|path| create_empty(folder, path))
        })?;
        let mut changes = repository.changes_since(commit)?;
        changes.touched.retain(|path| !cases.contains(path));
        let entries =
            problems.iter().flat_map(Problem::programs).filter_map(|it| relative(it.path()?));
        Ok(Self { repository, folder, changes, entries: entries.collect() })
    }

    /// What each of the problem's solvers was. `entrants` are their builds of today.
    pub fn former_solvers(
        &self,
        problem: &Problem,
        entrants: &[Option<Entrant>],
        today: &Request,
    ) -> Result<Vec<Former>> {
        let found = self.discover(problem, today)?;
        let former = |(solver, entrant): (&Solver, &Option<Entrant>)| {
            let (path, old_path) = (solver.program.path(), self.old_entry(solver));
            let variants: Vec<&Solver> =
                found.iter().filter(|it| it.program.path() == old_path.as_deref()).collect();
            let is_only_variant =
                problem.solvers.iter().filter(|it| it.program.path() == path).count() == 1;
            let by_name = variants.iter().find(|old| old.name == solver.name);
            match by_name.or(variants.first().filter(|_| is_only_variant)) {
                None => Former::Absent,
                Some(old) if self.is_unchanged(solver, *entrant, &old.program) => Former::Unchanged,
                Some(old) => Former::Changed(Box::new(Solver {
                    program: self.turned_inward(&old.program),
                    ..solver.clone()
                })),
            }
        };
        Ok(problem.solvers.iter().zip(entrants).map(former).collect())
    }

    /// A file that an old solver or its build takes from today's work tree, and that has changed.
    pub fn leak(&self, old: Entrant) -> Option<PathBuf> {
        let inputs = old.programs.solver.inputs.iter().cloned();
        let read = inputs.chain(self.touched_mentions(&old.solver.program));
        read.filter(|path| !path.starts_with(&self.folder)).find(|path| {
            self.old_path(path).is_some_and(|it| it.exists()) && self.has_changed(path)
        })
    }

    /// The files that its sources name, of those that git says have changed.
    fn touched_mentions(&self, program: &Program) -> impl Iterator<Item = PathBuf> {
        mentioned_in(program).into_iter().filter(|file| {
            self.repository.relative(file).is_some_and(|it| self.changes.touched.contains(&it))
        })
    }

    fn discover(&self, problem: &Problem, today: &Request) -> Result<Vec<Solver>> {
        let solvers = problem.solvers.iter().filter_map(|solver| self.old_entry(solver));
        let mut arguments: Vec<Argument> = solvers.map(Argument::Solver).collect();
        if arguments.is_empty() {
            return Ok(Vec::new());
        }
        let case = &problem.cases[0].input;
        // A case that is generated lies in the cache, and leads to no problem.
        let case = if problem.cases[0].recipe.is_some() { &problem.folder } else { case };
        arguments.push(Argument::Path(
            self.old_path(case).filter(|it| it.exists()).unwrap_or(case.clone()),
        ));
        let discovery = discover(&Request {
            arguments,
            here: Some(self.folder.clone()),
            overrides: Overrides { stubs: today.overrides.stubs.clone(), ..Overrides::default() },
            validate: false,
            wants_only_solvers: true,
            filters: Default::default(),
            ..today.clone()
        })?;
        if let Some(error) = discovery.notes.iter().find(|note| note.severity == Severity::Error) {
            bail!("{}", error.text.replace(&format!("{}/", self.folder.display()), ""));
        }
        Ok(discovery.problems.into_iter().flat_map(|problem| problem.solvers).collect())
    }

    fn old_entry(&self, solver: &Solver) -> Option<PathBuf> {
        let path = self.repository.relative(solver.program.path()?)?;
        Some(self.folder.join(self.changes.renamed_from.get(&path).unwrap_or(&path)))
            .filter(|it| it.is_file())
    }

    fn old_path(&self, today: &Path) -> Option<PathBuf> {
        Some(self.folder.join(self.repository.relative(today)?))
    }

    pub fn has_changed(&self, today: &Path) -> bool {
        self.old_path(today).is_some_and(|old| fs::read(old).ok() != fs::read(today).ok())
    }

    /// Points flags and search paths such as `PYTHONPATH` at the revision, where they lead into the
    /// work tree. The old solver would otherwise be built with today's libraries.
    fn turned_inward(&self, program: &Program) -> Program {
        let Program::Source(source) = program else { return program.clone() };
        let root = self.repository.root.to_string_lossy();
        let turn = |part: &str| {
            let (before, rest) =
                part.split_once(&*root).filter(|it| it.1.is_empty() || it.1.starts_with('/'))?;
            let old = format!("{}{rest}", self.folder.display());
            Path::new(&old).exists().then(|| format!("{before}{old}"))
        };
        let turned = |text: &str| {
            Vec::from_iter(text.split(':').map(|it| turn(it).unwrap_or(it.into()))).join(":")
        };
        let mut language = Language::clone(&source.language);
        for (name, value) in std::env::vars_os() {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str())
                && name.ends_with("PATH")
                && name != "PATH"
                && value.contains(&*root)
            {
                language.env.entry(name.into()).or_insert(value.into());
            }
        }
        language
            .flags
            .iter_mut()
            .chain(language.env.values_mut())
            .for_each(|text| *text = turned(text));
        Program::Source(crate::model::Source { language: Arc::new(language), ..source.clone() })
    }

    fn is_unchanged(&self, solver: &Solver, entrant: Option<Entrant>, old: &Program) -> bool {
        let recipe =
            |language: &Language| format!("{:?}", Language { folder: None, ..language.clone() });
        let is_built_alike = match (&solver.program, old) {
            (Program::Source(new), Program::Source(old)) => {
                recipe(&new.language) == recipe(&old.language)
            }
            (new, old) => std::mem::discriminant(new) == std::mem::discriminant(old),
        };
        let files = solver.program.files();
        let touched = self.changes.touched.iter();
        let suspects: Vec<&PathBuf> = match entrant.map(|it| it.programs.solver) {
            Some(runnable) if !runnable.has_runtime() => Vec::new(),
            Some(_) => touched.filter(|path| self.may_load(files[0], path)).collect(),
            // Nobody knows what a build that failed would have read.
            None => touched.filter(|path| !self.entries.contains(*path)).collect(),
        };
        let suspects: Vec<PathBuf> = suspects
            .into_iter()
            .map(|it| self.repository.root.join(it))
            .chain(self.touched_mentions(&solver.program))
            .collect();
        let inputs = entrant.iter().flat_map(|it| &it.programs.solver.inputs).chain(&suspects);
        let mut read = files.iter().copied().chain(inputs.map(PathBuf::as_path));
        is_built_alike
            && files.len() == old.files().len()
            && !read.any(|path| self.has_changed(path))
    }

    /// An interpreter can load files in ways that no import shows.
    fn may_load(&self, entry: &Path, file: &Path) -> bool {
        if self.entries.contains(file) {
            let (text, name) = (read_text(entry).unwrap_or_default(), file_stem(file));
            let names_it = |line: &str| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
            };
            return text.lines().any(|line| {
                (line.contains("import") || line.contains("require")) && names_it(line)
            });
        }
        let is_near = self
            .repository
            .relative(entry)
            .is_some_and(|it| file.starts_with(it.with_file_name("")));
        extension(file) == extension(entry)
            || (is_near && !INERT_ENDINGS.contains(&extension(file)))
    }
}

/// Does nothing where an old link is in the way, which could lead out of `folder`.
fn create_empty(folder: &Path, relative: &Path) -> Result<()> {
    let mut folders = relative.ancestors().skip(1).filter(|it| *it != "");
    if !folders.any(|it| folder.join(it).is_symlink()) {
        fs::create_dir_all(folder.join(relative).with_file_name(""))?;
        File::create_new(folder.join(relative))?;
    }
    Ok(())
}
