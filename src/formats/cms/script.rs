//! Reads `gen/GEN` or task-maker's `gen/cases.gen`, which list a task's inputs and subtasks.
//!
//! A plain line gives the arguments of the generator. Commands look like `#ST: 40` in `GEN`, and
//! like `: SUBTASK 40` in `cases.gen`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::files::{find_program, stored_input};
use crate::config::{error_at_line, read_settings_file};
use crate::formats::shared::package_dir::{PackageDir, call_in};
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::is_present;
use crate::limits::{self, check_count};
use crate::model::{Diagnostic, GeneratorCall, Program};
use crate::text::split_words;

/// The name of the default generator and of the default validator.
const DEFAULT: &str = "default";

#[derive(Default)]
pub struct Script {
    pub inputs: Vec<Input>,
    pub subtasks: Vec<Subtask>,
    pub validator: Option<PathBuf>,
}

pub enum Input {
    Copy(PathBuf),
    Call(GeneratorCall),
}

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// The indices of its inputs.
    pub cases: Range<usize>,
    /// The names of the subtasks that it depends on.
    pub needs: Vec<String>,
    /// Whether it scores the sum of its cases, rather than the lowest.
    pub is_summed: bool,
}

impl Subtask {
    pub fn new(name: String, points: f64, cases: Range<usize>) -> Self {
        Self { name, points, cases, needs: Vec::new(), is_summed: false }
    }
}

impl Script {
    /// Reads the task's script. A task without one gets an empty script.
    pub fn read(dir: PackageDir, spec: &mut ProblemSpec) -> Result<Self> {
        let paths = ["gen/cases.gen", "gen/GEN"].map(|name| dir.folder.join(name));
        let Some(path) = paths.into_iter().find(|path| is_present(path)) else {
            return Ok(Self::default());
        };
        let mut reader = ScriptReader {
            dir,
            is_gen_file: path.ends_with("GEN"),
            script: Self::default(),
            generators: HashMap::new(),
            current_generator: DEFAULT.into(),
            dependencies: 0,
        };
        if reader.is_gen_file {
            reader.script.validator = find_program(dir, &["gen"], &["validator", "valida"])?;
            if let Some(generator) = find_program(dir, &["gen"], &["generator", "generatore"])? {
                reader.add_generator(DEFAULT, &generator);
            }
        }
        let text = read_settings_file(&path)?;
        let mut notes = HashSet::new();
        for (line, number) in text.lines().zip(1..) {
            let note = reader.line(line).map_err(|error| error_at_line(&path, number, error))?;
            if let Some(note) = note
                && notes.insert(note)
            {
                let text = error_at_line(&path, number, note).to_string();
                spec.diagnostics.push(Diagnostic::info(text));
            }
        }
        let subtasks = &reader.script.subtasks;
        for name in subtasks.iter().flat_map(|subtask| &subtask.needs) {
            if !subtasks.iter().any(|subtask| subtask.name == *name) {
                let names_it = |line: &str| line.contains("STDEP") && line.contains(name);
                let number = text.lines().position(names_it).unwrap_or(0) + 1;
                return Err(error_at_line(&path, number, format!("there is no subtask `{name}`")));
            }
        }
        spec.files.push(path);
        Ok(reader.script)
    }
}

struct ScriptReader<'a> {
    dir: PackageDir<'a>,
    /// Whether the file is `GEN`, rather than `cases.gen`.
    is_gen_file: bool,
    script: Script,
    generators: HashMap<String, Arc<Program>>,
    /// The name of the generator that plain lines call.
    current_generator: String,
    dependencies: usize,
}

