//! Reads `gen/GEN` or task-maker's `gen/cases.gen`.
//!
//! A plain line gives the arguments of the generator. Commands look like `#ST: 40` in `GEN`, and
//! like `: SUBTASK 40` in `cases.gen`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::files::{find_program, find_validator};
use super::script::{Input, Script, Sharing, Subtask, VALIDATED_FILE, Validation};
use super::task::TaskFile;
use crate::config::{error_at_line, read_settings_file};
use crate::formats::shared::dependencies::reachable;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::is_present;
use crate::limits::{self, check_count};
use crate::model::Diagnostic;

/// Reads the task's script. A task without one gets an empty script.
pub fn read(dir: PackageDir, task_file: TaskFile, spec: &mut ProblemSpec) -> Result<Script> {
    let paths = ["gen/cases.gen", "gen/GEN"].map(|name| dir.folder.join(name));
    let Some(path) = paths.into_iter().find(|path| is_present(path)) else {
        return Ok(Script::default());
    };
    let is_gen_file = path.ends_with("GEN");
    let mut reader = Reader {
        dir,
        task_file,
        script: Script::default(),
        generators: Declarations::default(),
        validators: Declarations::default(),
        generator: None,
        validator: None,
        dependencies: Vec::new(),
        line_number: 0,
    };
    if is_gen_file {
        reader.generator = find_program(dir, &["gen"], &["generator", "generatore"])?;
        reader.validator = find_validator(dir)?;
    }
    for (line, number) in read_settings_file(&path)?.lines().zip(1..) {
        reader.line_number = number;
        let result = if is_gen_file { reader.gen_line(line) } else { reader.cases_gen_line(line) };
        result.map_err(|error| error_at_line(&path, number, error))?;
        if is_gen_file && lacks_colon(line) {
            let text = "this line is a comment; a command needs a colon, as in `#ST: 40`";
            let warning = error_at_line(&path, number, text).to_string();
            spec.diagnostics.push(Diagnostic::warning(warning));
        }
    }
    share_cases(&mut reader.script.subtasks, &reader.dependencies)
        .map_err(|(number, error)| error_at_line(&path, number, error))?;
    spec.files.push(path);
    Ok(reader.script)
}

/// Whether a line of `GEN` would be a command if it had a colon.
fn lacks_colon(line: &str) -> bool {
    let command = line.trim_start().split(' ').next().unwrap_or_default();
    ["#ST", "#STNAME", "#STDEP", "#COPY"].contains(&command)
}

struct Reader<'a> {
    dir: PackageDir<'a>,
    task_file: TaskFile,
    script: Script,
    generators: Declarations,
    validators: Declarations,
    /// The generator that plain lines call.
    generator: Option<PathBuf>,
    /// The validator of `GEN`, which is for all subtasks.
    validator: Option<PathBuf>,
    dependencies: Vec<Dependency>,
    line_number: usize,
}

/// The generators or the validators that `cases.gen` declares.
#[derive(Default)]
struct Declarations {
    by_name: HashMap<String, Declaration>,
    /// The one that is named `default`, or else the first.
    default: Option<Declaration>,
}

#[derive(Clone)]
struct Declaration {
    path: PathBuf,
    /// The names of the variables that are its arguments.
    variables: Vec<String>,
}

/// A name after `STDEP`.
struct Dependency {
    /// The index of the subtask that depends on it.
    subtask: usize,
    name: String,
    line_number: usize,
}

impl Declarations {
    fn add(&mut self, name: &str, path: PathBuf, variables: &[&str]) {
        let variables = variables.iter().map(|word| word.trim_start_matches('$').into()).collect();
        let declaration = Declaration { path, variables };
        if self.default.is_none() || name == "default" {
            self.default = Some(declaration.clone());
        }
        self.by_name.insert(name.into(), declaration);
    }

    fn named(&self, name: &str) -> Result<Declaration, String> {
        self.by_name.get(name).cloned().ok_or_else(|| format!("no earlier line declares `{name}`"))
    }
}

