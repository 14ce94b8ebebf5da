//! `gen/GEN` and task-maker's `gen/cases.gen`, which list a task's tests and subtasks.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::files::{find, stored_input};
use crate::config::{error_at_line, read_settings_file};
use crate::formats::shared::package_dir::{PackageDir, call_in};
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::is_present;
use crate::limits::{self, check_count};
use crate::model::{Diagnostic, GeneratorCall, Program};
use crate::text::split_words;

const DEFAULT: &str = "default";

#[derive(Default)]
pub struct Script {
    pub tests: Vec<Test>,
    pub subtasks: Vec<Subtask>,
    pub validator: Option<PathBuf>,
}

pub enum Test {
    Copy(PathBuf),
    Call(GeneratorCall),
}

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Range<usize>,
    pub needs: Vec<String>,
}

struct Reader<'a> {
    dir: PackageDir<'a>,
    script: Script,
    generators: HashMap<String, Arc<Program>>,
    /// The name of the one that plain lines call.
    current: String,
    dependencies: usize,
}

impl Script {
    pub fn read(dir: PackageDir, spec: &mut ProblemSpec) -> Result<Self> {
        let Some(path) = ["gen/cases.gen", "gen/GEN"]
            .map(|it| dir.folder.join(it))
            .into_iter()
            .find(|path| is_present(path))
        else {
            return Ok(Self::default());
        };
        let is_old = path.ends_with("GEN");
        let mut reader = Reader {
            dir,
            script: Self::default(),
            generators: HashMap::new(),
            current: DEFAULT.into(),
            dependencies: 0,
        };
        if is_old {
            reader.script.validator = find(dir, &["gen"], &["validator", "valida"])?;
            let generator = find(dir, &["gen"], &["generator", "generatore"])?;
            reader.generators.extend(
                generator.map(|it| (DEFAULT.into(), Arc::new(dir.helper(dir.program(&it, None))))),
            );
        }
        let mut remarks = HashSet::new();
        for (line, number) in read_settings_file(&path)?.lines().zip(1..) {
            let (plain, comment) = line.split_once('#').unwrap_or((line, ""));
            let outcome = match plain.trim().strip_prefix(':').filter(|_| !is_old) {
                Some(command) => reader.command(&split_words(command)),
                None if !plain.trim().is_empty() => {
                    reader.call(&reader.current.clone(), split_words(plain)).map(|()| None)
                }
                None if is_old => reader.old_command(comment).map(|()| None),
                None => Ok(None),
            };
            let print_to_stderr = outcome.map_err(|error| error_at_line(&path, number, error))?;
            check_count(reader.script.tests.len(), limits::LISTED_CASES, "cases")
                .and(check_count(reader.script.subtasks.len(), limits::GROUPS, "subtasks"))
                .map_err(|error| error_at_line(&path, number, error))?;
            if let Some(text) = print_to_stderr
                && remarks.insert(text)
            {
                spec.diagnostics
                    .push(Diagnostic::info(error_at_line(&path, number, text).to_string()));
            }
        }
        let subtasks = &reader.script.subtasks;
        if let Some(name) = subtasks
            .iter()
            .flat_map(|it| &it.needs)
            .find(|&name| subtasks.iter().all(|it| it.name != *name))
        {
            let line = read_settings_file(&path)?
                .lines()
                .position(|line| line.contains("STDEP") && line.contains(name));
            return Err(error_at_line(
                &path,
                line.unwrap_or(0) + 1,
                format!("there is no subtask `{name}`"),
            ));
        }
        spec.files.push(path);
        Ok(reader.script)
    }
}

