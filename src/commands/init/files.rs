//! The files of a new problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::discover::is_special_folder;
use crate::formats::CompanionProblem;
use crate::fs::{is_present, read_bytes, shown, write_new};
use crate::language::Languages;
use crate::limits;
use crate::text::{did_you_mean, escape};

const LONGEST_FOLDER_NAME: usize = 60;

/// A file to write, by its path in the problem's folder.
#[derive(Clone)]
struct NewFile {
    path: PathBuf,
    contents: Vec<u8>,
}

/// The solver that a new problem starts with.
#[derive(Clone)]
pub struct Starter(NewFile);

/// A new problem's settings file, solver and samples, in that order.
pub struct NewProblem {
    files: Vec<NewFile>,
    solver_path: PathBuf,
}

impl Starter {
    /// The built-in starter for the language with this id or extension.
    pub fn in_language(name: &str) -> Result<Self> {
        let starters: BTreeMap<String, String> = toml::from_str(include_str!("starters.toml"))?;
        let languages = Languages::builtin();
        let id = languages
            .by_extension(format!("a.{name}").as_ref())
            .map_or(name, |language| &language.id);
        let Some(source) = starters.get(id) else {
            let known = Vec::from_iter(starters.keys().map(String::as_str));
            bail!(
                "there is no starter in `{}`, only in {}{}",
                escape(name),
                known.join(", "),
                did_you_mean(name, known.clone())
            );
        };
        let stem = match id {
            "java" => "Main",
            // A shell script is taken for a solver only in this folder.
            "shell" => "solvers/main",
            _ => "main",
        };
        let path = Path::new(stem).with_extension(&languages.named(id)?.extensions[0]);
        Ok(Self(NewFile { path, contents: source.as_str().into() }))
    }

    pub fn from_file(template: &Path) -> Result<Self> {
        let contents = read_bytes(template, limits::SOURCE_BYTES)
            .with_context(|| format!("cannot read {}", shown(template)))?;
        let path = Path::new("main").with_extension(template.extension().unwrap_or_default());
        Ok(Self(NewFile { path, contents }))
    }
}

impl NewProblem {
    /// The problem that the built-in starters solve.
    pub fn example(starter: Starter) -> Self {
        let samples = [("3\n1 2 3\n", "6\n"), ("2\n2000000000 2000000000\n", "4000000000\n")];
        Self::new("time_limit = \"2s\"\nmemory_limit = \"256MiB\"\n", starter, &samples)
    }

    pub fn from_companion(problem: &CompanionProblem, starter: Starter) -> Result<Self> {
        let mut settings = String::new();
        for comment in [&problem.name, &problem.url] {
            if !comment.is_empty() {
                settings += &format!("# {}\n", escape(comment));
            }
        }
        let overrides = problem.overrides()?;
        if let Some(time) = overrides.time_limit {
            settings += &format!("time_limit = \"{}ms\"\n", time.as_millis());
        }
        if let Some(bytes) = overrides.memory_limit {
            settings += &format!("memory_limit = {}\n", bytes >> 20);
        }
        for (key, name) in
            [("input_file", overrides.input_file), ("output_file", overrides.output_file)]
        {
            if let Some(name) = name {
                // A JSON string is a TOML string too.
                settings += &format!("{key} = {}\n", serde_json::Value::from(name));
            }
        }
        let mut samples = Vec::new();
        if !problem.interactive {
            samples.extend(
                problem.tests.iter().map(|test| (test.input.as_str(), test.output.as_str())),
            );
        }
        Ok(Self::new(&settings, starter, &samples))
    }

    fn new(settings: &str, Starter(solver): Starter, samples: &[(&str, &str)]) -> Self {
        let file = |path: String, text: &str| NewFile { path: path.into(), contents: text.into() };
        let solver_path = solver.path.clone();
        let mut files = vec![file("problem.toml".into(), settings), solver];
        for (number, (input, answer)) in (1..).zip(samples) {
            files.push(file(format!("tests/sample-{number}.in"), input));
            if !answer.trim().is_empty() {
                files.push(file(format!("tests/sample-{number}.ans"), answer));
            }
        }
        Self { files, solver_path }
    }

    /// Fails if the folder has one of the files already.
    pub fn ensure_fits(&self, folder: &Path) -> Result<()> {
        ensure!(folder.is_dir() || !is_present(folder), "{} is not a folder", shown(folder));
        for path in self.files.iter().map(|file| folder.join(&file.path)) {
            ensure!(
                !is_present(&path),
                "{} already exists, so nothing was written; name a new folder",
                shown(&path)
            );
        }
        Ok(())
    }

    /// Writes all the files or, if one exists already, none. Returns their paths.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.ensure_fits(folder)?;
        let paths = Vec::from_iter(self.files.iter().map(|file| folder.join(&file.path)));
        for (path, file) in paths.iter().zip(&self.files) {
            write_new(path, &file.contents[..])
                .with_context(|| format!("cannot write {}", shown(path)))?;
        }
        Ok(paths)
    }

    /// Writes the files to a folder in `parent` that is named after `title`, unless one has this
    /// problem already. Returns the folder, and whether it is new.
    pub fn write_under(&self, parent: &Path, title: &str) -> Result<(PathBuf, bool)> {
        let name = folder_name(title);
        let mut folder = parent.join(&name);
        let mut number = 1;
        while is_present(&folder) {
            if self.is_in(&folder) {
                return Ok((folder, false));
            }
            number += 1;
            folder = parent.join(format!("{name}-{number}"));
        }
        self.write(&folder)?;
        Ok((folder, true))
    }

    /// Whether the folder has the same settings and samples. The solver may have been edited since.
    fn is_in(&self, folder: &Path) -> bool {
        self.files.iter().filter(|file| file.path != self.solver_path).all(|file| {
            let stored = read_bytes(&folder.join(&file.path), file.contents.len() as u64);
            stored.is_ok_and(|stored| stored == file.contents)
        })
    }
}

/// The title's letters and digits with hyphens between them, so that it cannot lead to another folder.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase();
    let words =
        Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    let name: String = words.join("-").chars().take(LONGEST_FOLDER_NAME).collect();
    match name.trim_end_matches('-') {
        "" => "problem".into(),
        // Discovery gives names such as `problems` and `tests` a meaning of their own.
        name if is_special_folder(name) => format!("problem-{name}"),
        name => name.into(),
    }
}