impl Reader<'_> {
    /// Reads a line of `GEN`.
    fn gen_line(&mut self, line: &str) -> Result<(), String> {
        let (plain, comment) = line.split_once('#').unwrap_or((line, ""));
        if !plain.trim().is_empty() {
            let arguments = plain.split_whitespace().map(Into::into).collect();
            return self.add_call(self.generator.clone(), arguments);
        }
        // CMS allows a space before a command. For task-maker, that makes it a comment.
        let comment = if self.task_file == TaskFile::Yaml { comment.trim_start() } else { comment };
        let Some((command, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        match command {
            "ST" => self.start_subtask(rest),
            "STNAME" => self.name_subtask(rest.into()),
            "STDEP" => self.add_dependencies(rest.split_whitespace()),
            "COPY" => self.add_copy(rest),
            _ => Ok(()),
        }
    }

    /// Reads a line of `cases.gen`.
    fn cases_gen_line(&mut self, line: &str) -> Result<(), String> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let shell_words = |text| shlex::split(text).ok_or("a quote is not closed");
        let Some(command) = line.strip_prefix(':') else {
            if line.is_empty() {
                return Ok(());
            }
            return self.add_call(self.generator.clone(), shell_words(line)?);
        };
        match Vec::from_iter(command.split_whitespace())[..] {
            ["GEN", name] => self.generator = Some(self.generators.named(name)?.path),
            ["GEN", name, path, ..] => self.generators.add(name, self.dir.file(path)?, &[]),
            ["VAL", name] => self.set_validator(self.validators.named(name)?)?,
            ["VAL", name, path, ref variables @ ..] => {
                self.validators.add(name, self.dir.file(path)?, variables);
            }
            // A constraint is about the script's own lines, so it changes no case.
            ["CONSTRAINT", ..] => {}
            ["SUBTASK", points, ref name @ ..] => {
                self.start_subtask(points)?;
                if !name.is_empty() {
                    self.name_subtask(name.concat())?;
                }
                self.generator = self.generators.default.clone().map(|default| default.path);
                if let Some(default) = self.validators.default.clone() {
                    self.set_validator(default)?;
                }
            }
            ["STDEP", ref names @ ..] => self.add_dependencies(names.iter().copied())?,
            ["COPY", ref path @ ..] if !path.is_empty() => self.add_copy(&path.join(" "))?,
            ["RUN", name, ..] => {
                let arguments = shell_words(command)?.into_iter().skip(2).collect();
                self.add_call(Some(self.generators.named(name)?.path), arguments)?;
            }
            _ => return Err("this is not a valid task-maker command".into()),
        }
        Ok(())
    }

    fn start_subtask(&mut self, points: &str) -> Result<(), String> {
        let points =
            points.parse().map_err(|_| format!("`{points}` is not a valid number of points"))?;
        self.add_subtask(Subtask { points, ..Subtask::default() })
    }

    fn add_subtask(&mut self, subtask: Subtask) -> Result<(), String> {
        // `GEN` numbers the subtasks from 1.
        let number = self.script.subtasks.len() + 1;
        let validation = self.validator.as_ref().map(|path| Validation::usual(path, number));
        self.script.add_subtask(Subtask { validation, ..subtask })
    }

    /// The index of the subtask that the current line is in.
    fn current_subtask(&self) -> Result<usize, String> {
        let index = self.script.subtasks.len().checked_sub(1);
        index.ok_or("this command must come after the start of a subtask".into())
    }

    fn name_subtask(&mut self, name: String) -> Result<(), String> {
        let index = self.current_subtask()?;
        check_count(name.len(), limits::GLOB_BYTES, "bytes in a name")?;
        if self.script.subtasks.iter().any(|other| other.name.as_ref() == Some(&name)) {
            return Err(format!("there is already a subtask `{name}`"));
        }
        self.script.subtasks[index].name = Some(name);
        Ok(())
    }

    /// Gives the current subtask a validator of `cases.gen`, which numbers the subtasks from 0.
    fn set_validator(&mut self, validator: Declaration) -> Result<(), String> {
        let index = self.current_subtask()?;
        let subtask = &mut self.script.subtasks[index];
        let mut validation = Validation::usual(&validator.path, index);
        if !validator.variables.is_empty() {
            validation.arguments.clear();
        }
        check_count(validator.variables.len(), limits::YAML_WORDS, "arguments")?;
        for variable in &validator.variables {
            validation.arguments.push(match (variable.as_str(), &subtask.name) {
                ("INPUT", _) => VALIDATED_FILE.into(),
                ("ST_NUM", _) => index.to_string(),
                ("ST_NAME", Some(name)) => name.clone(),
                _ => return Err(format!("the validator's argument `${variable}` has no value")),
            });
        }
        subtask.validation = Some(validation);
        Ok(())
    }

    fn add_dependencies<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let subtask = self.current_subtask()?;
        for name in names {
            let line_number = self.line_number;
            self.dependencies.push(Dependency { subtask, name: name.into(), line_number });
            check_count(self.dependencies.len(), limits::DEPENDENCIES, "dependencies")?;
        }
        Ok(())
    }

    fn add_copy(&mut self, path: &str) -> Result<(), String> {
        let input = self.script.add_input(Input::Copy(self.dir.inside(path)?))?;
        self.add_to_subtask(input)
    }

    fn add_call(&mut self, generator: Option<PathBuf>, words: Vec<String>) -> Result<(), String> {
        let input = self.script.add_call(self.dir, generator.as_deref(), words)?;
        self.add_to_subtask(input)
    }

    fn add_to_subtask(&mut self, input: usize) -> Result<(), String> {
        if self.script.subtasks.is_empty() {
            self.add_subtask(Subtask { is_implicit: true, ..Subtask::default() })?;
        }
        let index = self.current_subtask()?;
        self.script.subtasks[index].own.push(input);
        Ok(())
    }
}

/// Adds to each subtask the cases of those that it depends on, however indirectly. `*` means all
/// subtasks, earlier and later. An error comes with its line number.
fn share_cases(
    subtasks: &mut [Subtask],
    dependencies: &[Dependency],
) -> Result<(), (usize, String)> {
    let mut needs = vec![BTreeSet::new(); subtasks.len()];
    for Dependency { subtask, name, line_number } in dependencies {
        match subtasks.iter().position(|other| other.name.as_ref() == Some(name)) {
            Some(needed) => needs[*subtask].extend([needed]),
            None if name == "*" && needs[*subtask].len() == subtasks.len() => {}
            None if name == "*" => needs[*subtask].extend(0..subtasks.len()),
            None => return Err((*line_number, format!("there is no subtask `{name}`"))),
        }
    }
    let mut sharing = Sharing::among(subtasks);
    for dependency in dependencies.chunk_by(|a, b| a.subtask == b.subtask).map(|same| &same[0]) {
        let index = dependency.subtask;
        let mut inputs = BTreeSet::new();
        for needed in reachable(index, |other| needs[other].iter().copied()) {
            inputs.extend(&subtasks[needed].own);
        }
        sharing
            .add(&mut subtasks[index], inputs)
            .map_err(|error| (dependency.line_number, error))?;
    }
    Ok(())
}
