//! Starts a problem's folder, from a small example or from what a browser has sent.

pub mod listener;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::discover::{Task, is_special_folder};
use crate::fs::write_new;
use crate::fs::{read_bytes, shown};
use crate::language::Languages;
use crate::limits;
use crate::text::{did_you_mean, escape};

const SETTINGS: &str = "problem.toml";
const LONGEST_NAME: usize = 60;

/// The files of a new problem, by their paths in its folder.
pub struct Start(Vec<(PathBuf, Vec<u8>)>);

/// The solver that a new problem gets.
#[derive(Clone)]
pub struct Starter(PathBuf, Vec<u8>);

impl Starter {
    pub fn in_language(id: &str) -> Result<Self> {
        let starters: BTreeMap<String, String> = toml::from_str(include_str!("starters.toml"))?;
        let languages = Languages::builtin();
        let language = languages.by_extension(format!("a.{id}").as_ref()).map_or(id, |it| &it.id);
        let source = starters.get(language).with_context(|| {
            let known = || starters.keys().map(String::as_str);
            format!(
                "there is no starter in `{}`, only in {}{}",
                escape(id),
                Vec::from_iter(known()).join(", "),
                did_you_mean(id, known())
            )
        })?;
        let name = format!(
            "{}.{}",
            if language == "java" { "Main" } else { "main" },
            languages.named(language)?.extensions[0]
        );
        // A script is taken for a solver only there.
        Ok(Self(
            Path::new(if language == "shell" { "solvers" } else { "" }).join(name),
            source.as_str().into(),
        ))
    }

    pub fn from_file(template: &Path) -> Result<Self> {
        let source = read_bytes(template, limits::SOURCE_BYTES)
            .with_context(|| format!("cannot read {}", shown(template)))?;
        Ok(Self(Path::new("main").with_extension(template.extension().unwrap_or_default()), source))
    }
}

impl Start {
    /// One that the starters solve.
    pub fn example(starter: Starter) -> Self {
        let samples = [("3\n1 2 3\n", "6\n"), ("2\n2000000000 2000000000\n", "4000000000\n")];
        Self::new("time_limit = \"2s\"\nmemory_limit = \"256MiB\"\n".into(), starter, samples)
    }

    pub fn of_task(task: &Task, starter: Starter) -> Result<Self> {
        let mut settings = String::from_iter(
            [&task.name, &task.url]
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| format!("# {}\n", escape(it))),
        );
        let limits = task.overrides()?;
        settings
            .extend(limits.time_limit.map(|it| format!("time_limit = \"{}ms\"\n", it.as_millis())));
        settings.extend(limits.memory_limit.map(|it| format!("memory_limit = {}\n", it >> 20)));
        for (key, name) in [("input_file", limits.input_file), ("output_file", limits.output_file)]
        {
            // JSON's strings are TOML's too.
            settings.extend(name.map(|it| format!("{key} = {}\n", serde_json::Value::from(it))));
        }
        let samples = task
            .tests
            .iter()
            .filter(|_| !task.interactive)
            .map(|it| (it.input.as_str(), it.output.as_str()));
        Ok(Self::new(settings, starter, samples))
    }

    fn new<'a>(
        settings: String,
        starter: Starter,
        samples: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let mut files = vec![(SETTINGS.into(), settings.into()), (starter.0, starter.1)];
        for ((input, answer), number) in samples.into_iter().zip(1..) {
            let file = |ending, text: &str| {
                (format!("tests/sample-{number}.{ending}").into(), text.into())
            };
            files.push(file("in", input));
            files.extend((!answer.trim().is_empty()).then(|| file("ans", answer)));
        }
        Self(files)
    }

    /// Writes all of the files or, if one is there already, none.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths: Vec<PathBuf> = self.0.iter().map(|it| folder.join(&it.0)).collect();
        for path in &paths {
            ensure!(
                path.symlink_metadata().is_err(),
                "{} is there already, so nothing is written; name a new folder",
                shown(path)
            );
        }
        for (path, (_, contents)) in paths.iter().zip(&self.0) {
            write_new(path, &contents[..])
                .with_context(|| format!("cannot write {}", shown(path)))?;
        }
        Ok(paths)
    }

    /// Writes them to a new folder in `parent` that is named after `title`. Returns that, and whether it is new.
    pub fn write_under(&self, parent: &Path, title: &str) -> Result<(PathBuf, bool)> {
        let (name, mut number) = (folder_name(title), 1);
        loop {
            let folder =
                parent.join(if number == 1 { name.clone() } else { format!("{name}-{number}") });
            if folder.symlink_metadata().is_err() {
                return self.write(&folder).map(|_| (folder, true));
            }
            // The solver may have been worked on since.
            let mut others = self.0.iter().enumerate().filter(|it| it.0 != 1).map(|it| it.1);
            if others.all(|(path, contents)| {
                read_bytes(&folder.join(path), contents.len() as u64)
                    .is_ok_and(|stored| stored == *contents)
            }) {
                return Ok((folder, false));
            }
            number += 1;
        }
    }
}

/// Letters and digits with hyphens between them, which can lead nowhere else.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name: String = words.join("-").chars().take(LONGEST_NAME).collect();
    let name = name.trim_end_matches('-');
    // Discovery has its own ideas about `target` and `tests`.
    if name.is_empty() || is_special_folder(name) {
        format!("problem-{name}").trim_end_matches('-').into()
    } else {
        name.into()
    }
}