impl ScriptReader<'_> {
    /// Reads one line. Returns a note for the user if the line is ignored.
    fn line(&mut self, line: &str) -> Result<Option<&'static str>, String> {
        let (plain, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut note = None;
        match plain.trim().strip_prefix(':') {
            Some(command) if !self.is_gen_file => note = self.command(&split_words(command))?,
            _ if !plain.trim().is_empty() => {
                self.add_call(&self.current_generator.clone(), split_words(plain))?;
            }
            _ if self.is_gen_file => self.comment(comment)?,
            _ => {}
        }
        check_count(self.script.inputs.len(), limits::LISTED_CASES, "cases")?;
        check_count(self.script.subtasks.len(), limits::GROUPS, "subtasks")?;
        Ok(note)
    }

    /// Reads a comment of `GEN`, which may be a command.
    fn comment(&mut self, comment: &str) -> Result<(), String> {
        let Some((command, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        match command.trim() {
            "ST" => self.start_subtask(rest, None)?,
            "COPY" => self.add_input(Input::Copy(self.dir.inside(rest)?)),
            "STNAME" => self.current_subtask()?.name = rest.into(),
            "STDEP" => self.add_dependencies(&split_words(rest))?,
            _ => {}
        }
        Ok(())
    }

    /// Reads a command of `cases.gen`. Returns a note for the user if it is ignored.
    fn command(&mut self, words: &[String]) -> Result<Option<&'static str>, String> {
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["GEN", name] => self.current_generator = name.into(),
            ["GEN", name, path, ..] => self.add_generator(name, &self.dir.file(path)?),
            ["VAL", DEFAULT, path]
            | ["VAL", DEFAULT, path, "$INPUT"]
            | ["VAL", DEFAULT, path, "$INPUT", "$ST_NUM"] => {
                self.script.validator = Some(self.dir.file(path)?);
            }
            ["VAL", ..] => {
                return Ok(Some("only a default validator with the usual arguments is run"));
            }
            ["CONSTRAINT", ..] => {}
            ["SUBTASK", points, ref name @ ..] => {
                self.current_generator = DEFAULT.into();
                self.start_subtask(points, (!name.is_empty()).then(|| name.concat()))?;
            }
            ["STDEP", ..] => self.add_dependencies(&words[1..])?,
            ["COPY", path] => self.add_input(Input::Copy(self.dir.inside(path)?)),
            ["RUN", name, ..] => self.add_call(name, words[2..].to_vec())?,
            _ => return Err("this is not a valid task-maker command".into()),
        }
        Ok(None)
    }

    fn add_generator(&mut self, name: &str, path: &Path) {
        let program = self.dir.helper(self.dir.program(path, None));
        self.generators.insert(name.into(), Arc::new(program));
    }

    fn start_subtask(&mut self, points: &str, name: Option<String>) -> Result<(), String> {
        let points = match points.parse::<f64>() {
            Ok(points) if points.is_finite() && points >= 0.0 => points,
            _ => return Err(format!("`{points}` is not a valid number of points")),
        };
        let subtasks = &mut self.script.subtasks;
        let name = match name {
            Some(name) if subtasks.iter().all(|other| other.name != name) => name,
            _ => format!("subtask{}", subtasks.len() + 1),
        };
        let start = self.script.inputs.len();
        subtasks.push(Subtask::new(name, points, start..start));
        Ok(())
    }

    fn current_subtask(&mut self) -> Result<&mut Subtask, String> {
        self.script
            .subtasks
            .last_mut()
            .ok_or("this command must come after the start of a subtask".into())
    }

    /// Makes the current subtask depend on others, earlier or later. `*` means all earlier ones.
    fn add_dependencies(&mut self, names: &[String]) -> Result<(), String> {
        let earlier = &self.script.subtasks[..self.script.subtasks.len().saturating_sub(1)];
        let mut needs = Vec::new();
        for name in names {
            if name == "*" {
                needs.extend(earlier.iter().map(|subtask| &subtask.name));
            } else {
                needs.push(name);
            }
            let count = self.dependencies + needs.len();
            check_count(count, limits::DEPENDENCIES, "dependencies between groups")?;
        }
        self.dependencies += needs.len();
        let needs: Vec<String> = needs.into_iter().cloned().collect();
        self.current_subtask()?.needs.extend(needs);
        Ok(())
    }

    /// Adds a generated input. A task that comes with its inputs often lacks the generator.
    fn add_call(&mut self, generator: &str, arguments: Vec<String>) -> Result<(), String> {
        let stored = stored_input(self.dir, self.script.inputs.len());
        let input = match self.generators.get(generator) {
            Some(generator) => Input::Call(call_in(self.dir.folder, generator, arguments)),
            None if stored.exists() => Input::Copy(stored),
            None => return Err("there is no generator for this test, and no input".into()),
        };
        self.add_input(input);
        Ok(())
    }

    fn add_input(&mut self, input: Input) {
        self.script.inputs.push(input);
        if let Some(subtask) = self.script.subtasks.last_mut() {
            subtask.cases.end += 1;
        }
    }
}
