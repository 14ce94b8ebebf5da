//! Takes each setting from the first of: flags, `problem.toml`, a package, `ojrun.toml`, defaults.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::fs::{absolute, shell_word};
use crate::model::{
    Comparison, Match, Objective, Program, Protocol, Setting, Settings, StandardChecker, Supplies,
    Tolerance, Variables,
};
use crate::text::escape;
use crate::units::{MIB, show_limit, show_size};

/// How a function's result is compared, unless a setting says otherwise.
const FUNCTION_COMPARISON: Comparison =
    Comparison { mode: Match::Json, ignore_case: false, tolerance: Some(Tolerance::either(1e-5)) };

/// The settings that one source sets.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub mode: Option<Match>,
    pub ignore_case: Option<bool>,
    /// The tolerance. `Some(None)` turns it off.
    pub tolerance: Option<Option<Tolerance>>,
    pub raw_input: Option<bool>,
    /// The file that a solver reads. An empty name means the standard stream, as in `output_file`.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub arguments: Option<Vec<String>>,
    /// Variables, each of which overrides only the one with the same name.
    pub env: Variables,
    pub ignore_exit_code: Option<bool>,
    /// More flags for the solvers' compilers.
    pub flags: Option<Vec<String>>,
    /// The function to call in each solver.
    pub entry: Option<String>,
    pub checker: Option<CheckerChoice>,
    pub interactor: Option<CheckerChoice>,
    pub protocol: Option<Protocol>,
    pub checker_time_limit: Option<Duration>,
    pub checker_memory_limit: Option<u64>,
    pub passes: Option<u32>,
    pub objective: Option<Objective>,
    pub stubs: Option<Vec<PathBuf>>,
    pub stop_early: Option<bool>,
    /// The folders with the problems of a library's tests.
    pub packages: Option<Vec<PathBuf>>,
}

/// The checker or interactor that a source of settings asks for.
#[derive(Clone, Debug)]
pub enum CheckerChoice {
    /// None, even if discovery finds one.
    None,
    File(PathBuf),
    StandardChecker(StandardChecker),
    /// A package's own program, whose protocol is fixed.
    Packaged(Program, Protocol),
}

impl CheckerChoice {
    /// What a typed name means. An existing file wins over a standard checker of that name.
    pub fn of(folder: &Path, typed: &Path) -> std::io::Result<Self> {
        let path = absolute(&folder.join(typed))?;
        Ok(match typed.to_str().and_then(StandardChecker::named) {
            Some(standard) if !path.exists() => Self::StandardChecker(standard),
            _ => Self::File(path),
        })
    }
}

impl Overrides {
    pub fn with_comparison(self, comparison: Comparison) -> Self {
        let Comparison { mode, ignore_case, tolerance } = comparison;
        Self {
            mode: Some(mode),
            ignore_case: Some(ignore_case),
            tolerance: Some(tolerance),
            ..self
        }
    }

    /// `weaker` with these overrides applied.
    pub fn over(&self, weaker: Comparison) -> Comparison {
        Comparison {
            mode: self.mode.unwrap_or(weaker.mode),
            ignore_case: self.ignore_case.unwrap_or(weaker.ignore_case),
            tolerance: self.tolerance.unwrap_or(weaker.tolerance),
        }
    }
}

/// Makes the paths in flags such as `-Iinclude` absolute, if they exist in `folder`. The compiler
/// runs elsewhere.
pub fn with_absolute_paths(flags: &[String], folder: &Path) -> Vec<String> {
    const OPTIONS: [&str; 5] = ["-I", "-L", "-isystem", "-iquote", "-include"];
    let mut changed = Vec::new();
    for flag in flags {
        let option = OPTIONS.into_iter().find(|option| flag.starts_with(option)).unwrap_or("");
        let rest = &flag[option.len()..];
        match absolute(&folder.join(rest)) {
            Ok(path) if !rest.is_empty() && path.exists() => {
                changed.push(format!("{option}{}", path.display()));
            }
            _ => changed.push(flag.clone()),
        }
    }
    changed
}

/// Sources of settings with their names, the strongest first.
pub struct Layers<'a>(pub Vec<(String, &'a Overrides)>);

