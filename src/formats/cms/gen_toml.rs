//! Reads task-maker's `gen/gen.toml`.
//!
//! Its cases are in groups, which may include each other. A subtask is a group with a score.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::files::find_program;
use super::gen_toml_keys;
use super::script::{
    Input, Script, Sharing, Subtask, VALIDATED_FILE, Validation, check_argument_bytes,
};
use super::toml_file::TomlFile;
use crate::formats::shared::dependencies::reachable;
use crate::formats::shared::package_dir::PackageDir;
use crate::formats::shared::spec::ProblemSpec;
use crate::fs::file_name;
use crate::limits::{self, check_count};

/// The values that `$name` stands for in arguments.
type Constants = BTreeMap<String, Value>;
type Tables = BTreeMap<Spanned<String>, GroupTable>;

#[derive(Deserialize)]
struct Keys {
    generator: Option<String>,
    validator: Option<String>,
    validator_args: Option<Arguments>,
    samples: Option<Spanned<Samples>>,
    #[serde(default)]
    group: Tables,
    #[serde(default)]
    subtask: Tables,
    #[serde(flatten)]
    constants: Constants,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number of samples, or a table with `num`")]
enum Samples {
    Count(usize),
    Table { num: usize, group_name: Option<String>, pattern: Option<String> },
}

/// A `[group.NAME]` or a `[subtask.NAME]`.
#[derive(Deserialize)]
struct GroupTable {
    generator: Option<String>,
    repeat: Option<usize>,
    #[serde(default)]
    include: Vec<Spanned<String>>,
    #[serde(default)]
    copy: Vec<Spanned<String>>,
    #[serde(default)]
    testcases: Vec<Spanned<Testcase>>,
    // Only a subtask has these three.
    score: Option<f64>,
    validator: Option<String>,
    validator_args: Option<Arguments>,
    #[serde(flatten)]
    constants: Constants,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a generator's arguments, or a table with `args`")]
enum Testcase {
    Arguments(Arguments),
    Table {
        args: Arguments,
        generator: Option<String>,
        group_name: Option<String>,
        repeat: Option<usize>,
    },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Arguments {
    Line(String),
    List(Vec<String>),
}

pub fn read(dir: PackageDir, spec: &mut ProblemSpec) -> Result<Script> {
    let file = TomlFile::read(dir.folder.join("gen/gen.toml"))?;
    let keys: Keys = file.keys()?;
    gen_toml_keys::add_warnings(&file, &mut spec.key_warnings);
    if keys.subtask.is_empty() {
        return Err(file.error("there is no [subtask.NAME] table, so the task has no cases"));
    }
    let mut reader =
        Reader { dir, file: &file, keys: &keys, script: Script::default(), groups: HashMap::new() };
    if let Some(samples) = &keys.samples {
        reader.add_samples(samples.get_ref()).map_err(|error| file.error_at(samples, error))?;
    }
    // The cases are numbered in this order, and `$#` makes their contents depend on the number.
    for (name, table) in in_file_order(&keys.group).into_iter().chain(in_file_order(&keys.subtask))
    {
        reader.add_group(name, table)?;
    }
    reader.check_includes()?;
    let mut sharing = Sharing::default();
    for (name, table) in in_file_order(&keys.subtask) {
        let validation = reader.validation(name, table)?;
        reader
            .add_subtask(name.get_ref(), table, validation, &mut sharing)
            .map_err(|error| file.error_at(name, error))?;
    }
    reader.check_all_cases_count()?;
    spec.files.push(file.path.clone());
    Ok(reader.script)
}

fn in_file_order(tables: &Tables) -> Vec<(&Spanned<String>, &GroupTable)> {
    let mut sorted = Vec::from_iter(tables);
    sorted.sort_by_key(|(name, _)| name.span().start);
    sorted
}

struct Reader<'a> {
    dir: PackageDir<'a>,
    file: &'a TomlFile,
    keys: &'a Keys,
    script: Script,
    groups: HashMap<&'a str, Group<'a>>,
}

#[derive(Default)]
struct Group<'a> {
    inputs: Vec<usize>,
    includes: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn group(&mut self, name: &'a str) -> &mut Group<'a> {
        self.groups.entry(name).or_default()
    }

    fn add_samples(&mut self, samples: &'a Samples) -> Result<(), String> {
        let (count, name, pattern) = match samples {
            Samples::Count(count) => (*count, None, None),
            Samples::Table { num, group_name, pattern } => {
                (*num, group_name.as_deref(), pattern.as_ref())
            }
        };
        let mut inputs = Vec::new();
        for index in 0..count {
            let path = match pattern {
                Some(pattern) => pattern.replace("$#", &index.to_string()),
                None => format!("statement/{}.input{index}.txt", file_name(self.dir.folder)),
            };
            inputs.push(self.script.add_input(Input::Copy(self.dir.inside(&path)?))?);
        }
        self.group(name.unwrap_or("samples")).inputs.extend(inputs);
        Ok(())
    }

    fn add_group(&mut self, key: &'a Spanned<String>, table: &'a GroupTable) -> Result<()> {
        let name = key.get_ref();
        self.group(name).includes.extend(table.include.iter().map(|name| name.get_ref().as_str()));
        for path in &table.copy {
            let input = (self.dir.inside(path.get_ref()))
                .and_then(|path| self.script.add_input(Input::Copy(path)))
                .map_err(|error| self.file.error_at(path, error))?;
            self.group(name).inputs.push(input);
        }
        for testcase in &table.testcases {
            self.add_testcase(name, table, testcase.get_ref())
                .map_err(|error| self.file.error_at(testcase, error))?;
        }
        check_count(self.groups.len(), limits::GROUPS, "groups")
            .map_err(|error| self.file.error_at(key, error))
    }

    fn add_testcase(
        &mut self,
        group: &'a str,
        table: &GroupTable,
        testcase: &'a Testcase,
    ) -> Result<(), String> {
        let (arguments, generator, other_group, repeat) = match testcase {
            Testcase::Arguments(arguments) => (arguments, None, None, None),
            Testcase::Table { args, generator, group_name, repeat } => {
                (args, generator.as_ref(), group_name.as_deref(), *repeat)
            }
        };
        let generator = generator.or(table.generator.as_ref()).or(self.keys.generator.as_ref());
        let generator = self.program(generator.map_or("generator", String::as_str))?;
        for _ in 0..repeat.or(table.repeat).unwrap_or(1) {
            let number = self.script.inputs.len().to_string();
            let words = self.fill_in(arguments, table, &[("#", &number)])?;
            let input = self.script.add_call(self.dir, generator.as_deref(), words)?;
            for name in [group].into_iter().chain(other_group) {
                self.group(name).inputs.push(input);
            }
        }
        Ok(())
    }

    /// The program in `gen` that has this name, with any extension.
    fn program(&self, name: &str) -> Result<Option<PathBuf>, String> {
        self.dir.inside(name)?;
        let path = format!("gen/{name}");
        let (folder, stem) = path.rsplit_once('/').unwrap_or_default();
        find_program(self.dir, &[folder], &[stem]).map_err(|error| format!("{error:#}"))
    }

    /// The arguments with the values of their variables. `special` are those that no file defines.
    fn fill_in(
        &self,
        arguments: &Arguments,
        table: &GroupTable,
        special: &[(&str, &str)],
    ) -> Result<Vec<String>, String> {
        let words: Vec<&str> = match arguments {
            Arguments::Line(line) => line.split_whitespace().collect(),
            Arguments::List(words) => words.iter().map(String::as_str).collect(),
        };
        let value_of = |name: &str| {
            if let Some((_, value)) = special.iter().find(|(other, _)| *other == name) {
                return Ok(value.to_string());
            }
            match table.constants.get(name).or(self.keys.constants.get(name)) {
                Some(Value::String(text)) => Ok(text.clone()),
                Some(Value::Integer(number)) => Ok(number.to_string()),
                Some(Value::Float(number)) => Ok(number.to_string()),
                Some(Value::Boolean(flag)) => Ok(flag.to_string()),
                Some(_) => Err(format!("`{name}` must be a string, a number, true or false")),
                None => Err(format!("there is no constant `{name}`")),
            }
        };
        let mut filled = Vec::new();
        let mut bytes = 0;
        for word in words {
            let word = word.strip_prefix('$').map_or(Ok(word.into()), value_of)?;
            bytes += word.len();
            check_argument_bytes(bytes)?;
            filled.push(word);
        }
        Ok(filled)
    }

    fn check_includes(&self) -> Result<()> {
        for table in self.keys.group.values().chain(self.keys.subtask.values()) {
            for include in &table.include {
                let name = include.get_ref().as_str();
                if name != "*" && !self.groups.contains_key(name) {
                    return Err(self.file.error_at(include, format!("there is no group `{name}`")));
                }
            }
        }
        Ok(())
    }

    fn validation(&self, key: &Spanned<String>, table: &GroupTable) -> Result<Option<Validation>> {
        let at_key = |error: String| self.file.error_at(key, error);
        let name = table.validator.as_deref().or(self.keys.validator.as_deref());
        let Some(validator) = self.program(name.unwrap_or("validator")).map_err(at_key)? else {
            return match name {
                Some(name) => Err(at_key(format!("there is no validator `{name}` in gen"))),
                None => Ok(None),
            };
        };
        let mut validation = Validation::usual(&validator, key.get_ref());
        if let Some(words) = table.validator_args.as_ref().or(self.keys.validator_args.as_ref()) {
            let special = [("FILENAME#", VALIDATED_FILE), ("SUBTASK_NAME#", key.get_ref())];
            validation.arguments = self.fill_in(words, table, &special).map_err(at_key)?;
        }
        Ok(Some(validation))
    }

    fn add_subtask(
        &mut self,
        name: &'a str,
        table: &GroupTable,
        validation: Option<Validation>,
        sharing: &mut Sharing,
    ) -> Result<(), String> {
        let points = table.score.ok_or("this subtask has no `score`")?;
        let includes = |name| match self.groups.get(name) {
            Some(group) => group.includes.clone(),
            // This is `*`.
            None => self.groups.keys().copied().collect(),
        };
        let mut inputs = BTreeSet::new();
        for name in reachable(name, includes).into_iter().chain([name]) {
            inputs.extend(self.groups.get(name).iter().flat_map(|group| &group.inputs));
        }
        let name = Some(name.into());
        let mut subtask = Subtask { name, points, validation, ..Subtask::default() };
        sharing.add(&mut subtask, inputs)?;
        self.script.add_subtask(subtask)
    }

    /// Refuses a case that is in no subtask, as task-maker does.
    fn check_all_cases_count(&self) -> Result<()> {
        let used = BTreeSet::from_iter(self.script.subtasks.iter().flat_map(Subtask::cases));
        let has_unused = |group: &Group| group.inputs.iter().any(|input| !used.contains(input));
        let unused = self.groups.iter().filter(|(_, group)| has_unused(group));
        match unused.map(|(name, _)| name).min() {
            Some(name) => Err(self.file.error(format!("no subtask includes the group `{name}`"))),
            None => Ok(()),
        }
    }
}