impl Reader<'_> {
    /// What follows a `#` that starts a line.
    fn old_command(&mut self, comment: &str) -> Result<(), String> {
        let Some((word, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        match word.trim() {
            "ST" => self.open_subtask(rest, None),
            "COPY" => self.copy(rest),
            "STNAME" => self.last_subtask().map(|it| it.name = rest.into()),
            "STDEP" => self.depend(&split_words(rest)),
            _ => Ok(()),
        }
    }

    /// Returns what is passed over, if anything is.
    fn command(&mut self, words: &[String]) -> Result<Option<&'static str>, String> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let owned = |words: &[&str]| Vec::from_iter(words.iter().map(|it| it.to_string()));
        match words[..] {
            ["GEN", name] => self.current = name.into(),
            ["GEN", name, path, ..] => {
                let program = self.dir.helper(self.dir.program(&self.dir.file(path)?, None));
                self.generators.insert(name.into(), Arc::new(program));
            }
            ["VAL", DEFAULT, path]
            | ["VAL", DEFAULT, path, "$INPUT"]
            | ["VAL", DEFAULT, path, "$INPUT", "$ST_NUM"] => {
                self.script.validator = Some(self.dir.file(path)?)
            }
            ["VAL", ..] => {
                return Ok(Some("only a default validator with the usual arguments is run"));
            }
            ["CONSTRAINT", ..] => return Ok(None),
            ["SUBTASK", points, ref name @ ..] => {
                self.current = DEFAULT.into();
                self.open_subtask(points, (!name.is_empty()).then(|| name.join("")))?
            }
            ["STDEP", ref names @ ..] => self.depend(&owned(names))?,
            ["COPY", path] => self.copy(path)?,
            ["RUN", name, ref arguments @ ..] => self.call(name, owned(arguments))?,
            _ => return Err("this is no command that task-maker knows".into()),
        }
        Ok(None)
    }

    fn open_subtask(&mut self, points: &str, name: Option<String>) -> Result<(), String> {
        let points = points
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite() && *it >= 0.0)
            .ok_or(format!("`{points}` is no number of points"))?;
        let (start, usual) =
            (self.script.tests.len(), format!("subtask{}", self.script.subtasks.len() + 1));
        let name = name
            .filter(|name| self.script.subtasks.iter().all(|it| it.name != *name))
            .unwrap_or(usual);
        self.script.subtasks.push(Subtask { name, points, tests: start..start, needs: Vec::new() });
        Ok(())
    }

    fn last_subtask(&mut self) -> Result<&mut Subtask, String> {
        self.script.subtasks.last_mut().ok_or("no subtask has begun".into())
    }

    /// `*` stands for all the earlier ones. A name may be that of a later one.
    fn depend(&mut self, names: &[String]) -> Result<(), String> {
        let earlier = self.script.subtasks.split_last().map_or(&[][..], |it| it.1);
        for name in names {
            self.dependencies += if name == "*" { earlier.len() } else { 1 };
        }
        check_count(self.dependencies, limits::DEPENDENCIES, "dependencies between groups")?;
        let expanded = |name: &String| {
            if name == "*" {
                earlier.iter().map(|it| it.name.clone()).collect()
            } else {
                vec![name.clone()]
            }
        };
        let needs: Vec<String> = names.iter().flat_map(expanded).collect();
        self.last_subtask().map(|it| it.needs.extend(needs))
    }

    fn copy(&mut self, path: &str) -> Result<(), String> {
        self.dir.inside(path).map(|path| self.add(Test::Copy(path)))
    }

    /// A task that comes with its inputs often lacks the generator.
    fn call(&mut self, name: &str, arguments: Vec<String>) -> Result<(), String> {
        let stored = stored_input(self.dir, self.script.tests.len());
        let test = match self.generators.get(name) {
            Some(generator) => Test::Call(call_in(self.dir.folder, generator, arguments)),
            None if stored.exists() => Test::Copy(stored),
            None => return Err("there is no generator for this test, and no input".into()),
        };
        self.add(test);
        Ok(())
    }

    fn add(&mut self, test: Test) {
        self.script.tests.push(test);
        self.script.subtasks.last_mut().into_iter().for_each(|it| it.tests.end += 1);
    }
}