impl Layers<'_> {
    /// The strongest value, and where it is from.
    pub fn pick<T>(&self, get: impl Fn(&Overrides) -> Option<T>) -> Option<(T, &str)> {
        self.0.iter().find_map(|(origin, overrides)| Some((get(overrides)?, origin.as_str())))
    }

    pub fn resolve(&self) -> Settings {
        let mut picker = SettingPicker { layers: self, explained: Vec::new() };
        let time_limit =
            picker.or("time_limit", |layer| layer.time_limit, Duration::from_secs(10), show_limit);
        let memory_limit =
            picker.or("memory_limit", |layer| layer.memory_limit, 1024 * MIB, show_size);
        let show_output_limit =
            |limit: Option<u64>| limit.map_or("256 MiB, or twice the answer".into(), show_size);
        let output_limit = picker.or(
            "output_limit",
            |layer| layer.output_limit.map(Some),
            None,
            show_output_limit,
        );
        let show_bool = |is_on: bool| is_on.to_string();
        let show_tolerance =
            |bound: Option<Tolerance>| bound.map_or("none".into(), |bound| bound.to_string());
        let comparison = Comparison {
            mode: picker.or("match", |layer| layer.mode, Match::Tokens, Match::name),
            ignore_case: picker.or("ignore_case", |layer| layer.ignore_case, false, show_bool),
            tolerance: picker.or("tolerance", |layer| layer.tolerance, None, show_tolerance),
        };
        let weakest_first = self.0.iter().rev();
        let function_comparison =
            weakest_first.fold(FUNCTION_COMPARISON, |weaker, (_, layer)| layer.over(weaker));
        let raw_input = picker.or("raw_input", |layer| layer.raw_input, false, show_bool);
        let show_file = |name: &String| {
            if name.is_empty() { "the standard stream".into() } else { escape(name) }
        };
        let input_file = picker.if_set("input_file", |layer| layer.input_file.clone(), show_file);
        let output_file =
            picker.if_set("output_file", |layer| layer.output_file.clone(), show_file);
        let show_words =
            |words: &Vec<String>| Vec::from_iter(words.iter().map(shell_word)).join(" ");
        let arguments = picker.if_set("args", |layer| layer.arguments.clone(), show_words);
        picker.if_set("flags", |layer| layer.flags.clone(), show_words);
        picker.if_set("entry", |layer| layer.entry.clone(), |name| escape(name));
        let ignore_exit_code =
            picker.if_set("ignore_exit_code", |layer| layer.ignore_exit_code, bool::to_string);
        let env = picker.variables();
        let passes = picker.if_set("passes", |layer| layer.passes, u32::to_string);
        let stop_early = picker.if_set("stop_early", |layer| layer.stop_early, bool::to_string);
        Settings {
            time_limit,
            overrun: None,
            assumes_objective: false,
            is_debug: false,
            memory_limit,
            output_limit,
            comparison,
            compares_pictures: false,
            function_comparison,
            standard_checker: None,
            declines_checker: false,
            raw_input,
            input_file: input_file.filter(|name| !name.is_empty()),
            output_file: output_file.filter(|name| !name.is_empty()),
            supplies: Supplies::default(),
            arguments: arguments.unwrap_or_default(),
            env,
            ignores_exit_code: ignore_exit_code.unwrap_or(false),
            passes: passes.unwrap_or(1),
            stop_early: stop_early.unwrap_or(false),
            explained: picker.explained,
        }
    }
}

/// Picks settings, and records each value and its origin for `ojrun list`.
struct SettingPicker<'a> {
    layers: &'a Layers<'a>,
    explained: Vec<Setting>,
}

impl SettingPicker<'_> {
    /// A rare setting, which is recorded only if a layer sets it.
    fn if_set<T>(
        &mut self,
        key: &'static str,
        get: impl Fn(&Overrides) -> Option<T>,
        show: impl Fn(&T) -> String,
    ) -> Option<T> {
        let (value, origin) = self.layers.pick(get)?;
        self.explained.push(Setting { key, value: show(&value), origin: origin.into() });
        Some(value)
    }

    /// Each variable with its strongest value.
    fn variables(&mut self) -> Variables {
        let mut variables = Variables::new();
        for (origin, layer) in &self.layers.0 {
            for (name, value) in &layer.env {
                if !variables.contains_key(name) {
                    variables.insert(name.clone(), value.clone());
                    let value = escape(format!("{name}={value}"));
                    self.explained.push(Setting { key: "env", value, origin: origin.clone() });
                }
            }
        }
        variables
    }

    fn or<T: Copy>(
        &mut self,
        key: &'static str,
        get: impl Fn(&Overrides) -> Option<T>,
        default: T,
        show: impl Fn(T) -> String,
    ) -> T {
        let (value, origin) = self.layers.pick(get).unwrap_or((default, "default"));
        self.explained.push(Setting { key, value: show(value), origin: origin.into() });
        value
    }
}
