//! What the script in a task's `gen` folder lists: its inputs, its subtasks and their validators.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{helper_with_data, judge_flags, stored_input};
use crate::formats::shared::graders::Graders;
use crate::formats::shared::package_dir::{PackageDir, call_in};
use crate::limits::{self, check_count};
use crate::model::{GeneratorCall, Program};

/// The name under which a validator finds the input.
pub const VALIDATED_FILE: &str = "tm_validation_file";

#[derive(Default)]
pub struct Script {
    pub inputs: Vec<Input>,
    pub subtasks: Vec<Subtask>,
    generators: HashMap<PathBuf, Arc<Program>>,
    /// The size of the arguments of all generators and validators.
    argument_bytes: usize,
}

pub enum Input {
    Copy(PathBuf),
    Call(GeneratorCall),
}

#[derive(Clone, Default)]
pub struct Subtask {
    pub name: Option<String>,
    pub points: f64,
    /// Whether the task declares no subtask for its cases, so that this one stands in.
    pub is_implicit: bool,
    /// The indices of the inputs that are reported under it. An input is in at most one such list.
    pub own: Vec<usize>,
    /// The indices of other subtasks' inputs that count for it too.
    pub shared: Vec<usize>,
    pub validation: Option<Validation>,
}

/// A validator, with the arguments that it gets for one subtask.
#[derive(Clone)]
pub struct Validation {
    pub validator: PathBuf,
    pub arguments: Vec<String>,
}

impl Validation {
    /// The usual arguments: the input, and then a word that identifies the subtask.
    pub fn usual(validator: &Path, subtask: impl ToString) -> Self {
        let arguments = vec![VALIDATED_FILE.into(), subtask.to_string()];
        Self { validator: validator.into(), arguments }
    }
}

impl Subtask {
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        self.own.iter().chain(&self.shared).copied()
    }
}

impl Script {
    /// Adds an input, and returns its index.
    pub fn add_input(&mut self, input: Input) -> Result<usize, String> {
        self.inputs.push(input);
        check_count(self.inputs.len(), limits::LISTED_CASES, "cases")?;
        Ok(self.inputs.len() - 1)
    }

    /// Adds a generated input. A task that comes with its inputs often lacks the generator.
    pub fn add_call(
        &mut self,
        dir: PackageDir,
        generator: Option<&Path>,
        arguments: Vec<String>,
    ) -> Result<usize, String> {
        let Some(path) = generator else {
            let stored = stored_input(dir, self.inputs.len());
            if !stored.exists() {
                return Err("there is no generator for this test, and no input".into());
            }
            return self.add_input(Input::Copy(stored));
        };
        self.argument_bytes += size_of_words(&arguments);
        check_argument_bytes(self.argument_bytes)?;
        let read = || {
            let graders = Graders { flags: judge_flags(), ..Graders::default() };
            Arc::new(graders.apply_to_helper(dir.tree, helper_with_data(dir, path)))
        };
        let generator = self.generators.entry(path.into()).or_insert_with(read);
        let call = call_in(dir.folder, generator, arguments);
        self.add_input(Input::Call(call))
    }

    pub fn add_subtask(&mut self, subtask: Subtask) -> Result<(), String> {
        if !(subtask.points.is_finite() && subtask.points >= 0.0) {
            return Err(format!("`{}` is not a valid number of points", subtask.points));
        }
        if let Some(validation) = &subtask.validation {
            self.argument_bytes += size_of_words(&validation.arguments);
            check_argument_bytes(self.argument_bytes)?;
        }
        self.subtasks.push(subtask);
        check_count(self.subtasks.len(), limits::GROUPS, "subtasks")
    }
}

/// The memory that these words take.
pub fn size_of_words(words: &[String]) -> usize {
    words.iter().map(|word| word.len() + size_of::<String>()).sum()
}

pub fn check_argument_bytes(bytes: usize) -> Result<(), String> {
    check_count(bytes, limits::GENERATED_BYTES as usize, "bytes in the arguments of all cases")
}

/// Distributes inputs to subtasks that may overlap.
#[derive(Default)]
pub struct Sharing {
    /// The inputs that some subtask has as its own.
    owned: BTreeSet<usize>,
    /// How often an input has been shared.
    count: usize,
}

impl Sharing {
    pub fn among(subtasks: &[Subtask]) -> Self {
        let owned = subtasks.iter().flat_map(|subtask| &subtask.own).copied().collect();
        Self { owned, count: 0 }
    }

    /// Adds inputs to a subtask. Those that no subtask has yet become its own.
    pub fn add(&mut self, subtask: &mut Subtask, inputs: BTreeSet<usize>) -> Result<(), String> {
        for input in inputs {
            if self.owned.insert(input) {
                subtask.own.push(input);
            } else {
                subtask.shared.push(input);
            }
        }
        self.count += subtask.shared.len();
        check_count(self.count, limits::DEPENDENCIES, "cases that subtasks share")
    }
}
